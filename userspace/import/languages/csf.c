// SPDX-License-Identifier: GPL-2.0
/* The port rules of csf.deny, "tcp|in|d=22|s=192.0.2.1", and APF's with colons. */
#include "import/format.h"
#include "import/rule.h"

static bool is_assignment(struct span field)
{
	return span_at(field, 1) == '=' && span_has(span_of("sdug"), *field.p);
}

static bool is_rule(struct span line, char delimiter)
{
	struct span field = span_cut(&line, delimiter);

	if (span_in(field, "tcp udp icmp"))
		field = span_cut(&line, delimiter);
	if (span_in(field, "in out"))
		field = span_cut(&line, delimiter);
	return is_assignment(field) && is_assignment(span_trim(line));
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(parser);
	char delimiter;

	if (span_starts(line, "Include /") && !has_entry(line))
		return true;
	line.end = span_find(line, '#');
	delimiter = span_has(line, '|') ? '|' : ':';
	if (!is_rule(line, delimiter))
		return false;
	rule.verdict = VERDICT_DENY;
	rule.has_ports = true;
	while (span_len(line)) {
		struct span field = span_first_word(span_cut(&line, delimiter));

		rule.inactive |= span_is(field, "out");
		if (span_starts(field, "s=") && has_entry(field))
			rule_sources(&rule, span_from(field, field.p + 2), false);
		else
			parser_pass_over(parser, field);
	}
	rule_end(&rule);
	return true;
}

const struct format csf_format = {
	.name = "csf",
	.read_statement = read_statement,
};
