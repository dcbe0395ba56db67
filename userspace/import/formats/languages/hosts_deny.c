// SPDX-License-Identifier: GPL-2.0
/* TCP Wrappers: DAEMONS : CLIENTS [EXCEPT CLIENTS] [: OPTIONS] */
#include "import/formats/firewall/firewall.h"

static bool is_daemon(struct span name)
{
	return span_starts(name, "in.") || (span_is(name, "ALL") && span_is_upper_case(name)) ||
	       span_in(name,
		       "sshd vsftpd proftpd ftpd sendmail dovecot portmap rpcbind mountd snmpd");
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
	return span_in(word, "LOCAL KNOWN UNKNOWN PARANOID");
}

/* A log has a daemon's name and a colon too, but then prose. */
static bool is_client_list(struct span clients)
{
	struct words words;
	struct word word;

	words_start(&words, clients);
	while (next_client(&words, &word))
		if (!is_value(&word) && !is_wildcard(word.text) && !span_has(word.text, '.') &&
		    !span_has(word.text, '/') && !span_in(word.text, "ALL EXCEPT localhost"))
			return false;
	return true;
}

static bool is_statement(struct span line)
{
	struct span daemons = span_cut(&line, ':');

	return is_daemon(span_first_word(span_cut(&daemons, ','))) && span_len(line) &&
	       is_client_list(line);
}

/* Daemons are not conditions: these files are published as lists, with "sshd" as a matter of form. */
static bool read_statement(struct firewall *firewall, struct span line, void *state __always_unused)
{
	struct rule rule = rule_start(firewall, firewall_main_chain(firewall), ACTION_DENY);
	struct span rest = line, daemons = span_cut(&rest, ':');
	bool is_known = is_daemon(span_first_word(daemons)), excepting = false;
	struct words words;
	struct word word;

	if (!span_has(line, ':') || (!is_known && (*line.p < 'a' || *line.p > 'z')) ||
	    (span_has(daemons, ' ') && !span_has(daemons, ',') && !is_known))
		return false;
	rule.has_sources = true;
	words_start(&words, rest);
	while (next_client(&words, &word)) {
		/* "total: 12." is a footer. */
		if (span_last(word.text) == '.' &&
		    (is_known || span_find(word.text, '.') < word.text.end - 1))
			entry_from_octets(&word);
		if (span_is(word.text, "EXCEPT"))
			excepting = true;
		else if (!is_wildcard(word.text))
			rule_source(&rule, &word, excepting);
	}
	while (span_len(words.rest))
		if (span_is(span_first_word(span_cut(&words.rest, ':')), "allow"))
			rule.action = ACTION_ALLOW;
	rule_end(&rule);
	return true;
}

const struct format hosts_deny_format = {
	LANGUAGE("hosts-deny"),
	.is_statement = is_statement,
	.read_statement = read_statement,
};
