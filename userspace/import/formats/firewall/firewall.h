/* SPDX-License-Identifier: GPL-2.0 */
/* A firewall's sets, chains and rules, in any language. A language only builds this; what it
 * blocks shows at the end of the file, when its rules are followed in order.
 */
#ifndef BLOOMNF_IMPORT_FIREWALL_H
#define BLOOMNF_IMPORT_FIREWALL_H

#include "import/parser/format.h"

enum action {
	ACTION_NONE, /* it logs, counts or marks */
	ACTION_DENY,
	ACTION_ALLOW,
	ACTION_RETURN,
	ACTION_JUMP,
	ACTION_GOTO,
};

/* Which of a source's traffic a rule is for. Of several conditions, the later one here counts. */
enum condition {
	ALWAYS,
	NARROWED, /* to some port, protocol, interface or destination */
	SOMETIMES, /* on a state, a rate, or a match that is not known */
	NEVER, /* it is disabled, or only for outgoing traffic, replies or the loopback */
};

struct named {
	char *name; /* in nftables, FAMILY/TABLE/NAME */
	struct named *next;
};

struct set {
	struct named named;
	struct bag members;
	bool holds[NR_FAMILIES]; /* declared for it, so that an empty set counts too */
	bool is_variable; /* it counts only if a rule blocks it */
	int netmask; /* each member stands for its network of this length, unless 0 */
	struct quote narrowing; /* the first member with a port or the like */

	/* What following the rules shows. */
	bool is_denied, is_allowed;
};

struct chain {
	struct named named;
	bool is_hooked; /* packets enter it by themselves, on @condition */
	enum condition condition;
	bool is_target;
	struct quote misplaced; /* a rule that stands at a place which is given by number */
	struct rule **rules;
	size_t nr_rules;

	/* What following the rules shows. */
	bool is_reached, is_open;
	struct outcomes *outcomes;
};

struct rule {
	struct firewall *firewall;
	struct chain *chain, *target;
	enum action action;
	enum condition condition;

	/* It is for those in @sources and in @set, less the excepted ones. What it lacks is no limit. */
	bool has_sources;
	struct bag sources, excepted;
	struct set *set, *excepted_set;

	int priority; /* the lowest is judged first */
	bool prepends, deletes;
	bool is_for_anyone, has_host_name;
	long position;
	struct quote quote;
};

/* Sets or chains, in the order of the file. */
struct names {
	void *tree;
	struct named *first, *last;
};

struct firewall {
	struct parser *parser;
	struct names sets, chains;
	size_t nr_names, nr_rules, nr_deletions, nr_anonymous;
	uint64_t steps;
	const char *caveat; /* why any rule may be narrower than it looks, or NULL */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares @item. */
#define for_each_named(type, item, names) \
	for (type *item = (type *)(names).first; item; item = (type *)item->named.next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* firewall.c. These find or make one; @scope is a table's "FAMILY/NAME/", or "". */
struct set *firewall_set(struct firewall *firewall, const char *scope, struct span name);
struct chain *firewall_chain(struct firewall *firewall, const char *scope, struct span name);
struct chain *firewall_new_chain(struct firewall *firewall);
/* For rules that stand in no named chain. */
struct chain *firewall_main_chain(struct firewall *firewall);
void chain_hook(struct chain *chain, enum condition condition);
/* Hooks it if @name is that of a netfilter hook. */
void chain_hook_by_name(struct chain *chain, struct span name);
/* Refuses a deletion that cannot be followed, unless @chain is empty anyway. */
void chain_refuse_deletion(struct firewall *firewall, const struct chain *chain);
void chain_flush(struct firewall *firewall, struct chain *chain);
/* Empties the chains, or the sets, whose names begin with @scope. */
void firewall_flush_chains(struct firewall *firewall, const char *scope);
void firewall_destroy_sets(struct firewall *firewall, const char *scope);
/* Counts towards the limit on work. Returns false past it. */
bool firewall_step(struct firewall *firewall, size_t steps);
void firewall_delete(struct firewall *firewall, struct bag *bag, const struct range *range);
void firewall_free(struct firewall *firewall);

void set_add(struct firewall *firewall, struct set *set, const struct word *word);
void set_delete(struct firewall *firewall, struct set *set, const struct word *word);
/* Adds the members of @variable, which then no longer counts by itself. */
void set_absorb(struct firewall *firewall, struct set *set, struct set *variable);
void set_flush(struct firewall *firewall, struct set *set);
void set_destroy(struct firewall *firewall, struct set *set);

/* rule.c. A language fills a rule in between the first and the last of these. */
struct rule rule_start(struct firewall *firewall, struct chain *chain, enum action action);
void rule_limit(struct rule *rule, enum condition condition);
void rule_jump(struct rule *rule, enum action action, struct chain *target);
void rule_source(struct rule *rule, const struct word *word, bool negated);
/* The same for values parted by commas. */
void rule_sources(struct rule *rule, struct span list, bool negated);
void rule_source_set(struct rule *rule, struct set *set, bool negated);
/* The members that @variable has now. */
void rule_source_variable(struct rule *rule, struct set *variable, bool negated);
void rule_destination(struct rule *rule, struct span text);
void rule_end(struct rule *rule);
/* The condition of a rule for that interface, and of one for those states of a connection. */
enum condition interface_condition(struct span name, bool negated);
enum condition state_condition(struct span states, bool negated);

/* conclude.c. Lists what it blocks, or refuses the document, and frees it. */
void firewall_conclude(struct firewall *firewall);

/* language.c. The read() of each format that has read_statement(). */
void read_language(struct parser *parser, const struct preview *preview);
/* Gives the next line, joined with those that continue it. */
bool firewall_line(struct firewall *firewall, struct span *line);
/* The same inside a block of @what, which the text must not end in. */
bool firewall_block_line(struct firewall *firewall, struct span *line, const char *what);

#define LANGUAGE(title) .name = (title), .takes_set = true, .read = read_language

#endif
