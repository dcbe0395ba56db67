// SPDX-License-Identifier: GPL-2.0
/* nftables: its blocks and commands, and the elements of sets. */
#include <stdio.h>
#include <string.h>

#include "import/format.h"
#include "import/languages/nft_rule.h"

#define FAMILIES "ip ip6 inet bridge netdev arp"

enum kind { UNKNOWN, OTHER, TABLE, SET, CHAIN, DEFINE, ELEMENTS, RULE, TYPE };

/* Up to the end of a line or a semicolon, but past any inside its own braces. */
struct statement {
	enum kind kind;
	unsigned int nr_names; /* still to come: the table's, then the object's */
	bool has_family, deletes, flushes;
	bool quoted; /* as a whole, for the shell */
	bool in_elements;
	struct nft_rule rule;
};

struct nft {
	struct parser *parser;
	unsigned int depth;
	enum kind block; /* TABLE, SET or CHAIN while in one */
	unsigned int block_depth;
	bool in_table, in_output_chain;
	char scope[128]; /* "FAMILY/TABLE/" */
	struct named *object; /* the set or chain named last */
	struct statement statement;

	struct mark element;
	unsigned int nr_parts; /* of the element */
	bool after_colon;
};

static void end_statement(struct nft *nft)
{
	if (nft->statement.kind == RULE && !nft->statement.nr_names)
		rule_end(&nft->statement.rule.rule);
	nft->statement = (struct statement){ 0 };
}

static void start_rule(struct nft *nft)
{
	struct nft_rule *rule = &nft->statement.rule;
	bool in_chain = nft->object && nft->object->is_chain;

	nft->statement.kind = RULE;
	*rule = (struct nft_rule){ .rule = rule_start(nft->parser), .scope = nft->scope };
	rule->rule.chain = in_chain ? nft->object : NULL;
	rule->rule.deletes = nft->statement.deletes;
	rule->rule.inactive = nft->in_output_chain ||
			      (in_chain && span_contains(span_of(nft->object->name), "/output"));
}

static void start_element(struct nft *nft)
{
	nft->element = intake_mark(&nft->object->entries);
	nft->nr_parts = 0;
	nft->after_colon = false;
}

/* Only a verdict map blocks anything. */
static void read_mapped_value(struct nft *nft, struct span value)
{
	struct intake *entries = &nft->object->entries;
	uint64_t *unblocked = &nft->parser->left_out[LEFT_UNBLOCKED];

	if (nft_verdict(value) == VERDICT_ALLOW)
		*unblocked += intake_reverse(entries, &nft->element, false);
	else if (!nft_verdict(value))
		*unblocked += intake_retract(entries, &nft->element);
	nft->object->is_variable |= !nft_verdict(value) && !span_in(value, "jump goto continue");
	start_element(nft);
	nft->nr_parts = 2;
}

static void read_element(struct nft *nft, const struct word *word)
{
	struct parser *parser = nft->parser;
	bool taken = nft->object->entries.count > nft->element.count;

	if (nft->after_colon) {
		read_mapped_value(nft, word->text);
	} else if (nft->nr_parts++) {
		parser->left_out[LEFT_TIMEOUTS] += taken && span_is(word->text, "timeout");
		parser->left_out[LEFT_PORTS] += taken && nft->nr_parts == 2 &&
						span_is(word->text, ".");
	} else if (span_at(word->text, 0) == '$') {
		set_absorb(parser, nft->object, nft_reference(parser, "", word->text));
		start_element(nft);
	} else if (is_value(word) || is_host_name(word->text)) {
		(nft->statement.deletes ? set_delete : set_take)(parser, nft->object, word);
	}
}

static void read_name(struct nft *nft, struct span name)
{
	struct statement *statement = &nft->statement;
	enum kind kind = statement->kind;

	if (kind == TABLE || statement->nr_names == 2) {
		size_t len = statement->has_family ? strlen(nft->scope) : 0;
		bool is_family = !len && span_in(name, FAMILIES);

		snprintf(nft->scope + len, sizeof(nft->scope) - len, "%s%.*s/",
			 len || is_family ? "" : "ip/", SPAN_ARGS(name));
		statement->has_family = true;
		statement->nr_names -= !is_family;
		return;
	}
	statement->nr_names = 0;
	nft->in_output_chain = false;
	if (kind == CHAIN || kind == RULE)
		nft->object = named_chain(nft->parser, nft->scope, name);
	else
		nft->object = named_set(nft->parser, kind == DEFINE ? "" : nft->scope, name);
	nft->object->is_bare_list |= kind == DEFINE;
	if (kind == RULE)
		start_rule(nft);
	else if (kind == SET && statement->deletes)
		set_destroy(nft->parser, nft->object);
	else if (kind == SET && statement->flushes)
		set_flush(nft->parser, nft->object);
	start_element(nft);
}

static enum kind kind_of(struct span word)
{
	static const char *const names[] = {
		[TABLE] = "table",
		[SET] = "set map",
		[CHAIN] = "chain",
		[DEFINE] = "define redefine",
		[ELEMENTS] = "element elements",
		[RULE] = "rule",
		[TYPE] = "type typeof policy",
	};

	for (enum kind kind = TABLE; kind < ARRAY_SIZE(names); kind++)
		if (span_in(word, names[kind]))
			return kind;
	return OTHER;
}

/* A file to be included has sets and chains outside any table. */
static bool names_block(struct words words)
{
	struct word name, next;

	return words_next(&words, &name) && words_next(&words, &next) && span_is(next.text, "{");
}

