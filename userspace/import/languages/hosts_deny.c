// SPDX-License-Identifier: GPL-2.0
/* TCP Wrappers: DAEMONS : CLIENTS [EXCEPT CLIENTS] [: OPTIONS] */
#include "import/format.h"
#include "import/rule.h"

static bool is_daemon(struct span name)
{
	return span_starts(name, "in.") || span_starts(name, "rpc") ||
	       (span_is(name, "ALL") && span_is_upper_case(name)) ||
	       (span_at(name, span_len(name) - 1) == 'd' &&
		span_contains_any(name, "ssh ftp pop imap telnet smtp http snmp mysql inet")) ||
	       span_in(name, "sendmail exim dovecot portmap mountd statd lockd nfsd slapd smbd");
}

static bool names_daemon(struct span names)
{
	bool found = false;
	struct words words;
	struct word word;

	words_start(&words, names);
	while (words_next_text(&words, &word)) {
		if (is_digit(span_at(word.text, 0)))
			return false;
		found |= is_daemon(word.text);
	}
	return found;
}

static bool next_client(struct words *words, struct word *word)
{
	while (words_next(words, word) && !span_is(word->text, ":"))
		if (word->kind != WORD_MARK)
			return true;
	return false;
}

static bool is_wildcard(struct span word)
{
	return span_in(word, "ALL LOCAL KNOWN UNKNOWN PARANOID EXCEPT");
}

/* A log has a daemon's name and a colon too, but then prose. */
static bool is_client_list(struct span clients)
{
	struct words words;
	struct word word;

	words_start(&words, clients);
	while (next_client(&words, &word))
		if (!is_value(&word) && !is_wildcard(word.text) && !span_has(word.text, '.') &&
		    !span_has(word.text, '/') && !span_is(word.text, "localhost"))
			return false;
	return true;
}

static bool read_statement(struct parser *parser, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(parser);
	bool excepting = false, is_well_known;
	struct span daemons;
	struct words words;
	struct word word;

	if (!span_has(line, ':') || !is_letter(*line.p))
		return false;
	daemons = span_cut(&line, ':');
	is_well_known = names_daemon(daemons);
	if (parser->language != &hosts_deny_format ?
		    !is_well_known || !is_client_list(line) :
		    !is_well_known && span_first_word(daemons).end != daemons.end &&
			    !span_has(daemons, ','))
		return false;
	words_start(&words, line);
	while (next_client(&words, &word)) {
		/* "total: 12." is a footer. */
		if (span_last(word.text) == '.' &&
		    (is_well_known || span_find(word.text, '.') < word.text.end - 1))
			entry_from_octets(&word);
		excepting ^= span_is(word.text, "EXCEPT");
		word.negated = excepting;
		if (excepting && is_value(&word))
			parser_take(parser, &word);
		else if (!is_wildcard(word.text))
			rule_source(&rule, &word, false);
	}
	rule.verdict = VERDICT_DENY;
	while (span_len(words.rest))
		if (span_is(span_first_word(span_cut(&words.rest, ':')), "allow"))
			rule.verdict = VERDICT_ALLOW;
	rule_end(&rule);
	return true;
}

const struct format hosts_deny_format = {
	.name = "hosts-deny",
	.read_statement = read_statement,
};
