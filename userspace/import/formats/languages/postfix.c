// SPDX-License-Identifier: GPL-2.0
/* The access and cidr tables of Postfix and Sendmail: PATTERN ACTION [TEXT] */
#include "import/formats/firewall/firewall.h"

static bool rejects(struct span action)
{
	return span_in(action, "REJECT DISCARD 521 550 553 554 571");
}

/* In a plain list, most of these words could be a note or a count. */
static bool is_statement(struct span line)
{
	struct span pattern = span_cut_word(&line), action = span_cut_word(&line);

	if (!span_has(pattern, '.') && !span_has(pattern, ':'))
		return false;
	if (is_digit(span_at(action, 0)))
		return rejects(action) && !is_comment(span_trim(line));
	if (span_in(action, "OK RELAY PERMIT") || !span_is_upper_case(action))
		return is_comment(span_trim(line)) &&
		       span_in(action, "REJECT DISCARD DUNNO OK RELAY PERMIT");
	return span_in(action, "REJECT DISCARD DUNNO HOLD DEFER");
}

static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct span pattern = span_cut_word(&line), action = span_cut_word(&line);
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall),
				      rejects(action) ? ACTION_DENY : ACTION_ALLOW);
	bool negated = *pattern.p == '!';
	struct word word;

	pattern.p += span_starts(pattern, "Connect:") ? 8 : negated;
	if (is_host_name(pattern) || span_has(pattern, '@')) {
		firewall->parser->left_out[LEFT_OTHER_TYPES]++;
		return true;
	}
	if (!rejects(action) && !span_starts(action, "permit") && !span_starts(action, "defer") &&
	    !span_in(action, "OK DUNNO RELAY HOLD FILTER PREPEND REDIRECT WARN INFO BCC"))
		return false;
	/* In a cidr table the first match decides, and in an access table the most octets. */
	if (!entry_whole(pattern, &word) || word.kind == WORD_MALFORMED) {
		entry_from_octets(&word);
		rule.priority = word.kind == WORD_ENTRY ? 32 - range_prefix_len(&word.range) : 0;
	}
	rule_source(&rule, &word, negated);
	rule_end(&rule);
	return true;
}

const struct format postfix_format = {
	LANGUAGE("postfix"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
