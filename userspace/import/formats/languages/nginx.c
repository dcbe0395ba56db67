// SPDX-License-Identifier: GPL-2.0
/* nginx's "deny", and the addresses that a geo or map block singles out. */
#include "import/formats/firewall/firewall.h"

/* A block with rules of its own is a chain. */
struct block {
	struct chain *chain;
	bool is_narrowed; /* to some paths */
	struct set *tested; /* by its "if" */
};

struct nginx {
	struct block blocks[MAX_DEPTH];
	unsigned int depth;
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
		if (word.kind == WORD_MARK && !word.quoted &&
		    span_has(span_of(";{}"), *word.text.p)) {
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
	return span_in(directive->words[0].text, "deny allow") && directive->count == 2;
}

/* A line of a file that a geo block includes. */
static bool is_mapping(const struct directive *directive)
{
	return is_value(&directive->words[0]) && directive->count == 2 && directive->end == ';' &&
	       span_in(directive->words[1].text, "0 1");
}

static void read_mapping(struct firewall *firewall, struct set *clients,
			 const struct directive *directive, const char *default_value)
{
	struct span value = directive->words[1].text;
	struct word client = directive->words[0];

	client.negated = !span_len(value) || span_is(value, "0") || span_is(value, default_value);
	if (is_value(&client) && clients)
		set_add(firewall, clients, &client);
	else
		parser_pass_over(firewall->parser, directive->text);
}

/* It counts only where a later "if" turns its clients away, or as a choice for --set. */
static void read_map(struct firewall *firewall, struct words *words, struct directive *directive)
{
	struct set *clients = NULL;
	char default_value[32] = "0";
	struct span line;

	if (span_is(directive->words[0].text, "geo") ||
	    span_contains_any(directive->words[1].text, "remote_addr forwarded_for"))
		clients = firewall_set(firewall, "", directive->words[directive->count - 1].text);
	if (clients)
		clients->is_variable = true;
	while (directive->end != '}') {
		if (!cut_directive(words, directive)) {
			if (!firewall_block_line(firewall, &line, "nginx block"))
				return;
			words_start(words, line);
		} else if (span_is(directive->words[0].text, "default")) {
			span_copy(directive->words[1].text, default_value, sizeof(default_value));
		} else {
			read_mapping(firewall, clients, directive, default_value);
		}
	}
}

static struct rule start_rule(struct firewall *firewall, struct block *block, enum action action)
{
	if (!block->chain) {
		block->chain = firewall_new_chain(firewall);
		chain_hook(block->chain, block->is_narrowed ? NARROWED : ALWAYS);
	}
	return rule_start(firewall, block->chain, action);
}

static void open_block(struct firewall *firewall, struct nginx *nginx,
		       const struct directive *directive)
{
	struct span name = directive->words[0].text, argument = directive->words[1].text;
	struct block block = { .is_narrowed = nginx->blocks[nginx->depth].is_narrowed };

	if (span_is(name, "if") &&
	    (directive->count == 2 || span_is(directive->words[2].text, "1")) &&
	    !span_has(directive->text, '!'))
		block.tested = firewall_set(firewall, "", argument);
	parser_pass_over(firewall->parser, directive->text);
	block.is_narrowed |= span_is(name, "limit_except") ||
			     (span_is(name, "location") &&
			      (!span_is(argument, "/") || span_has(directive->text, '=')));
	if (nginx->depth + 1 == MAX_DEPTH)
		refuse(firewall->parser->origin,
		       "its blocks are nested deeper than the limit of %d levels; correct it",
		       MAX_DEPTH);
	else
		nginx->blocks[++nginx->depth] = block;
}

static bool read_directive(struct firewall *firewall, struct nginx *nginx,
			   const struct directive *directive)
{
	struct span name = directive->words[0].text;
	struct block *block = &nginx->blocks[nginx->depth];
	struct rule rule;

	if (is_access_rule(directive)) {
		rule = start_rule(firewall, block,
				  span_is(name, "deny") ? ACTION_DENY : ACTION_ALLOW);
		rule_source(&rule, &directive->words[1], false);
		rule_end(&rule);
	} else if (block->tested && span_is(name, "return") &&
		   span_in(directive->words[1].text, "403 444")) {
		rule = start_rule(firewall, block, ACTION_DENY);
		rule_source_set(&rule, block->tested, false);
		rule_end(&rule);
	} else if (is_mapping(directive)) {
		read_mapping(firewall, firewall_set(firewall, "", span_of("geo")), directive, "0");
	} else if (directive->end && !is_value(&directive->words[0]) &&
		   !span_in(name, "deny allow")) {
		parser_pass_over(firewall->parser, directive->text);
	} else {
		return !has_entry(directive->text);
	}
	return true;
}

static bool is_statement(struct span line)
{
	struct directive directive;
	struct words words;

	words_start(&words, line);
	while ((span_has(line, ';') || span_has(line, '$')) && cut_directive(&words, &directive))
		if (opens_map(&directive) || is_mapping(&directive) ||
		    (is_access_rule(&directive) && directive.end == ';'))
			return true;
	return false;
}

static bool read_statement(struct firewall *firewall, struct span line, void *state)
{
	struct nginx *nginx = state;
	struct directive directive;
	struct words words;

	words_start(&words, line);
	while (cut_directive(&words, &directive)) {
		if (opens_map(&directive))
			read_map(firewall, &words, &directive);
		else if (directive.end == '{')
			open_block(firewall, nginx, &directive);
		else if (!read_directive(firewall, nginx, &directive))
			return false;
		else if (directive.end == '}' && nginx->depth)
			nginx->depth--;
	}
	return true;
}

const struct format nginx_format = {
	LANGUAGE("nginx"),
	.is_statement = is_statement,
	.read_statement = read_statement,
	.state_size = sizeof(struct nginx),
};
