// SPDX-License-Identifier: GPL-2.0
/* A word such as "allow" counts where a rule would have it: first in its
 * statement, in a firewall command, after "action", or alone after the entries.
 * Anywhere else it belongs to a name or a note.
 */
#include <stdio.h>

#include "import/lex/heading.h"
#include "import/lex/keyword.h"
#include "import/statement.h"

enum verdict { UNSTATED, BLOCKS, ALLOWS };
/* Which abbreviations of a network the statement's language has. */
enum dialect { NO_OCTETS, APACHE, HOSTS_DENY };

struct statement {
	struct parser *parser;
	struct context *context;
	struct mark start;

	unsigned int nr_words; /* neither entries, numbers nor punctuation */
	unsigned int nr_values;
	unsigned int nr_trailing; /* words and numbers since the last value */
	struct span previous;
	enum keyword previous_key;
	struct range taken; /* the last value, if @has_taken */
	bool has_taken;

	enum verdict verdict;
	enum dialect dialect;
	bool is_rule, is_frame, has_name; /* the last: a word with a dot, such as a host's */
	bool is_log; /* its verdict follows other words, and says nothing of what each value is */
	bool is_listing; /* a line of "iptables -L" */
	bool withdrawn; /* deleted or disabled */
	bool rule_in_quotes, outbound, has_from;
	bool one_source; /* only the first address is to be blocked */
	bool passing; /* the values that come next are not sources to block */
	bool closed; /* nor is any up to the end */
};

static bool is_bare_verdict(const struct statement *s)
{
	struct span word = s->previous;

	if (!s->nr_values || s->nr_trailing != 1 || s->verdict == BLOCKS)
		return false;
	/* "OK" is Postfix's; in nginx, the default value undoes a wider entry. */
	return s->previous_key == KEY_ALLOW || (span_is(word, "OK") && word.p[1] == 'K') ||
	       span_is(word, s->context->default_value);
}

static void finish(struct statement *s)
{
	if (s->verdict == ALLOWS || s->withdrawn || is_bare_verdict(s) ||
	    (s->is_listing && s->verdict != BLOCKS))
		parser_retract(s->parser, &s->start);
}

/* As in: ipAddress="192.0.2.0" subnetMask="255.255.255.0" */
static bool read_mask(struct statement *s, const struct word *word)
{
	struct range network;

	if (!s->nr_trailing || !resembles_mask(word->text) || heading_of(s->previous) != HEADS_MASK)
		return false;
	if (s->has_taken && entry_from_mask(&s->taken, word->text, &network))
		parser_join(s->parser, &network, 1);
	else
		parser_skip(s->parser, word->text, "a netmask that follows no network address");
	s->has_taken = false;
	return true;
}

/* In a rule, 0.0.0.0/0 says that the rule is about something other than the source. */
static bool means_any(const struct statement *s, const struct word *word)
{
	return s->is_rule && word->kind == WORD_ENTRY && !range_prefix_len(&word->range);
}

/* "A to B" may as well be a source and a destination, so it makes no range. */
static void mind_range_in_words(const struct statement *s, const struct word *word)
{
	const struct range *first = &s->taken, *last = &word->range;

	if (s->has_taken && s->nr_trailing == 1 && word->kind == WORD_ENTRY &&
	    span_in(s->previous, "to through thru until") && first->family == last->family &&
	    u128_cmp(first->last, last->first) < 0)
		parser_doubt(s->parser, RANGE_IN_WORDS,
			     (struct span){ s->previous.p, word->text.end },
			     "one more entry, not as the end of a range");
}

static void read_value(struct statement *s, struct word *word)
{
	uint64_t entries = s->parser->tally.entries;

	if ((s->previous_key == KEY_VERSION && s->nr_trailing) || read_mask(s, word))
		return;
	/* Right before the first entry, "ip" is a label and no command. */
	if (s->nr_words == 1 && !s->nr_values && span_in(s->previous, "ip ipv6"))
		s->is_rule = false;
	word->wildcard &= s->verdict == UNSTATED;
	if (word->negated || s->passing || s->closed || means_any(s, word)) {
		s->parser->opposites++;
	} else {
		mind_range_in_words(s, word);
		parser_take(s->parser, word);
	}
	s->has_taken = s->parser->tally.entries != entries;
	s->taken = word->range;
	s->closed |= s->one_source;
	s->nr_values++;
	s->nr_trailing = 0;
}

/* The target of an iptables rule may also be one that neither blocks nor allows. */
static void read_action(struct statement *s, struct span word, enum keyword key)
{
	if (key == KEY_BLOCK)
		s->verdict = BLOCKS;
	else if (key == KEY_ALLOW ||
		 span_in(word, "return log nflog masquerade snat dnat redirect notrack"))
		s->verdict = ALLOWS;
}

