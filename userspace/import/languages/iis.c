// SPDX-License-Identifier: GPL-2.0
/* IIS: <add ipAddress="192.0.2.0" subnetMask="255.255.255.0" allowed="false" /> */
#include "import/format.h"
#include "import/rule.h"

static void read_tag(struct parser *parser, struct span tag)
{
	struct word word, value, address = { 0 };
	struct rule rule = rule_start(parser);
	struct span mask = span_of("");
	struct words words;

	rule.verdict = VERDICT_DENY;
	rule.deletes = span_is(span_cut_word(&tag), "remove");
	words_start(&words, tag);
	while (words_next_text(&words, &word) && words_next_text(&words, &value)) {
		if (span_is(word.text, "ipAddress"))
			address = value;
		else if (span_is(word.text, "subnetMask"))
			mask = value.text;
		else if (span_is(word.text, "allowed") && span_is(value.text, "true"))
			rule.verdict = VERDICT_ALLOW;
	}
	if (!span_len(address.text))
		return;
	entry_apply_mask(&address, mask);
	rule_source(&rule, &address, false);
	rule_end(&rule);
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	if (*line.p != '<' || !span_contains(line, " ipAddress="))
		return false;
	while (span_cut(&line, '<'), span_len(line)) {
		if (span_starts(line, "!--"))
			pass_block_comment(&line, "-->");
		else
			read_tag(parser, span_cut(&line, '>'));
	}
	return true;
}

const struct format iis_format = {
	.name = "iis",
	.read_statement = read_statement,
};
