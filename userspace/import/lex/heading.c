// SPDX-License-Identifier: GPL-2.0
#include "import/lex/heading.h"
#include "import/lex/verdict.h"

#define LETTERS_MAX 32
#define CACHE_SIZE 251

struct meaning {
	char text[LETTERS_MAX + 1];
	enum heading heading;
	enum verdict verdict;
};

/* Takes @word off either end of @name, if it is there. */
static void strip(struct span *name, struct span word)
{
	size_t len = span_len(word);

	if (span_len(*name) < len)
		return;
	if (span_equal((struct span){ name->p, name->p + len }, word))
		name->p += len;
	else if (span_equal(span_from(*name, name->end - len), word))
		name->end -= len;
}

static struct span strip_all(struct span name, const char *list)
{
	struct span words = span_of(list);

	while (span_len(words))
		strip(&name, span_cut_word(&words));
	return name;
}

/* Leaves "start" of "ip_range_start", but does not make "first" of "first_seen_ip". */
static struct span strip_nouns(struct span name)
{
	return strip_all(name, "ipv ip address addr host range network block net of ip");
}

/* Gives nothing for a text that is too long to be a heading. */
static struct span letters_of(struct span text, char letters[LETTERS_MAX])
{
	size_t len = 0;

	if (span_len(text) > LETTERS_MAX)
		return span_of("");
	for (; text.p < text.end; text.p++)
		if (is_letter(*text.p))
			letters[len++] = *text.p;
	return (struct span){ letters, letters + len };
}

/* "allowed_ips" or "ipWhitelist", but not "not_allowed". */
static enum verdict verdict_in_name(struct span name)
{
	name = strip_all(
		name,
		"is list addresses addrs hosts ranges networks subnets nets prefixes cidrs cidr "
		"ips sources source src proxies clients entries");
	name = strip_nouns(name);
	if (span_in(name, "white safe except exception exceptions exclude excluded exclusions"))
		return VERDICT_ALLOW;
	if (span_in(name, "disabled inactive expired revoked simulated falsepositive"))
		return VERDICT_OTHER;
	return verdict_of(name);
}

static enum verdict find_verdict(struct span text)
{
	char letters[LETTERS_MAX];
	enum verdict verdict = verdict_in_name(letters_of(text, letters));

	return verdict == VERDICT_DENY ? VERDICT_NONE : verdict;
}

static enum heading find_heading(struct span text)
{
	char letters[LETTERS_MAX];
	struct span name = letters_of(text, letters), bare;

	if (span_in(name,
		    "mask netmask subnetmask masklen masklength maskbits cidr prefix prefixlen "
		    "prefixlength prefixsize cidrlength pfxlen plen subnet"))
		return HEADS_MASK;
	if (span_in(name, "len length bits"))
		return HEADS_LENGTH;
	if (span_in(name, "proto protocol ttl"))
		return HEADS_PACKET;
	if (span_in(name,
		    "action access policy rule ruletype verdict type status mode decision list "
		    "listtype effect"))
		return HEADS_VERDICT;
	if (span_in(name, "enabled active isactive isenabled blocked banned toids"))
		return HEADS_SWITCH;
	bare = strip_nouns(name);
	if (span_in(bare, "start starting begin beginning first"))
		return HEADS_FIRST;
	if (span_in(bare, "end ending last"))
		return HEADS_LAST;
	if (span_in(bare, "dst dest destination daddr target victim sensor local server gateway gw "
			  "nexthop dns nameserver nameservers resolver reporter"))
		return HEADS_OTHER_PARTY;
	return HEADS_OTHER;
}

/* The same few keys come in every record, and working one out costs more than parsing it. */
static const struct meaning *meaning_of(struct span text)
{
	static struct meaning cache[CACHE_SIZE];
	struct meaning *slot;
	size_t hash = 0;

	if (span_len(text) > LETTERS_MAX || span_has(text, '\0'))
		text.end = text.p;
	for (const char *p = text.p; p < text.end; p++)
		hash = hash * 31 + (unsigned char)*p;
	slot = &cache[hash % CACHE_SIZE];
	if (!span_is(text, slot->text)) {
		*slot = (struct meaning){ .heading = find_heading(text),
					  .verdict = find_verdict(text) };
		span_copy(text, slot->text, sizeof(slot->text));
	}
	return slot;
}

enum heading heading_of(struct span text)
{
	return meaning_of(text)->heading;
}

enum verdict heading_verdict(struct span text)
{
	return meaning_of(text)->verdict;
}

enum verdict field_verdict(enum heading heading, enum verdict named, struct span value)
{
	/* A bypass may be the kind of an attack. */
	if (heading == HEADS_VERDICT)
		return span_is(value, "bypass") ? VERDICT_NONE : verdict_of(value);
	if (heading == HEADS_SWITCH)
		return span_in(value, "false no 0") ? VERDICT_OTHER : VERDICT_NONE;
	return named && span_in(value, "true yes 1") ? named : VERDICT_NONE;
}

bool is_country_code(struct span text)
{
	return span_len(text) == 2 && is_letter(text.p[0]) && is_letter(text.p[1]) &&
	       span_is_upper_case(text);
}

bool is_address_type(struct span type)
{
	return span_in(type,
		       "ip ipv4 ipv6 ip4 ip6 cidr ip-src ip-dst ip:port ip-src|port ip-dst|port "
		       "domain|ip ipv4-addr ipv6-addr ip_address ipaddress intel::addr "
		       "intel::subnet");
}

bool is_other_type(struct span type)
{
	return span_in(type,
		       "domain domain-name hostname fqdn url uri link email email-src email-addr "
		       "hash md5 sha1 sha256 sha512 md5_hash sha1_hash sha256_hash filehash-md5 "
		       "filehash-sha1 filehash-sha256 filename cve text intel::domain intel::url "
		       "intel::file_hash");
}
