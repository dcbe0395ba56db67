// SPDX-License-Identifier: GPL-2.0
/* FreeBSD's ipfw: commands, and what "ipfw list" prints. */
#include "import/format.h"
#include "import/languages/from_to.h"

/* table NAME add ADDRESS [VALUE] */
static void read_table(struct parser *parser, struct span rest)
{
	struct named *table = named_set(parser, "", span_cut_word(&rest));
	struct span verb = span_cut_word(&rest);
	struct word word;

	if (span_is(verb, "flush"))
		set_flush(parser, table);
	else if (!entry_whole(span_cut_word(&rest), &word))
		return;
	else if (span_is(verb, "add"))
		set_take(parser, table, &word);
	else if (span_is(verb, "delete"))
		set_delete(parser, table, &word);
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	bool is_command = cut_command(&line, "ipfw");
	struct span word = span_cut_word(&line);
	struct rule rule = rule_start(parser);

	if (!is_command && span_at(word, 0) == '$')
		word = span_cut_word(&line);
	while (span_in(word, "-q -f add") || span_number(word) >= 0)
		word = span_cut_word(&line);
	if (is_command && span_is(word, "table")) {
		read_table(parser, line);
		return true;
	}
	rule.verdict = span_in(word, "reset unreach") ? VERDICT_DENY : verdict_of(word);
	if (!is_command &&
	    !(rule.verdict && span_in(span_first_word(line), "ip ip4 ip6 all tcp udp icmp log") &&
	      has_word(line, "from") && has_word(line, "to")))
		return false;
	read_from_to(&rule, line);
	return true;
}

const struct format ipfw_format = {
	.name = "ipfw",
	.read_statement = read_statement,
};
