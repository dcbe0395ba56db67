// SPDX-License-Identifier: GPL-2.0
/* Apache's "Deny from" and "Require not ip". */
#include "import/format.h"
#include "import/rule.h"

struct apache {
	unsigned int negations; /* the open <RequireNone> sections */
};

/* In "192.0.2.1 12 attempts", the number is no network. */
static bool has_note(struct span hosts)
{
	struct words words;
	struct word word;

	words_start(&words, hosts);
	while (words_next_text(&words, &word)) {
		entry_from_octets(&word);
		if (!is_value(&word) && !is_host_name(word.text))
			return true;
	}
	return false;
}

static void read_hosts(struct parser *parser, struct span hosts, bool denies)
{
	struct rule rule = rule_start(parser);
	bool noted = has_note(hosts);
	struct words words;
	struct word word;

	rule.verdict = denies ? VERDICT_DENY : VERDICT_ALLOW;
	words_start(&words, hosts);
	while (words_next_text(&words, &word) && !span_in(word.text, "env to")) {
		if (!noted || (word.text.p == words.line.p && span_has(word.text, '.')))
			entry_from_octets(&word);
		if (is_value(&word) || is_host_name(word.text))
			rule_source(&rule, &word, false);
	}
	parser_pass_over(parser, words.rest);
	rule_end(&rule);
}

static bool read_require(struct parser *parser, const struct apache *apache, struct span rest)
{
	struct span provider = span_cut_word(&rest);
	bool negated = span_is(provider, "not");

	if (negated)
		provider = span_cut_word(&rest);
	if (span_in(provider, "ip host"))
		read_hosts(parser, rest, negated != apache->negations % 2);
	return span_in(provider, "ip host all local env method valid-user user group");
}

static bool is_directive(struct span word)
{
	word.p += *word.p == '<';
	return (span_at(word, 0) >= 'A' && *word.p <= 'Z' &&
		skip_while(word, is_letter) == word.end && !verdict_of(word));
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest);
	struct apache *apache = state;

	if (span_is(first, "<RequireNone>"))
		apache->negations++;
	else if (span_is(first, "</RequireNone>"))
		apache->negations -= apache->negations > 0;
	else if (span_is(first, "Order"))
		return span_contains(rest, "deny") && !has_entry(rest);
	else if (span_is(first, "Require") && read_require(parser, apache, rest))
		return true;
	else if (span_in(first, "Deny Allow") && span_is(span_cut_word(&rest), "from"))
		read_hosts(parser, rest, span_is(first, "Deny"));
	else if (span_in(first, "RewriteCond SetEnvIf") && span_contains(rest, "REMOTE_ADDR"))
		parser_skip(parser, line, "a pattern, not an address");
	else if (parser->language == &apache_format && is_directive(first))
		parser_pass_over(parser, line);
	else
		return false;
	return true;
}

const struct format apache_format = {
	.name = "apache",
	.read_statement = read_statement,
	.state_size = sizeof(struct apache),
};