static bool is_upper_case(struct span word)
{
	for (; word.p < word.end; word.p++)
		if (*word.p >= 'a' && *word.p <= 'z')
			return false;
	return true;
}

static bool is_verb_here(const struct statement *s, struct span word)
{
	if (s->is_rule)
		return !s->nr_values || s->verdict == UNSTATED;
	/* Logs have their verdict in capitals, after the time and the host. */
	return !s->nr_values &&
	       (!s->nr_words || (is_upper_case(word) && !span_in(s->previous, "not never")));
}

static void read_verb(struct statement *s, struct span word, enum keyword key)
{
	if (!is_verb_here(s, word))
		return;
	if (key == KEY_DELETE)
		s->withdrawn = true;
	else
		s->verdict = key == KEY_BLOCK ? BLOCKS : ALLOWS;
	s->is_log = s->nr_words && !s->is_rule;
	s->is_frame = true;
}

static void read_keyword(struct statement *s, struct span word, enum keyword key)
{
	bool leads = !s->nr_words && !s->nr_values;

	switch (key) {
	case KEY_COMMAND:
		s->rule_in_quotes = s->is_rule && span_is(word, "rule");
		/* "IP" in capitals is a label. */
		s->is_rule |= leads && !(span_in(word, "ip ipv6") && word.p[1] == 'P');
		break;
	case KEY_FRAME:
	case KEY_DEFAULT:
		s->is_frame |= leads;
		break;
	case KEY_ALLOW:
	case KEY_BLOCK:
	case KEY_DELETE:
	case KEY_REQUIRE:
		read_verb(s, word, key);
		break;
	case KEY_REMARK:
		s->closed |= leads || s->is_rule;
		s->is_frame |= leads;
		break;
	case KEY_SOURCE:
		s->is_rule |= !s->nr_values;
		break;
	case KEY_DESTINATION:
		s->passing |= !s->outbound;
		break;
	case KEY_NEGATION:
		s->passing = true;
		break;
	case KEY_EXCEPT:
		s->closed |= s->nr_values || span_is(s->previous, "ALL");
		break;
	case KEY_NOMATCH:
		s->withdrawn |= s->is_rule || (s->nr_values && !s->nr_trailing);
		break;
	default:
		break;
	}
}

/* Words that mean something only inside a rule. */
static void read_rule_word(struct statement *s, struct span word)
{
	if (span_is(word, "from")) {
		s->has_from = true;
		if (!s->is_rule && span_in(s->previous, "deny allow"))
			s->dialect = APACHE;
	} else if (span_in(word, "to via gw")) {
		s->passing |= !s->outbound && (s->is_rule || s->has_from);
	} else if (span_in(word, "output out")) {
		s->outbound = true;
	} else if (span_in(word, "ip ipv6 tcp udp icmp")) {
		s->one_source |= span_is(s->previous, "deny");
		if (span_in(s->previous, "require not"))
			s->dialect = APACHE;
	} else if (span_in(word, "any any4 any6 anywhere")) {
		s->closed |= s->one_source;
	} else if (span_is(word, "route")) {
		s->one_source = true;
	} else if (span_is(word, "not")) {
		if (s->previous_key == KEY_REQUIRE)
			s->verdict = BLOCKS;
		else
			s->passing |= span_is(s->previous, "source");
	} else if (span_is(word, "limit") && span_is(s->previous, "ufw")) {
		s->verdict = ALLOWS;
	}
}

/* Reads @word in the light of the one before it; returns what it means itself. */
static enum keyword read_argument(struct statement *s, const struct word *word)
{
	enum keyword key = keyword_of(word->text);
	struct span text = word->text;

	if (s->previous_key == KEY_ACTION && s->nr_trailing) {
		read_action(s, text, key);
		return KEY_NONE;
	}
	if (s->previous_key == KEY_DISABLED && span_in(text, "yes true"))
		s->withdrawn = true;
	if (s->previous_key == KEY_DEFAULT && s->nr_words == 1 && !s->nr_values)
		snprintf(s->context->default_value, sizeof(s->context->default_value), "%.*s",
			 SPAN_ARGS(text));
	if (s->previous_key == KEY_NAME && s->nr_trailing)
		return KEY_NONE;
	return !word->quoted || s->rule_in_quotes || span_is(text, "rule") ? key : KEY_NONE;
}

/* The target is followed by the protocol, and that by "--" except in ip6tables. */
static bool shows_listing(const struct statement *s, struct span word)
{
	static const char protocols[] = "all tcp udp icmp 0 1 6 17";

	if (s->nr_values)
		return false;
	if (span_is(word, "--"))
		return span_in(s->previous, protocols);
	return s->previous_key == KEY_BLOCK && s->nr_words == 1 && is_upper_case(s->previous) &&
	       span_in(word, protocols);
}

