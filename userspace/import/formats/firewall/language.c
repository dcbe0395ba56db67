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

void read_language(struct parser *parser, const struct preview *preview __always_unused)
{
	const struct format *format = parser->format;
	struct firewall firewall = { .parser = parser };
	void *state = xcalloc(1, format->state_size + 1);
	struct span line;

	while (firewall_line(&firewall, &line)) {
		if (!span_len(line) || format->read_statement(&firewall, line, state))
			continue;
		/* Titles, a shell's own commands and other settings say nothing of an address. */
		if (!refuse_foreign(parser) && has_entry(line))
			refuse_line(parser, NULL,
				    "names an address outside the rules of %s; " LIST_THEM_OR_ANY,
				    format->name);
	}
	parser->text = span_of("");
	free(state);
	firewall_conclude(&firewall);
}
