// SPDX-License-Identifier: GPL-2.0
/* The kernel's log of packets, where its prefix tells what became of them. */
#include "import/formats/firewall/firewall.h"

/* Returns what stands before the source, and leaves the rest. */
static struct span cut_prefix(struct span *line)
{
	struct span prefix = *line;

	prefix.end = pass_block_comment(line, " SRC=") && span_contains(*line, " DST=") ? line->p :
											  prefix.p;
	return prefix;
}

static bool is_statement(struct span line)
{
	return span_contains_any(cut_prefix(&line),
				 "block drop reject deny denied allow accept audit");
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall), ACTION_DENY);
	struct span rest = line, prefix = cut_prefix(&rest);

	if (!is_statement(line))
		return false;
	/* What leaves by an interface may come from this host or its network. */
	if (span_contains_any(prefix, "allow accept audit") ||
	    (span_contains(prefix, " OUT=") && !span_contains(prefix, " OUT= ")))
		rule.action = ACTION_NONE;
	rule_sources(&rule, span_cut_word(&rest), false);
	parser_pass_over(firewall->parser, rest);
	rule_end(&rule);
	return true;
}

const struct format netfilter_log_format = {
	LANGUAGE("netfilter-log"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
