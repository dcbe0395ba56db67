// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <time.h>

#include "import/select/heading.h"
#include "lib/util.h"

#define HEADING_MAX 40
#define CACHE_SIZE 251

#define NOUNS                                                                                 \
	"ip ips ipv v address addresses addr addrs ipaddress ipaddr host hosts range ranges " \
	"network networks net nets subnet subnets prefix prefixes cidr cidrs list entries of is"

/* A heading's words, and how they run together with and without the nouns for an address. */
struct name {
	char all[HEADING_MAX + 1], rest[HEADING_MAX + 1];
	struct span first, last;
	bool has_noun;
};

static const struct {
	enum role role;
	const char *names;
} roles[] = {
	{ HEADS_NOTE, "comment comments description remark remarks" },
	{ HEADS_MASK, "mask netmask subnetmask masklen masklength maskbits cidr prefix prefixlen "
		      "prefixlength prefixsize cidrlength pfxlen plen subnet" },
	{ HEADS_LENGTH, "len length bits" },
	{ HEADS_PROTOCOL, "proto protocol ipprotocol ttl" },
	{ HEADS_DIRECTION, "direction" },
	{ HEADS_ORDER, "priority precedence rulenumber" },
	{ HEADS_RULES, "ipblock fromcidr ippermissions ippermissionsegress securitygrouprules "
		       "inboundrules sourceranges statement matchconditions" },
	{ HEADS_ACTION, "access" },
	{ HEADS_KIND, "type ruletype listtype list mode policy rule decision" },
	{ HEADS_SWITCH,
	  "enabled isenabled active isactive block blocked isblocked ban banned isbanned toids" },
	{ HEADS_EXPIRY, "validuntil banneduntil blockeduntil" },
};

enum verdict verdict_of(struct span word)
{
	if (span_in(word, "deny denied drop dropped reject rejected block blocked ban banned "
			  "blackhole blacklist blacklisted blocklist denylist"))
		return VERDICT_DENY;
	if (span_in(word,
		    "allow allowed accept accepted permit permitted pass whitelist whitelisted "
		    "allowlist allowlisted trusted ignore ignored exempt"))
		return VERDICT_ALLOW;
	if (span_in(word, "del delete deleted remove removed unban unbanned unblock unblocked "
			  "delisted disabled expired inactive revoked captcha challenge throttle"))
		return VERDICT_OTHER;
	return VERDICT_NONE;
}

static bool is_lower_case(char c)
{
	return c >= 'a' && c <= 'z';
}

/* "RuleAction", "rule_action" and "Rule action" are the same two words. */
static struct span cut_name_word(struct span *rest)
{
	struct span word;

	while (span_len(*rest) && !is_letter(*rest->p))
		rest->p++;
	word.p = rest->p;
	while (span_len(*rest) && is_letter(*rest->p) &&
	       (rest->p == word.p || is_lower_case(*rest->p) || !is_lower_case(rest->p[-1])))
		rest->p++;
	word.end = rest->p;
	return word;
}

static void split_name(struct span text, struct name *name)
{
	struct span word;

	*name = (struct name){ .first = span_of(""), .last = span_of("") };
	while (span_len(word = cut_name_word(&text))) {
		strncat(name->all, word.p, span_len(word));
		if (span_in(word, NOUNS))
			name->has_noun = true;
		else if (!span_in(word, "at on"))
			strncat(name->rest, word.p, span_len(word));
		name->first = span_len(name->first) ? name->first : word;
		name->last = word;
	}
}

static enum verdict flag_of(struct span rest)
{
	if (span_in(rest, "white safe except exception exceptions exclude excluded exclusions"))
		return VERDICT_ALLOW;
	if (span_in(rest, "simulated falsepositive not invert") || span_starts(rest, "negat"))
		return VERDICT_OTHER;
	/* This one heads passwords. */
	return verdict_of(rest) > VERDICT_DENY && !span_is(rest, "pass") ? verdict_of(rest) :
									   VERDICT_NONE;
}