static void read_head(struct nft *nft, const struct word *word, const struct words *words)
{
	struct statement *statement = &nft->statement;
	enum kind kind = kind_of(word->text);

	statement->quoted = word->quoted;
	if (kind != TYPE &&
	    (nft->block == CHAIN || (!nft->depth && span_in(word->text, "ip ip6")))) {
		start_rule(nft);
		nft_rule_word(&statement->rule, word);
		return;
	}
	statement->deletes |= span_in(word->text, "delete destroy");
	statement->flushes |= span_is(word->text, "flush");
	if (span_in(word->text, "add create insert replace delete destroy flush"))
		return;
	statement->kind = kind;
	if (span_is(word->text, "elements")) {
		if (nft->block != SET)
			nft->object = named_set(nft->parser, "", word->text);
		start_element(nft);
	} else if (kind != OTHER && kind != TYPE) {
		statement->nr_names = kind == TABLE || kind == DEFINE || nft->in_table ||
						      names_block(*words) ?
					      1 :
					      2;
	}
}

static void read_type(struct nft *nft, struct span word)
{
	/* An empty set counts: the one beside it may be the allow list. */
	if (nft->block == SET) {
		nft->object->holds[IPV4] |= span_is(word, "ipv4_addr");
		nft->object->holds[IPV6] |= span_is(word, "ipv6_addr");
		nft->statement.kind = OTHER;
	}
	nft->in_output_chain |= span_in(word, "output postrouting egress");
}

static void read_word(struct nft *nft, const struct word *word, const struct words *words)
{
	struct statement *statement = &nft->statement;
	enum kind kind = statement->kind;

	if (span_is(word->text, "\\"))
		return;
	if (kind == UNKNOWN) {
		read_head(nft, word, words);
	} else if (statement->nr_names) {
		read_name(nft, word->text);
	} else if (kind == ELEMENTS || kind == DEFINE) {
		/* One address under a name is more often a gateway than a list. */
		nft->object->is_variable |= kind == DEFINE && !statement->in_elements;
		read_element(nft, word);
	} else if (kind == TYPE) {
		read_type(nft, word->text);
	} else if (kind != RULE) {
		parser_pass_over(nft->parser, word->text);
	} else if (!word->quoted || statement->quoted || is_value(word)) {
		nft_rule_word(&statement->rule, word);
	}
}

static void open_block(struct nft *nft)
{
	enum kind kind = nft->statement.nr_names ? OTHER : nft->statement.kind;

	if (kind == TABLE) {
		nft->in_table = true;
	} else if (kind == SET || kind == CHAIN) {
		nft->block = kind;
		nft->block_depth = nft->depth;
	}
	end_statement(nft);
}

static void close_block(struct nft *nft)
{
	end_statement(nft);
	if (nft->depth < nft->block_depth) {
		nft->block = UNKNOWN;
		nft->block_depth = 0;
	}
	nft->in_table &= nft->depth > 0;
}

static void read_mark(struct nft *nft, char mark)
{
	struct statement *statement = &nft->statement;
	enum kind kind = statement->nr_names ? OTHER : statement->kind;

	nft->depth += (mark == '{') - (mark == '}' && nft->depth);
	if (kind == RULE && (statement->rule.braces || (mark != '}' && mark != ';'))) {
		nft_rule_mark(&statement->rule, mark);
	} else if ((kind == ELEMENTS || kind == DEFINE) &&
		   (mark == '{' || statement->in_elements)) {
		statement->in_elements = mark != '}';
		if (mark == ':')
			nft->after_colon = true;
		else
			start_element(nft);
		if (mark == '}')
			end_statement(nft);
	} else if (mark == '{') {
		open_block(nft);
	} else if (mark == '}') {
		close_block(nft);
	} else if (mark == ';') {
		end_statement(nft);
	}
}

static bool is_nft(struct span line)
{
	struct span first = span_cut_word(&line), second = span_cut_word(&line);

	if (span_in(first, "add create insert delete flush"))
		return span_is(second, "ruleset") ||
		       (kind_of(second) != OTHER && !begins_with_entry(line) &&
			(span_has(line, '{') || span_in(span_first_word(line), FAMILIES) ||
			 span_contains(line, "addr ")));
	if (span_is(first, "table"))
		return span_in(second, FAMILIES) ||
		       (is_letter(span_at(second, 0)) && span_has(line, '{'));
	if (span_in(first, "set map chain"))
		return span_at(second, 0) != '$' && span_at(span_trim(line), 0) == '{';
	if (span_in(first, "define redefine"))
		return (span_has(second, '=') || span_at(span_trim(line), 0) == '=') &&
		       !span_has(line, '[');
	return (span_is(first, "elements") && span_is(second, "=")) ||
	       (span_in(first, "ip ip6") && span_in(second, "saddr daddr"));
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct nft *nft = state;
	struct words words;
	struct word word;

	if (!nft->depth && !cut_command(&line, "nft") && !is_nft(line))
		return false;
	nft->parser = parser;
	words_start(&words, line);
	while (words_next(&words, &word)) {
		if (word.kind != WORD_MARK)
			read_word(nft, &word, &words);
		else if (!word.quoted || nft->statement.quoted || nft->statement.kind != RULE)
			read_mark(nft, *word.text.p);
	}
	if (nft->statement.in_elements)
		start_element(nft);
	else if (!nft->statement.rule.braces)
		end_statement(nft);
	parser->in_block = nft->depth;
	return true;
}

static void finish(struct parser *parser, void *state)
{
	if (((struct nft *)state)->depth)
		refuse_unclosed(parser, "nftables file");
}

const struct format nft_format = {
	.name = "nft",
	.read_statement = read_statement,
	.finish = finish,
	.state_size = sizeof(struct nft),
};
