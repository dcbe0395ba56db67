// SPDX-License-Identifier: GPL-2.0
/* csf.deny: plain entries, and port rules such as "tcp|in|d=22|s=192.0.2.1". APF's have colons. */
#include "import/formats/firewall/firewall.h"

static bool is_assignment(struct span field)
{
	return span_at(field, 1) == '=' && span_has(span_of("sdug"), *field.p);
}

static char delimiter_of(struct span line)
{
	return span_has(line, '|') ? '|' : ':';
}

static bool is_statement(struct span line)
{
	char delimiter = delimiter_of((struct span){ line.p, span_find(line, '#') });
	struct span field = span_cut(&line, delimiter);

	if (span_in(field, "tcp udp icmp"))
		field = span_cut(&line, delimiter);
	if (span_in(field, "in out"))
		field = span_cut(&line, delimiter);
	return is_assignment(field) && is_assignment(span_trim(line));
}

static void read_port_rule(struct rule *rule, struct span line)
{
	char delimiter = delimiter_of(line);

	rule_limit(rule, NARROWED);
	while (span_len(line)) {
		struct span field = span_first_word(span_cut(&line, delimiter));

		rule_limit(rule, span_is(field, "out") ? NEVER : ALWAYS);
		if (span_starts(field, "s=") && has_entry(field))
			rule_sources(rule, span_from(field, field.p + 2), false);
		else
			parser_pass_over(rule->firewall->parser, field);
	}
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall), ACTION_DENY);
	struct entry_line entries;

	if (is_statement(line))
		read_port_rule(&rule, (struct span){ line.p, span_find(line, '#') });
	else if (entry_line_start(&entries, line))
		rule_source(&rule, &entries.first, false);
	else
		return false;
	rule_end(&rule);
	return true;
}

const struct format csf_format = {
	LANGUAGE("csf"),
	.is_statement = is_statement,
	.has_lists = true,
	.read_statement = read_statement,
};
