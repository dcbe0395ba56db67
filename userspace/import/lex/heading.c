// SPDX-License-Identifier: GPL-2.0
#include "import/lex/heading.h"

#define LETTERS_MAX 32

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

bool heads_allowed(struct span text)
{
	char letters[LETTERS_MAX];
	struct span name;

	if (!span_contains_any(text, "allow white permit"))
		return false;
	name = strip_all(
		letters_of(text, letters),
		"list addresses addrs hosts ranges networks subnets nets prefixes cidrs cidr ips sources source src");
	return span_in(
		strip_nouns(name),
		"allow allowed allowlist allowlisted white whitelist whitelisted permit permitted");
}

enum heading heading_of(struct span text)
{
	char letters[LETTERS_MAX];
	struct span name = letters_of(text, letters);

	if (span_in(strip_nouns(name), "start starting begin beginning first"))
		return HEADS_FIRST;
	if (span_in(strip_nouns(name), "end ending last"))
		return HEADS_LAST;
	if (span_in(name, "mask netmask subnetmask masklen masklength maskbits cidr prefix "
			  "prefixlen prefixlength"))
		return HEADS_MASK;
	return HEADS_OTHER;
}
