// SPDX-License-Identifier: GPL-2.0
/* Reading a saved state. Whatever state_write() could not have meant refuses the whole file. */
#include <errno.h>
#include <string.h>

#include "lib/state/state.h"
#include "lib/util.h"

#define LINE_SIZE 256
#define MAX_WORDS 4
/* Far beyond any clock, and small enough to add two. */
#define MAX_CLOCK_MS (1ULL << 62)

struct parser {
	FILE *in;
	const char *name;
	struct state *state;
	struct saved_list *list; /* the one that lines now belong to */
	unsigned long line_number;
	char line[LINE_SIZE];
	char *words[MAX_WORDS];
	int nr_words;
};

/* A take_*() returns NULL, or what is wrong with the line. */

static const char *take_saved(struct parser *parser)
{
	struct moment *saved = &parser->state->saved;
	const char *boot_id = parser->words[2];

	if (saved->boot_id[0])
		return "a second 'saved' line";
	if (!decimal_parse(parser->words[1], MAX_CLOCK_MS, &saved->wall_ms) ||
	    !decimal_parse(parser->words[3], MAX_CLOCK_MS, &saved->boot_ms))
		return "a time is not a number of milliseconds";
	if (strlen(boot_id) >= sizeof(saved->boot_id))
		return "the boot ID is too long";
	memcpy(saved->boot_id, boot_id, strlen(boot_id) + 1);
	return NULL;
}

static const char *take_target(struct parser *parser)
{
	uint64_t ppm;

	if (!decimal_parse(parser->words[1], BLOOMNF_MAX_FP_TARGET_PPM, &ppm) || !ppm)
		return "the false-positive target is not a number from 1 to 500000";
	parser->state->fp_target_ppm = ppm;
	return NULL;
}

static const char *take_list(struct parser *parser)
{
	struct state *state = parser->state;
	const char *name = parser->words[1];
	enum bloomnf_action action;
	const char *why = list_name_check(name) ?: action_parse(parser->words[2], &action);

	if (why)
		return why;
	if (!strcmp(name, ALLOW_LIST) && action != BLOOMNF_ACTION_ALLOW)
		return "the list named allow has another action";
	if (state->nr_lists == BLOOMNF_MAX_LISTS)
		return "more than 256 lists";
	for (size_t i = 0; i < state->nr_lists; i++)
		if (!strcmp(state->lists[i].name, name))
			return "a second list of this name";
	parser->list = state_add_list(state, name);
	parser->list->policy.action = action;
	return NULL;
}

static const char *take_mark(struct parser *parser)
{
	uint64_t mark;

	if (!decimal_parse(parser->words[1], UINT32_MAX, &mark))
		return "the mark is not a decimal number of 32 bits";
	parser->list->policy.mark = mark;
	return NULL;
}

static const char *take_interface(struct parser *parser)
{
	return policy_add_interface(&parser->list->policy, parser->words[1]);
}

static const char *take_age(struct parser *parser)
{
	if (!decimal_parse(parser->words[1], MAX_CLOCK_MS, &parser->list->age_ms))
		return "the age is not a number of milliseconds";
	return NULL;
}

static const char *take_loaded(struct parser *parser)
{
	struct addrset *set = &parser->list->loaded;
	struct range range;
	const char *why = range_parse(parser->words[1], strlen(parser->words[1]), &range);

	if (why)
		return why;
	if (set->count[IPV4] + set->count[IPV6] == BLOOMNF_MAX_RANGES)
		return "more ranges than a list holds";
	addrset_add(set, &range);
	return NULL;
}

static const char *take_added(struct parser *parser)
{
	struct entry entry = { .timeout_ms = FOREVER };
	const char *why = range_parse(parser->words[1], strlen(parser->words[1]), &entry.prefix);

	if (why)
		return why;
	if (range_prefix_len(&entry.prefix) < 0)
		return "an added entry is not a prefix";
	if (parser->nr_words > 2 &&
	    (!decimal_parse(parser->words[2], MAX_TIMEOUT_MS, &entry.timeout_ms) ||
	     !entry.timeout_ms))
		return "the time left is not between a millisecond and a hundred years";
	if (parser->list->added.count == BLOOMNF_MAX_ADDED)
		return "more entries than a list holds";
	entries_append(&parser->list->added, &entry);
	return NULL;
}

