/* SPDX-License-Identifier: GPL-2.0 */
/* One firewall rule, in any language. Its parser fills this in, and rule_end() lists
 * the sources only if the rule denies them outright.
 */
#ifndef BLOOMNF_RULE_H
#define BLOOMNF_RULE_H

#include "import/names.h"

struct rule {
	struct parser *parser;
	struct mark start;
	enum verdict verdict;
	struct named *chain; /* that it stands in, or NULL */
	struct named *jump; /* a chain, in place of a verdict */
	struct named *set; /* of sources */
	bool set_negated;

	bool conditional; /* on a state, a rate, a time or the content */
	bool inactive; /* disabled, or about what this host sends */
	bool deletes; /* the line takes the rule away */
	bool has_ports, has_destination;
	bool has_matches; /* of any kind: it is not for all that enters its chain */
	bool has_source, has_outside_source;
	bool has_named_source; /* a host's name or a shell variable */
};

struct rule rule_start(struct parser *parser);
/* A negated source, and one that means "anyone", list nobody. */
void rule_source(struct rule *rule, const struct word *word, bool negated);
/* The same for values parted by commas. */
void rule_sources(struct rule *rule, struct span list, bool negated);
/* A destination, a gateway or the like. */
void rule_other_address(struct rule *rule, const struct word *word);
void rule_other_addresses(struct rule *rule, struct span text);
void rule_other_set(struct rule *rule, struct named *set);
void rule_source_set(struct rule *rule, struct named *set, bool negated);
void rule_end(struct rule *rule);

#endif
