// SPDX-License-Identifier: GPL-2.0
/* The kernel's log of packets, where its prefix tells what became of them. */
#include "import/format.h"
#include "import/rule.h"

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span rest = line, prefix, source;
	struct rule rule = rule_start(parser);

	if (!pass_block_comment(&rest, " SRC="))
		return false;
	prefix = (struct span){ line.p, rest.p };
	source = span_cut_word(&rest);
	if (!span_starts(span_trim(rest), "DST="))
		return false;
	if (span_contains_any(prefix, "allow accept audit"))
		rule.verdict = VERDICT_OTHER;
	else if (span_contains_any(prefix, "block drop reject deny denied"))
		rule.verdict = VERDICT_DENY;
	else
		return false;
	/* What leaves by an interface may come from this host or its network. */
	rule.inactive = span_contains(prefix, " OUT=") && !span_contains(prefix, " OUT= ");
	rule_sources(&rule, source, false);
	parser_pass_over(parser, rest);
	rule_end(&rule);
	return true;
}

const struct format netfilter_log_format = {
	.name = "netfilter-log",
	.read_statement = read_statement,
};
