/* SPDX-License-Identifier: GPL-2.0 */
/* One nftables rule, word by word, since it may go on over several lines. */
#ifndef BLOOMNF_NFT_RULE_H
#define BLOOMNF_NFT_RULE_H

#include "import/rule.h"

struct nft_rule {
	struct rule rule;
	const char *scope;
	unsigned int braces;
	bool expects_source, negated, is_verdict_map;
	bool after_dot, after_jump, logs;
};

enum verdict nft_verdict(struct span word);
/* The set that "@name" or "$name" stands for, or NULL. */
struct named *nft_reference(struct parser *parser, const char *scope, struct span word);

void nft_rule_word(struct nft_rule *nft, const struct word *word);
void nft_rule_mark(struct nft_rule *nft, char mark);

#endif