static enum role role_of(const struct name *name)
{
	struct span all = span_of(name->all), rest = span_of(name->rest);

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		if (span_in(all, roles[i].names))
			return roles[i].role;
	if (span_contains(all, "version"))
		return HEADS_NOTE;
	if (span_starts(all, "expir") && !span_starts(all, "expired"))
		return HEADS_EXPIRY;
	if (span_in(name->last, "port ports") || span_contains(all, "portrange"))
		return HEADS_PORT;
	if (span_in(name->last, "action effect verdict"))
		return HEADS_ACTION;
	if (span_in(name->last, "state status"))
		return HEADS_STATUS;
	/* By themselves, "from" and "to" may be a source and a destination. */
	if (span_in(rest, "start starting begin beginning first startip firstip ipstart") ||
	    (name->has_noun && span_is(rest, "from") && span_is(name->last, "from")))
		return HEADS_FIRST;
	if (span_in(rest, "end ending last endip lastip ipend") ||
	    (name->has_noun && span_is(rest, "to") && span_is(name->last, "to")))
		return HEADS_LAST;
	return flag_of(rest) ? HEADS_FLAG : HEADS_OTHER;
}

/* The same few keys come in every record, and working one out costs more than parsing it. */
struct heading heading_of(struct span text)
{
	static struct {
		char text[HEADING_MAX];
		size_t len;
		struct heading heading;
	} cache[CACHE_SIZE], *slot;
	size_t hash = 0, len = span_len(text);
	struct span rest;
	struct name name;

	if (!len || len > HEADING_MAX)
		return (struct heading){ 0 };
	for (const char *p = text.p; p < text.end; p++)
		hash = hash * 31 + (unsigned char)*p;
	slot = &cache[hash % CACHE_SIZE];
	if (slot->len == len && !memcmp(slot->text, text.p, len))
		return slot->heading;

	split_name(text, &name);
	rest = span_of(name.rest);
	slot->heading = (struct heading){ role_of(&name), flag_of(rest),
					  span_len(rest) ? verdict_of(rest) == VERDICT_DENY ||
								   span_is(rest, "bad") :
							   name.has_noun };
	/* "trusted_proxies" */
	if (!slot->heading.flag && verdict_of(name.first) == VERDICT_ALLOW &&
	    !span_is(name.first, "pass"))
		slot->heading.flag = VERDICT_ALLOW;
	slot->len = len;
	memcpy(slot->text, text.p, len);
	return slot->heading;
}

static enum verdict verdict_by_truth(struct span value, enum verdict if_true, enum verdict if_false)
{
	if (span_in(value, "false no n f 0 off"))
		return if_false;
	/* A count or a date is true as well. */
	return span_in(value, "true yes y t x on") || is_digit(*value.p) ? if_true :
									   VERDICT_UNKNOWN;
}

/* Unix time, or a date. A day's grace stands in for the time zone and the time of day. Of a date
 * such as 01/02/2020, only the year is certain.
 */
static bool is_past(struct span value)
{
	struct span digits = { value.p, skip_while(value, is_digit) };
	struct tm date = { .tm_mon = 11, .tm_mday = 31 };
	char text[16];

	span_copy(value, text, sizeof(text));
	if (span_len(digits) == 10 || span_len(digits) == 13)
		return span_number((struct span){ digits.p, digits.p + 10 }) < time(NULL);
	if (span_len(digits) == 4 ?
		    !strptime(text, "%Y-%m-%d", &date) && !strptime(text, "%Y/%m/%d", &date) :
		    span_len(digits) != 2 || span_len(value) < 10 ||
			    !strptime(text + 6, "%Y", &date))
		return false;
	/* Dates up to the epoch stand for "never". */
	return date.tm_year > 70 && timegm(&date) + 2L * 86400 < time(NULL);
}

enum verdict field_verdict(struct heading heading, struct span value)
{
	if (!span_has_alnum(value) || span_in(value, "null none n/a"))
		return VERDICT_NONE;
	switch (heading.role) {
	case HEADS_STATUS:
		/* A control server stays listed while it is down. */
		if (span_in(value, "active enabled listed online offline"))
			return VERDICT_DENY;
		return verdict_of(value) ?: VERDICT_UNKNOWN;
	case HEADS_ACTION:
	case HEADS_KIND:
		return verdict_of(value) ?: VERDICT_UNKNOWN;
	case HEADS_SWITCH:
		return verdict_by_truth(value, VERDICT_DENY, VERDICT_OTHER);
	case HEADS_FLAG:
		return verdict_by_truth(value, heading.flag, VERDICT_DENY);
	case HEADS_EXPIRY:
		return is_past(value) ? VERDICT_EXPIRED : VERDICT_NONE;
	default:
		return VERDICT_NONE;
	}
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