/* The commonest first. */
static const struct keyword {
	const char *name;
	int min_words, max_words;
	bool in_list;
	const char *(*take)(struct parser *parser);
} keywords[] = {
	{ "loaded", 2, 2, true, take_loaded },	     { "added", 2, 3, true, take_added },
	{ "list", 3, 3, false, take_list },	     { "mark", 2, 2, true, take_mark },
	{ "interface", 2, 2, true, take_interface }, { "age-ms", 2, 2, true, take_age },
	{ "saved", 4, 4, false, take_saved },	     { "fp-target-ppm", 2, 2, false, take_target },
};

static const char *take_line(struct parser *parser)
{
	for (const struct keyword *key = keywords; key < keywords + ARRAY_SIZE(keywords); key++) {
		if (strcmp(parser->words[0], key->name) != 0)
			continue;
		if (parser->nr_words < key->min_words || parser->nr_words > key->max_words)
			return "the wrong number of values";
		if (key->in_list && !parser->list)
			return "this belongs after a 'list' line";
		return key->take(parser);
	}
	return "an unknown keyword";
}

static const char *split_line(struct parser *parser)
{
	char *rest = parser->line;

	for (parser->nr_words = 0; rest; parser->nr_words++) {
		if (parser->nr_words == MAX_WORDS)
			return "too many values";
		parser->words[parser->nr_words] = strsep(&rest, " ");
		if (!*parser->words[parser->nr_words])
			return "an empty line or a stray blank";
	}
	return NULL;
}

static const char *next_line(struct parser *parser)
{
	size_t len = 0;
	int c;

	parser->line_number++;
	while ((c = getc_unlocked(parser->in)) != '\n') {
		if (c == EOF)
			return ferror(parser->in) ? strerror(errno) : "the file is truncated";
		if (c < ' ' || c > '~')
			return "a character that is not printable ASCII";
		if (len == LINE_SIZE - 1)
			return "the line is too long";
		parser->line[len++] = (char)c;
	}
	parser->line[len] = '\0';
	return split_line(parser);
}

static int read_version(struct parser *parser)
{
	const char *why = next_line(parser);
	uint64_t version;

	if (ferror(parser->in))
		return fail("cannot read %s: %s", parser->name, why);
	if (why && feof(parser->in))
		return fail("%s is empty or truncated; restore a whole copy", parser->name);
	if (why || parser->nr_words < 2 || strcmp(parser->words[0], STATE_MAGIC) != 0 ||
	    !decimal_parse(parser->words[1], UINT32_MAX, &version) || !version ||
	    (version == STATE_VERSION && parser->nr_words > 2))
		return fail(
			"%s was not written by 'bloomnfctl save'; for an address list, use 'load'",
			parser->name);
	if (version > STATE_VERSION)
		return fail(
			"%s has format version %s, newer than this tool's %d; upgrade bloomnfctl",
			parser->name, parser->words[1], STATE_VERSION);
	return 0;
}

static const char *read_body(struct parser *parser)
{
	for (;;) {
		const char *why = next_line(parser);

		if (!why && parser->nr_words == 1 && !strcmp(parser->words[0], "end"))
			break;
		why = why ?: take_line(parser);
		if (why)
			return why;
	}
	if (getc(parser->in) != EOF)
		return "there is more after 'end'";
	if (!parser->state->saved.boot_id[0] || !parser->state->fp_target_ppm)
		return "the 'saved' or the 'fp-target-ppm' line is missing";
	return NULL;
}

int state_read(FILE *in, const char *name, struct state *state)
{
	struct parser parser = { .in = in, .name = name, .state = state };
	const char *why;

	*state = (struct state){ 0 };
	if (read_version(&parser))
		return -1;
	why = read_body(&parser);
	if (why)
		return fail("%s:%lu: %s; mend the file, or restore another copy", name,
			    parser.line_number, why);

	for (size_t i = 0; i < state->nr_lists; i++) {
		struct saved_list *list = &state->lists[i];

		if (list->policy.action == BLOOMNF_ACTION_MARK && !list->policy.mark)
			return fail("%s: list %s has the action mark but no mark; give it one",
				    name, list->name);
		addrset_normalise(&list->loaded);
	}
	return 0;
}