static void read_plain(struct statement *s, const struct word *word)
{
	enum keyword key = read_argument(s, word);
	bool was_quoted_rule = s->rule_in_quotes;
	struct span text = word->text;

	if (shows_listing(s, text)) {
		s->is_listing = true;
		s->is_rule = true;
		s->one_source = true;
	}
	if (key == KEY_NONE && !span_has_alnum(text))
		return;
	/* "! -s ADDRESS" stays negated; any other word ends a list of values. */
	if (!s->nr_trailing || (s->previous_key != KEY_NEGATION && !span_in(text, "address host")))
		s->passing = false;
	s->passing |= word->negated || (s->nr_values && span_is(text, "dst"));
	/* fail2ban's log, and "ufw status" */
	if (!s->nr_values &&
	    (span_is(text, "Unban") ||
	     (span_is(text, "LIMIT") && span_contains_any(s->previous, "/tcp /udp"))))
		s->verdict = ALLOWS;
	if (!s->nr_words && !s->nr_values) {
		s->is_rule |= *text.p == '-' && key != KEY_NONE;
		s->is_rule |= span_contains(text, "tables");
		s->withdrawn |= span_is(text, "no");
	}
	read_keyword(s, text, key);
	s->rule_in_quotes |= was_quoted_rule;
	if (s->is_rule || s->verdict != UNSTATED)
		read_rule_word(s, text);

	s->has_name |= span_has(text, '.');
	s->nr_words += is_letter(*text.p) || *text.p == '-' || *text.p == '/';
	s->nr_trailing++;
	s->previous = text;
	s->previous_key = key;
}

/* Taking "Total: 12." for hosts.deny would block a /8, so the name has to be a daemon's. */
static bool is_daemon(struct span name)
{
	if (span_is(name, "ALL") || span_contains_any(name, "ssh ftp pop imap mail portmap rpc"))
		return true;
	return span_len(name) > 2 && *name.p >= 'a' && span_last(name) == 'd' &&
	       name.end[-2] != 'e';
}

static void read_mark(struct statement *s, char mark)
{
	if (mark == ':' && s->dialect == HOSTS_DENY)
		s->dialect = NO_OCTETS;
	else if (mark == ':' && !s->nr_values && is_daemon(s->previous))
		s->dialect = HOSTS_DENY;
	else if (mark == '{' && !s->nr_values)
		s->nr_words = 0;
	s->is_frame |= mark == '{';
}

static void read_word(struct statement *s, struct word *word)
{
	if (word->kind == WORD_MARK) {
		read_mark(s, *word->text.p);
		return;
	}
	if (word->kind != WORD_ENTRY &&
	    (s->dialect == APACHE || (s->dialect == HOSTS_DENY && span_last(word->text) == '.')))
		entry_from_octets(word);
	if (is_value(word))
		read_value(s, word);
	else
		read_plain(s, word);
}

/* Section markers of Apache, iptables-save, RouterOS and INI files, and rulers. */
static bool is_structure(struct span line)
{
	char first = span_at(line, 0);

	/* A download that was cut may end in zeros. */
	if (span_has(line, '\0'))
		return false;
	return !span_has_alnum(line) || first == '<' || first == '/' || first == '!' ||
	       ((first == '*' || first == ':') && is_letter(span_at(line, 1))) ||
	       (first == '[' && span_last(line) == ']');
}

static bool is_explained(const struct statement *s)
{
	return s->is_rule || s->dialect != NO_OCTETS ||
	       (!s->is_log && (s->verdict != UNSTATED || s->is_frame));
}

void read_statements(struct parser *parser, struct context *context, struct span line)
{
	struct statement s = { .parser = parser, .context = context, .start = parser_mark(parser) };
	bool has_value = false, has_word = false, after_semicolon = false;
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word)) {
		if (after_semicolon && word.kind == WORD_PLAIN && s.is_frame) {
			finish(&s);
			s = (struct statement){ .parser = parser,
						.context = context,
						.start = parser_mark(parser),
						.is_frame = true };
		}
		after_semicolon = word.kind == WORD_MARK && *word.text.p == ';';
		read_word(&s, &word);
		has_value |= s.nr_values > 0;
		has_word |= word.kind == WORD_PLAIN;
	}
	finish(&s);

	if (s.nr_values == 2 && !is_explained(&s))
		context->pair_lines++;
	if (has_value || !has_word || is_structure(words.line) || s.is_rule || s.withdrawn ||
	    s.verdict == ALLOWS || (s.is_frame && (!s.has_name || s.verdict == UNSTATED)))
		return;
	parser_skip(parser, line, "no address");
}
