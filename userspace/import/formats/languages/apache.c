// SPDX-License-Identifier: GPL-2.0
/* Apache's "Deny from" and "Require not ip". */
#include "import/formats/firewall/firewall.h"

/* Each section that has rules of its own is a chain, which leads to these two in some order. */
struct apache {
	struct chain *section, *denied, *allowed;
	unsigned int negations, conjunctions; /* the open <RequireNone> and <RequireAll> */
	unsigned int narrowings; /* the open sections for only some files or paths */
	bool is_limited; /* to rarer methods */
};

static void lead_to(struct firewall *firewall, struct apache *apache, struct chain *target,
		    int priority)
{
	struct rule rule = rule_start(firewall, apache->section, ACTION_NONE);

	rule_jump(&rule, ACTION_JUMP, target);
	rule.priority = priority;
	rule_end(&rule);
}

/* Without an Order, what is allowed wins. */
static void open_section(struct firewall *firewall, struct apache *apache)
{
	if (apache->section)
		return;
	apache->section = firewall_new_chain(firewall);
	apache->allowed = firewall_new_chain(firewall);
	apache->denied = firewall_new_chain(firewall);
	chain_hook(apache->section, apache->narrowings || apache->is_limited ? NARROWED : ALWAYS);
	lead_to(firewall, apache, apache->allowed, 1);
	lead_to(firewall, apache, apache->denied, 2);
}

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

static void read_hosts(struct rule rule, struct span hosts)
{
	bool noted = has_note(hosts);
	struct words words;
	struct word word;

	rule.has_sources = true;
	words_start(&words, hosts);
	while (words_next_text(&words, &word) && !span_in(word.text, "env to")) {
		bool is_first = word.text.p == words.line.p;

		if (!noted || (is_first && span_has(word.text, '.')))
			entry_from_octets(&word);
		if (is_value(&word) || is_host_name(word.text) || is_first)
			rule_source(&rule, &word, false);
	}
	parser_pass_over(rule.firewall->parser, words.rest);
	rule_end(&rule);
}

static void read_require(struct firewall *firewall, struct apache *apache, struct span rest)
{
	bool negated = span_is(span_first_word(rest), "not") && span_len(span_cut_word(&rest));
	bool denies = negated != apache->negations % 2;

	if (!span_in(span_cut_word(&rest), "ip host"))
		return;
	open_section(firewall, apache);
	/* Where all have to hold, one that admits makes no exception. */
	if (denies)
		read_hosts(rule_start(firewall, apache->denied, ACTION_DENY), rest);
	else
		read_hosts(rule_start(firewall, apache->allowed,
				      apache->conjunctions ? ACTION_NONE : ACTION_ALLOW),
			   rest);
}

static void count_section(unsigned int *count, bool closes)
{
	*count += closes ? -(*count > 0) : 1;
}

static void read_tag(struct apache *apache, struct span tag)
{
	bool closes = span_at(tag, 1) == '/';
	struct span name = { tag.p + 1 + closes, tag.end };

	name.end = skip_while(name, is_letter);
	if (span_is(name, "RequireNone"))
		count_section(&apache->negations, closes);
	else if (span_is(name, "RequireAll"))
		count_section(&apache->conjunctions, closes);
	else if (
		span_in(name,
			"Directory DirectoryMatch Files FilesMatch Location LocationMatch LimitExcept If Else") &&
		!span_in(span_trim(span_from(tag, name.end)), "/> \"/\"> *> \"*\">"))
		count_section(&apache->narrowings, closes);
	else if (span_is(name, "Limit"))
		apache->is_limited = !closes && !has_word(tag, "GET");
	if (!span_starts(name, "Require") && !span_in(name, "IfModule IfVersion"))
		apache->section = NULL;
}

static bool is_statement(struct span line)
{
	struct span first = span_cut_word(&line), second = span_cut_word(&line);

	if (span_in(first, "Deny Allow"))
		return span_is(second, "from");
	return (span_is(first, "Require") && span_in(second, "ip not all")) ||
	       (span_is(first, "Order") && span_contains(second, ","));
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct span rest = line, first = span_cut_word(&rest);
	struct apache *apache = state;

	if (*line.p == '<') {
		read_tag(apache, line);
		return !refuse_foreign(firewall->parser);
	}
	if (span_is(first, "Require")) {
		read_require(firewall, apache, rest);
	} else if (is_statement(line)) {
		open_section(firewall, apache);
		if (span_is(first, "Order") && !span_starts(span_trim(rest), "deny"))
			lead_to(firewall, apache, apache->denied, 0);
		else if (span_is(span_cut_word(&rest), "from"))
			read_hosts(span_is(first, "Deny") ?
					   rule_start(firewall, apache->denied, ACTION_DENY) :
					   rule_start(firewall, apache->allowed, ACTION_ALLOW),
				   rest);
	} else if (span_in(first, "RewriteCond SetEnvIf") && span_contains(rest, "REMOTE_ADDR")) {
		parser_skip(firewall->parser, line, "a pattern, not an address");
	} else if (span_in(first, "ServerName ServerAlias Listen ProxyPass ProxyPassReverse")) {
		parser_pass_over(firewall->parser, line);
	} else {
		return false;
	}
	return true;
}

const struct format apache_format = {
	LANGUAGE("apache"),
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct apache),
};
