// SPDX-License-Identifier: GPL-2.0
/* Reading the lines of one firewall's language. */
#include <stdlib.h>

#include "import/formats/firewall/firewall.h"

/* A note may end in a backslash too. */
static bool continues(struct span line)
{
	return span_last(line) == '\\' && !span_contains(line, " #");
}

bool firewall_line(struct firewall *firewall, struct span *line)
{
	struct parser *parser = firewall->parser;

	if (!next_uncommented(parser, line))
		return false;
	if (!continues(*line))
		return true;
	for (parser->joined_len = 0; continues(*line); *line = span_trim(*line)) {
		parser_join(parser, (struct span){ line->p, line->end - 1 });
		if (!parser_line(parser, line)) {
			refuse(parser->origin,
			       "it is truncated: it ends inside a continued line; download it again");
			return false;
		}
	}
	*line = span_trim(parser_join(parser, *line));
	parser->text = *line;
	return !parser->origin->refused;
}

bool firewall_block_line(struct firewall *firewall, struct span *line, const char *what)
{
	if (firewall_line(firewall, line))
		return true;
	refuse(firewall->parser->origin,
	       "the %s is truncated: a bracket is never closed; download it again", what);
	return false;
}

static void read_statement(struct firewall *firewall, struct span text, void *state)
{
	struct parser *parser = firewall->parser;

	if (!span_len(text) || parser->format->read_statement(firewall, text, state))
		return;
	/* Titles, a shell's own commands and other settings say nothing of an address. */
	if ((has_entry(text) || *text.p == '<') && !refuse_foreign(parser) && has_entry(text))
		refuse_line(parser, NULL,
			    "names an address outside the rules of %s; " LIST_THEM_OR_ANY,
			    parser->format->name);
}

void read_language(struct parser *parser, const struct preview *preview __always_unused)
{
	struct firewall firewall = { .parser = parser };
	void *state = xcalloc(1, parser->format->state_size + 1);
	struct span line, command;

	while (firewall_line(&firewall, &line)) {
		if (!parser->format->is_shell)
			read_statement(&firewall, line, state);
		while (parser->format->is_shell && !parser->origin->refused &&
		       cut_shell_command(&line, &command))
			read_statement(&firewall, command, state);
	}
	parser->text = span_of("");
	free(state);
	firewall_conclude(&firewall);
}
