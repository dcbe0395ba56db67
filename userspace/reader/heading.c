// SPDX-License-Identifier: GPL-2.0
#include "reader/heading.h"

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

/* Leaves "start" of "ip_range_start", but does not make "first" of "first_seen_ip". */
static struct span strip_nouns(struct span name)
{
	struct span nouns = span_of("ipv ip address addr host range network block net of ip");

	while (span_len(nouns))
		strip(&name, span_cut_word(&nouns));
	return name;
}

enum heading heading_of(struct span text)
{
	char letters[LETTERS_MAX];
	struct span name;
	size_t len = 0;

	if (span_len(text) > sizeof(letters))
		return HEADS_OTHER;
	for (; text.p < text.end; text.p++)
		if (is_letter(*text.p))
			letters[len++] = *text.p;
	name = (struct span){ letters, letters + len };

	if (span_in(strip_nouns(name), "start starting begin beginning first"))
		return HEADS_FIRST;
	if (span_in(strip_nouns(name), "end ending last"))
		return HEADS_LAST;
	if (span_in(name, "mask netmask subnetmask masklen masklength maskbits cidr prefix "
			  "prefixlen prefixlength"))
		return HEADS_MASK;
	return HEADS_OTHER;
}
