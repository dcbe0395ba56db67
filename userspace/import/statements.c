// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "import/format.h"
#include "import/names.h"
#include "import/statements.h"

void statements_start(struct statements *statements, struct parser *parser)
{
	size_t count = 0;

	while (formats[count])
		count++;
	*statements = (struct statements){ parser, xcalloc(count, sizeof(void *)), 0, 0 };
	for (size_t i = 0; i < count; i++) {
		if (formats[i]->state_size)
			statements->states[i] = xcalloc(1, formats[i]->state_size);
		if (formats[i] == parser->language)
			statements->latest = i;
	}
}

static bool offer(struct statements *statements, size_t index, struct span line)
{
	struct parser *parser = statements->parser;
	uint64_t seen = parser->nr_read + parser->left_out[LEFT_UNBLOCKED];

	if (!formats[index]->read_statement ||
	    !formats[index]->read_statement(parser, line, statements->states[index]))
		return false;
	statements->with_addresses += parser->nr_read + parser->left_out[LEFT_UNBLOCKED] != seen;
	statements->latest = index;
	parser->language = formats[index];
	return true;
}

bool statements_read(struct statements *statements, struct span line)
{
	struct word first;

	if (offer(statements, statements->latest, line))
		return true;
	entry_scan(line, &first);
	for (size_t i = 0; formats[i]; i++)
		if ((first.kind != WORD_ENTRY || formats[i]->may_begin_with_entry) &&
		    i != statements->latest && offer(statements, i, line))
			return true;
	return false;
}

void refuse_unclosed(struct parser *parser, const char *what)
{
	refuse(parser->origin, "the %s is truncated: a brace is never closed; download it again",
	       what);
}

void statements_end(struct statements *statements)
{
	for (size_t i = 0; formats[i]; i++) {
		if (formats[i]->finish)
			formats[i]->finish(statements->parser, statements->states[i]);
		free(statements->states[i]);
	}
	free(statements->states);
}

struct trial statements_try(const struct parser *parser, const struct preview *preview)
{
	/* What is refused already stays silent. */
	struct origin origin = { .refused = true };
	struct parser scratch = {
		.options = &(struct read_options){ .format = parser->options->format },
		.origin = &origin,
		.into = &scratch.listed,
		.language = parser->language,
	};
	struct trial trial = { .language = parser->language };
	struct statements statements;

	statements_start(&statements, &scratch);
	for (size_t i = 0; i < preview->nr_lines; i++) {
		struct span line = preview->lines[i].text;
		struct word word;

		scratch.text = line;
		if (!scratch.in_block && is_bare_entry(line, &word)) {
			trial.others++;
			trial.listed++;
		} else if (!statements_read(&statements, line)) {
			trial.others += has_entry(line);
			trial.listed += begins_with_entry(line);
		} else if (statements.with_addresses && !trial.language) {
			trial.language = scratch.language;
		}
	}
	trial.statements = statements.with_addresses;
	statements_end(&statements);
	names_conclude(&scratch);
	intake_free(&scratch.listed);
	return trial;
}
