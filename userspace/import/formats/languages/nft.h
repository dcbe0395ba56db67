/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the nftables reader share: nft.c has the commands and blocks, nft_rule.c the
 * rules, and nft_token.c the words and the elements of sets.
 */
#ifndef BLOOMNF_IMPORT_NFT_H
#define BLOOMNF_IMPORT_NFT_H

#include "import/formats/firewall/firewall.h"

struct nft {
	struct firewall *firewall;
	struct words words;
	struct word token; /* "\n" at the end of a line, and "}" for ever after a refusal */
	char scope[160]; /* "FAMILY/TABLE/" */
};

/* One element of a set or a map, or the operand of a match. */
struct nft_element {
	struct word key; /* the first part, if it has several */
	bool is_concatenated, has_timeout, is_mapped;
	enum action action; /* in a verdict map */
	struct chain *target;
};

typedef void nft_element_fn(struct nft *nft, const struct nft_element *element, void *arg);

static inline bool nft_at(const struct nft *nft, const char *list)
{
	return span_in(nft->token.text, list);
}

void nft_start(struct nft *nft, struct span line);
/* Moves to the next token, and returns the text of the one before. That is lost with its line. */
struct span nft_next(struct nft *nft);
bool nft_accept(struct nft *nft, const char *list);
bool nft_at_end(const struct nft *nft);
/* Passes over one token, or over braces and all that is between them. */
void nft_skip(struct nft *nft);
void nft_skip_statement(struct nft *nft);

/* Reads a verdict if there is one. */
enum action nft_verdict(struct nft *nft, struct chain **target);
/* Reads "{ A, B }", "A, B" or "A". */
void nft_elements(struct nft *nft, nft_element_fn *fn, void *arg);
/* The set that "@name" or "$name" stands for, or NULL. */
struct set *nft_reference(struct nft *nft, struct span word);

/* A verdict map is a chain, with a rule for each element. */
struct chain *nft_map(struct nft *nft, struct span name);
void nft_map_element(struct nft *nft, const struct nft_element *element, void *map);
/* Reads on to the end of the statement, and ends @rule. */
void nft_rule(struct nft *nft, struct rule *rule);

#endif
