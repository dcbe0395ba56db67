// SPDX-License-Identifier: GPL-2.0
/* nginx's "deny", and the addresses that a geo or map block singles out. */
#include "import/format.h"
#include "import/lex/signs.h"
#include "import/rule.h"

struct nginx {
	bool in_map;
	struct named *clients; /* the variable that the block sets for them, or NULL */
	struct named *tested; /* by the "if" that has just been opened */
	char default_value[32];
};

/* The first words of a directive, and the mark that ends it. */
struct directive {
	struct word words[3];
	unsigned int count;
	struct span text;
	char end;
};

static bool cut_directive(struct words *words, struct directive *directive)
{
	struct word word;

	*directive = (struct directive){ .text = { words->rest.p, words->rest.p } };
	while (words_next(words, &word)) {
		directive->text.end = word.text.end;
		if (word.kind == WORD_MARK && span_has(span_of(";{}"), *word.text.p)) {
			directive->end = *word.text.p;
			return true;
		}
		if (word.kind != WORD_MARK && directive->count < ARRAY_SIZE(directive->words))
			directive->words[directive->count++] = word;
	}
	return directive->count;
}

static bool opens_map(const struct directive *directive)
{
	return span_in(directive->words[0].text, "geo map") &&
	       span_at(directive->words[1].text, 0) == '$';
}

static bool is_access_rule(const struct directive *directive)
{
	return span_in(directive->words[0].text, "deny allow") && directive->count == 2 &&
	       directive->end == ';';
}

static bool is_off(struct span value)
{
	return !span_len(value) || span_in(value, "0 no off false");
}

/* A line of a file that a geo block includes. */
static bool is_exception(const struct directive *directive)
{
	return is_value(&directive->words[0]) && directive->count == 2 && directive->end == ';' &&
	       span_is(directive->words[1].text, "0");
}

static struct named *variable(struct parser *parser, struct span word)
{
	return named_set(parser, "", span_from(word, word.p + (span_at(word, 0) == '$')));
}

/* Unless its name or a later "if" shows that it blocks, it is a choice for --set. */
static void open_map(struct parser *parser, struct nginx *nginx, const struct directive *directive)
{
	struct span name = directive->words[directive->count - 1].text;

	*nginx = (struct nginx){ .in_map = true };
	if (span_is(directive->words[0].text, "map") &&
	    !span_contains_any(directive->words[1].text, "remote_addr forwarded_for"))
		return;
	nginx->clients = variable(parser, name);
	set_use(parser, nginx->clients,
		!is_sign(name) && span_contains_any(name,
						    "bad block ban deny denied black spam abus") ?
			VERDICT_DENY :
			VERDICT_OTHER);
}

static void read_mapping(struct parser *parser, struct nginx *nginx,
			 const struct directive *directive)
{
	struct span value = directive->words[1].text;
	struct word client = directive->words[0];

	if (span_is(client.text, "default"))
		span_copy(value, nginx->default_value, sizeof(nginx->default_value));
	client.negated = is_off(value) || span_is(value, nginx->default_value) || is_sign(value);
	if (is_value(&client) && nginx->clients)
		set_take(parser, nginx->clients, &client);
	else
		parser_pass_over(parser, directive->text);
	nginx->in_map = directive->end != '}';
}

static void read_directive(struct parser *parser, struct nginx *nginx,
			   const struct directive *directive)
{
	struct span name = directive->words[0].text, argument = directive->words[1].text;
	struct rule rule = rule_start(parser);
	struct named *tested = nginx->tested;

	nginx->tested = NULL;
	if (nginx->in_map) {
		read_mapping(parser, nginx, directive);
	} else if (opens_map(directive)) {
		open_map(parser, nginx, directive);
	} else if (span_is(name, "if") &&
		   (directive->count == 2 || span_is(directive->words[2].text, "1"))) {
		nginx->tested = variable(parser, argument);
	} else if (tested && span_is(name, "return") && span_in(argument, "403 444")) {
		set_use(parser, tested, VERDICT_DENY);
	} else if (is_exception(directive) ||
		   (span_in(name, "deny allow") && directive->count == 2)) {
		rule.verdict = verdict_of(name) ?: VERDICT_ALLOW;
		rule_source(&rule, &directive->words[!is_exception(directive)], false);
		rule_end(&rule);
	} else {
		parser_pass_over(parser, directive->text);
	}
}

static bool is_nginx(const struct parser *parser, struct span line)
{
	struct directive directive;
	struct words words;

	if (!span_has(line, ';') && !span_has(line, '{') && !span_has(line, '$'))
		return false;
	words_start(&words, line);
	while (cut_directive(&words, &directive)) {
		if (is_exception(&directive))
			return true;
		if (is_value(&directive.words[0]) ||
		    (directive.count > 2 && verdict_of(directive.words[0].text)))
			return false;
		if (opens_map(&directive) || is_access_rule(&directive) ||
		    (parser->language == &nginx_format && directive.end))
			return true;
	}
	return false;
}

static bool read_statement(struct parser *parser, struct span line, void *state)
{
	struct nginx *nginx = state;
	struct directive directive;
	struct words words;

	if (!nginx->in_map && !is_nginx(parser, line))
		return false;
	words_start(&words, line);
	while (cut_directive(&words, &directive))
		read_directive(parser, nginx, &directive);
	parser->in_block = nginx->in_map;
	return true;
}

static void finish(struct parser *parser, void *state)
{
	if (((struct nginx *)state)->in_map)
		refuse_unclosed(parser, "nginx block");
}

const struct format nginx_format = {
	.name = "nginx",
	.read_statement = read_statement,
	.finish = finish,
	.may_begin_with_entry = true,
	.state_size = sizeof(struct nginx),
};
