// SPDX-License-Identifier: GPL-2.0
/* The access and cidr tables of Postfix and Sendmail: PATTERN ACTION [TEXT] */
#include "import/format.h"
#include "import/rule.h"

static enum verdict action_verdict(const struct parser *parser, struct span action,
				   struct span text)
{
	bool known = parser->language == &postfix_format;
	bool capitals = span_is_upper_case(action);

	if (span_is(action, "DUNNO") || (known && span_in(action, "OK RELAY PERMIT")) ||
	    (capitals && span_in(action, "OK PERMIT") && is_comment(text)))
		return VERDICT_ALLOW;
	if (span_in(action, "REJECT DISCARD") ||
	    (span_in(action, "521 550 553 554 571") && (known || is_letter(span_at(text, 0)))))
		return VERDICT_DENY;
	if (!known && !capitals)
		return VERDICT_NONE;
	if (span_in(action, "DEFER DEFER_IF_PERMIT DEFER_IF_REJECT HOLD FILTER PREPEND REDIRECT") ||
	    (known && (span_in(action, "WARN INFO BCC") || span_starts(action, "permit_"))))
		return VERDICT_OTHER;
	return VERDICT_NONE;
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct span pattern = span_cut_word(&line), action = span_cut_word(&line);
	struct rule rule = rule_start(parser);
	bool negated = *pattern.p == '!';
	struct word word;

	rule.verdict = action_verdict(parser, action, span_trim(line));
	if (!rule.verdict)
		return false;
	pattern.p += span_starts(pattern, "Connect:") ? 8 : negated;
	entry_whole(pattern, &word);
	if (span_has(pattern, '.'))
		entry_from_octets(&word);
	if (is_value(&word))
		rule_source(&rule, &word, negated);
	else if (is_host_name(pattern))
		parser->left_out[LEFT_OTHER_TYPES]++;
	else
		return false;
	rule_end(&rule);
	return true;
}

const struct format postfix_format = {
	.name = "postfix",
	.read_statement = read_statement,
	.may_begin_with_entry = true,
};
