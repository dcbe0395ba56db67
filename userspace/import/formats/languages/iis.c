// SPDX-License-Identifier: GPL-2.0
/* IIS: <add ipAddress="192.0.2.0" subnetMask="255.255.255.0" allowed="false" />. It is read by
 * lines, since such lists are published without a root element.
 */
#include "import/formats/firewall/firewall.h"

static void read_tag(struct firewall *firewall, struct span tag)
{
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall), ACTION_DENY);
	struct word word, value, address = { 0 };
	struct span mask = span_of("");
	struct words words;

	rule.deletes = span_is(span_cut_word(&tag), "remove");
	words_start(&words, tag);
	while (words_next_text(&words, &word) && words_next_text(&words, &value)) {
		if (span_is(word.text, "ipAddress"))
			address = value;
		else if (span_is(word.text, "subnetMask"))
			mask = value.text;
		else if (span_is(word.text, "allowed") && span_is(value.text, "true"))
			rule.action = ACTION_ALLOW;
	}
	if (!span_len(address.text))
		return;
	entry_apply_mask(&address, mask);
	rule_source(&rule, &address, false);
	rule_end(&rule);
}

static bool is_statement(struct span line)
{
	return *line.p == '<' && span_contains(line, " ipAddress=");
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	if (!is_statement(line))
		return *line.p == '<' && !has_entry(line);
	while (span_cut(&line, '<'), span_len(line)) {
		if (span_starts(line, "!--"))
			pass_block_comment(&line, "-->");
		else
			read_tag(firewall, span_cut(&line, '>'));
	}
	return true;
}

const struct format iis_format = {
	LANGUAGE("iis"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
