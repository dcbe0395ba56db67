// SPDX-License-Identifier: GPL-2.0
#include "import/formats/languages/from_to.h"

/* Words that do not narrow a rule. Any other does, unless it makes it hold only sometimes. */
#define NEUTRAL                                                                                   \
	"in quick log log-all all any me me6 self drop return return-rst return-icmp inet inet6 " \
	"ip ip4 ip6 to keep modulate no state keep-state comment"
#define OCCASIONAL "flags tcpflags probability prob setup frag tagged os limit user group uid gid"

/* pf's <table> and $macro, and ipfw's table(NAME). */
static struct set *cut_set(struct firewall *firewall, struct words *words, struct word *word)
{
	if (span_is(word->text, "table") && span_at(words->rest, 0) == '(' &&
	    words_next(words, word))
		return firewall_set(firewall, "", word->text);
	if (span_at(word->text, 0) == '$' || span_at(words->rest, 0) == '>')
		return firewall_set(firewall, "", word->text);
	return NULL;
}

static void read_source(struct rule rule, struct words *words, struct word *word, bool negated)
{
	struct set *set = cut_set(rule.firewall, words, word);

	negated |= word->negated;
	if (span_has(word->text, '/'))
		entry_from_octets(word);
	if (set && *set->named.name == '$')
		rule_source_variable(&rule, set, negated);
	else if (set)
		rule_source_set(&rule, set, negated);
	else if (!span_in(word->text, "me me6 self"))
		rule_source(&rule, word, negated);
	else
		rule_limit(&rule, NEVER);
	rule_end(&rule);
}

/* Goes through one source or a list of them, and makes their rules if there is a @pattern. */
static void read_sources(const struct rule *pattern, struct words *words)
{
	bool in_list = false, negated = false;
	struct word word;

	while (words_next(words, &word)) {
		if (span_in(word.text, "! not")) {
			negated = true;
			continue;
		}
		if (word.kind == WORD_MARK)
			in_list = *word.text.p == '{' || (in_list && *word.text.p != '}');
		else if (pattern && !span_is(word.text, "or"))
			read_source(*pattern, words, &word, negated);
		else if (span_is(word.text, "table") && span_at(words->rest, 0) == '(')
			words_next(words, &word);
		if (!in_list && !span_is(word.text, ",") && span_at(words->rest, 0) != ',')
			return;
		negated &= !in_list;
	}
}

static enum condition condition_of(struct words *words, const struct word *word)
{
	struct word operand;

	if (span_in(word->text, "out established"))
		return NEVER;
	if (span_in(word->text, "on via recv") && words_next_text(words, &operand))
		return interface_condition(operand.text, operand.negated);
	if (span_in(word->text, "label logamount tag") && words_next_text(words, &operand))
		return ALWAYS;
	if (span_in(word->text, OCCASIONAL))
		return SOMETIMES;
	return word->quoted || span_in(word->text, NEUTRAL) ||
			       (word->kind == WORD_ENTRY && !range_prefix_len(&word->range)) ?
		       ALWAYS :
		       NARROWED;
}

void read_from_to(const struct rule *pattern, struct span text)
{
	struct words words, sources;
	struct rule rule = *pattern;
	struct word word;

	words_start(&words, text);
	words_start(&sources, span_of("any"));
	while (words_next_text(&words, &word)) {
		if (span_is(word.text, "from") && !word.quoted) {
			if (span_is(span_first_word(words.rest), "port"))
				continue;
			sources = words;
			read_sources(NULL, &words);
			continue;
		}
		rule.firewall->parser->left_out[LEFT_UNBLOCKED] += word.kind == WORD_ENTRY;
		rule_limit(&rule, condition_of(&words, &word));
	}
	read_sources(&rule, &sources);
}
