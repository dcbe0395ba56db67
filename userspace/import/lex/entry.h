/* SPDX-License-Identifier: GPL-2.0 */
/* One word of a list, and whether it is an entry in any of the ways that people write one. */
#ifndef BLOOMNF_ENTRY_H
#define BLOOMNF_ENTRY_H

#include "import/lex/span.h"
#include "lib/range.h"

enum word_kind {
	WORD_PLAIN,
	WORD_MARK, /* one of , ; : = { } */
	WORD_ENTRY,
	WORD_MALFORMED, /* meant as an entry */
};

struct word {
	enum word_kind kind;
	struct span text; /* an entry's may hold blanks */
	struct range range;
	const char *error;
	bool host_bits; /* a prefix whose host bits were cleared */
	bool wildcard; /* written with Cisco's inverted mask */
	bool quoted;
	bool negated; /* "!" stands right before it */
};

static inline bool is_value(const struct word *word)
{
	return word->kind == WORD_ENTRY || word->kind == WORD_MALFORMED;
}

/* Such as "198.51.100.0/2", which may be mistyped or cut short. */
static inline bool is_doubtful_prefix(const struct word *word)
{
	return word->host_bits && range_is_vast(&word->range);
}

bool ends_word(char c);
bool is_host_name(struct span text);

/* Reads the word that @text begins with. */
void entry_scan(struct span text, struct word *word);
/* Reads all of @text, less blanks and quotes around it, as one word. Returns is_value(). */
bool entry_whole(struct span text, struct word *word);
/* Reads a range whose ends stand in two fields. */
void entry_from_ends(struct span first, struct span last, struct word *word);
/* Whether @text could be a netmask or a prefix length. */
bool resembles_mask(struct span text);
/* Returns the prefix length that a netmask or a number stands for, or -1. */
int mask_length(struct span mask);
/* Makes @word the network whose netmask or length stands in a field of its own. Returns
 * false for anything else, such as a host beside the size of the network that it is in.
 */
bool entry_apply_mask(struct word *word, struct span mask);
/* Rereads @word as one to three leading octets, with or without a length, if it is that. */
void entry_from_octets(struct word *word);

/* Tells whether the unlabelled numbers after a list's addresses are prefix lengths. A
 * count or a score would nearly always leave host bits set.
 */
struct lengths {
	unsigned int networks, misfits;
};

void lengths_count(struct lengths *lengths, struct word address, struct span number);
bool lengths_fit(const struct lengths *lengths);
bool lengths_in_doubt(const struct lengths *lengths);

#endif
