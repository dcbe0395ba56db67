// SPDX-License-Identifier: GPL-2.0
/* Reading a saved state. Whatever a save could not have meant refuses the whole file. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/state/state.h"

#define LINE_SIZE 1024
#define MAX_WORDS 4

struct reader {
	FILE *in;
	const char *name;
	struct state *state;
	struct saved_list *list; /* the one that lines now belong to */
	bool is_record;
	uint64_t version;
	unsigned long line_number;
	char line[LINE_SIZE + 1];
	char *words[MAX_WORDS];
	int nr_words;
};

/* A take_*() returns NULL, or what is wrong with the line. */
static const char no_memory[] = OUT_OF_MEMORY;

static const char *take_saved(struct reader *reader)
{
	struct moment *saved = &reader->state->saved;
	const char *boot_id = reader->words[2];

	if (saved->boot_id[0])
		return "a second 'saved' line";
	if (!decimal_parse(reader->words[1], MAX_CLOCK_MS, &saved->wall_ms) ||
	    !decimal_parse(reader->words[3], MAX_CLOCK_MS, &saved->boot_ms))
		return "a time is not a number of milliseconds";
	if (strlen(boot_id) >= sizeof(saved->boot_id))
		return "the boot ID is too long";
	memcpy(saved->boot_id, boot_id, strlen(boot_id) + 1);
	return NULL;
}

static const char *take_target(struct reader *reader)
{
	uint64_t ppm;

	if (!decimal_parse(reader->words[1], BLOOMNF_MAX_FP_TARGET_PPM, &ppm) || !ppm)
		return "the false-positive target is not a number from 1 to 500000";
	reader->state->fp_target_ppm = ppm;
	return NULL;
}

static const char *take_attachment(struct reader *reader)
{
	enum bloomnf_mode mode;

	return mode_parse(reader->words[2], &mode) ?:
		       attachments_add(&reader->state->attachments, reader->words[1], mode);
}

static const char *take_list(struct reader *reader)
{
	struct state *state = reader->state;
	const char *name = reader->words[1];
	uint32_t action;
	const char *why = list_name_check(name) ?: action_parse(reader->words[2], &action);

	if (why)
		return why;
	if (!strcmp(name, ALLOW_LIST) && action != BLOOMNF_ACTION_ALLOW)
		return "the list named allow has another action";
	if (state_find_list(state, name))
		return "a second list of this name";
	if (strcmp(name, ALLOW_LIST) != 0 &&
	    state->nr_lists - !!state_find_list(state, ALLOW_LIST) == BLOOMNF_MAX_LISTS)
		return "more than 256 lists besides allow";
	reader->list = state_add_list(state, name);
	if (!reader->list)
		return no_memory;
	reader->list->info.policy.action = action;
	return NULL;
}

static const char *take_mark(struct reader *reader)
{
	uint64_t mark;

	if (!decimal_parse(reader->words[1], UINT32_MAX, &mark))
		return "the mark is not a decimal number of 32 bits";
	reader->list->info.policy.mark = mark;
	return NULL;
}

static const char *take_interface(struct reader *reader)
{
	return policy_add_interface(&reader->list->info.policy, reader->words[1]);
}

static const char *take_pattern(struct reader *reader)
{
	return policy_add_pattern(&reader->list->info.policy, reader->words[1]);
}

static const char *take_direction(struct reader *reader)
{
	return direction_parse(reader->words[1], &reader->list->info.policy.direction);
}

static const char *take_replies(struct reader *reader)
{
	return replies_parse(reader->words[1], &reader->list->info.policy.replies);
}

static const char *take_log(struct reader *reader)
{
	return log_parse(reader->words[1], &reader->list->info.policy.log);
}

static const char *take_port(struct reader *reader)
{
	struct bloomnf_policy *policy = &reader->list->info.policy;

	return ports_add(policy->ports, &policy->nr_ports, reader->words[1]);
}

static const char *take_protected(struct reader *reader)
{
	return policy_add_protected(&reader->list->info.policy, reader->words[1]);
}

static const char *take_widen(struct reader *reader)
{
	enum family family = strcmp(reader->words[0], "widen4") ? IPV6 : IPV4;
	struct bloomnf_policy_change change = { 0 };
	const char *why = widen_parse(reader->words[1], family, &change);

	bloomnf_policy_apply(&reader->list->info.policy, &change);
	return why;
}

static const char *take_rule(struct reader *reader)
{
	struct bloomnf_rule *rule = &reader->list->info.policy.rule;
	uint64_t seconds;

	if (reader->list->info.policy.action == BLOOMNF_ACTION_ALLOW)
		return "an allow list has automatic entries";
	if (!decimal_parse(reader->words[1], UINT32_MAX, &seconds))
		return "the timeout is not a number of seconds";
	return rule_set_timeout(rule, seconds * 1000) ?: rule_max_parse(reader->words[2], rule);
}

static const char *take_rule_rate(struct reader *reader)
{
	return rule_rate_parse(reader->words[1], &reader->list->info.policy.rule);
}

static const char *take_rule_port(struct reader *reader)
{
	struct bloomnf_rule *rule = &reader->list->info.policy.rule;

	return ports_add(rule->ports, &rule->nr_ports, reader->words[1]);
}

static const char *take_age(struct reader *reader)
{
	if (!decimal_parse(reader->words[1], MAX_CLOCK_MS, &reader->list->info.age_ms))
		return "the age is not a number of milliseconds";
	return NULL;
}

static const char *take_owner(struct reader *reader)
{
	struct owner *owner = &reader->list->info.owner;

	if (list_name_check(reader->words[1]) ||
	    !decimal_parse(reader->words[2], UINT64_MAX, &owner->version))
		return "the owner is not a name and a number";
	snprintf(owner->name, sizeof(owner->name), "%s", reader->words[1]);
	return NULL;
}

static const char *take_matched(struct reader *reader)
{
	struct list_info *list = &reader->list->info;

	if (!decimal_parse(reader->words[1], UINT64_MAX, &list->packets) ||
	    !decimal_parse(reader->words[2], UINT64_MAX, &list->bytes) ||
	    !decimal_parse(reader->words[3], NOT_COUNTED - 1, &list->unique_packets))
		return "a counter is not a number";
	return NULL;
}

static const char *take_same_loaded(struct reader *reader)
{
	reader->list->info.same_loaded = true;
	return NULL;
}

static const char *take_only_changes(struct reader *reader)
{
	reader->list->info.only_changes = true;
	return NULL;
}

static const char *append_range(struct reader *reader, const struct range *range)
{
	struct addrset *set = &reader->list->contents.loaded;

	if (addrset_count(set) == BLOOMNF_MAX_RANGES)
		return "more ranges than a list holds";
	return addrset_add(set, range) ? no_memory : NULL;
}

static const char *take_loaded(struct reader *reader)
{
	struct range range;

	return range_parse(reader->words[1], strlen(reader->words[1]), &range) ?:
		       append_range(reader, &range);
}

static const char *take_mapped(struct reader *reader)
{
	struct range range;
	const char *why = range_parse(reader->words[1], strlen(reader->words[1]), &range);

	if (why || range.family != IPV4)
		return why ?: "the range is not inside ::ffff:0:0/96";
	range.family = IPV6;
	range.first.lo |= 0xffffULL << 32;
	range.last.lo |= 0xffffULL << 32;
	return append_range(reader, &range);
}

static const char *append_entry(struct reader *reader, uint64_t timeout_ms)
{
	struct entry entry = { .timeout_ms = timeout_ms };
	const char *why = range_parse(reader->words[1], strlen(reader->words[1]), &entry.prefix);

	if (why)
		return why;
	if (range_prefix_len(&entry.prefix) < 0)
		return "an added entry is not a prefix";
	if (reader->list->contents.added.count == BLOOMNF_MAX_ADDED)
		return "more entries than a list holds";
	return entries_append(&reader->list->contents.added, &entry) ? no_memory : NULL;
}

static const char *take_added(struct reader *reader)
{
	uint64_t timeout_ms = FOREVER;

	if (reader->nr_words > 2 &&
	    (!decimal_parse(reader->words[2], MAX_TIMEOUT_MS, &timeout_ms) || !timeout_ms))
		return "the time left is not between a millisecond and a hundred years";
	return append_entry(reader, timeout_ms);
}

static const char *take_deleted(struct reader *reader)
{
	return append_entry(reader, DELETED);
}

/* The one that the line belongs to. */
static struct entry *last_entry(struct reader *reader)
{
	struct entries *added = &reader->list->contents.added;

	return &added->at[added->count - 1];
}

static const char *take_added_at(struct reader *reader)
{
	uint64_t seconds;

	if (!decimal_parse(reader->words[1], UINT32_MAX, &seconds))
		return "the time of adding is not a number of seconds";
	last_entry(reader)->added_at = seconds;
	return NULL;
}

static const char *take_packets(struct reader *reader)
{
	if (!decimal_parse(reader->words[1], UINT64_MAX, &last_entry(reader)->packets))
		return "the packets are not a number";
	return NULL;
}

static const char *take_comment(struct reader *reader)
{
	struct entries *added = &reader->list->contents.added;
	char *comment = reader->words[1], *out = comment;

	for (const char *in = comment; *in; in++, out++) {
		*out = *in;
		if (*in != '%')
			continue;
		if (!isxdigit((unsigned char)in[1]) || !isxdigit((unsigned char)in[2]))
			return "a % in the comment lacks its two hexadecimal digits";
		*out = (char)strtoul((char[]){ in[1], in[2], '\0' }, NULL, 16);
		if (!*out)
			return "the comment holds a zero byte";
		in += 2;
	}
	*out = '\0';
	return comment_check(comment)					 ?:
		       entries_comment(added, added->count - 1, comment) ? no_memory :
									   NULL;
}

enum place { ANYWHERE, IN_LIST, IN_ENTRY, IN_RULE, IN_RECORDED_LIST };

/* The commonest first. */
static const struct keyword {
	const char *name;
	unsigned int since_version;
	int min_words, max_words;
	enum place place;
	const char *(*take)(struct reader *reader);
} keywords[] = {
	{ "loaded", 1, 2, 2, IN_LIST, take_loaded },
	{ "added", 1, 2, 3, IN_LIST, take_added },
	{ "added-at", 2, 2, 2, IN_ENTRY, take_added_at },
	{ "packets", 2, 2, 2, IN_ENTRY, take_packets },
	{ "comment", 2, 2, 2, IN_ENTRY, take_comment },
	{ "list", 1, 3, 3, ANYWHERE, take_list },
	{ "mark", 1, 2, 2, IN_LIST, take_mark },
	{ "interface", 1, 2, 2, IN_LIST, take_interface },
	{ "age-ms", 1, 2, 2, IN_LIST, take_age },
	{ "saved", 1, 4, 4, ANYWHERE, take_saved },
	{ "fp-target-ppm", 1, 2, 2, ANYWHERE, take_target },
	{ "interface-pattern", 2, 2, 2, IN_LIST, take_pattern },
	{ "direction", 2, 2, 2, IN_LIST, take_direction },
	{ "replies", 2, 2, 2, IN_LIST, take_replies },
	{ "port", 2, 2, 2, IN_LIST, take_port },
	{ "log", 2, 2, 2, IN_LIST, take_log },
	{ "attach", 2, 3, 3, ANYWHERE, take_attachment },
	{ "matched", 3, 4, 4, IN_LIST, take_matched },
	{ "owner", 3, 3, 3, IN_LIST, take_owner },
	{ "for", 3, 2, 2, IN_LIST, take_protected },
	{ "widen4", 3, 2, 2, IN_LIST, take_widen },
	{ "widen6", 3, 2, 2, IN_LIST, take_widen },
	{ "autoban", 3, 3, 3, IN_LIST, take_rule },
	{ "autoban-over", 3, 2, 2, IN_RULE, take_rule_rate },
	{ "autoban-on", 3, 2, 2, IN_RULE, take_rule_port },
	{ "loaded-mapped", 3, 2, 2, IN_LIST, take_mapped },
	{ "same-loaded", 3, 1, 1, IN_RECORDED_LIST, take_same_loaded },
	{ "only-changes", 3, 1, 1, IN_RECORDED_LIST, take_only_changes },
	{ "deleted", 3, 2, 2, IN_RECORDED_LIST, take_deleted },
};

static const char *take_line(struct reader *reader)
{
	for (const struct keyword *key = keywords; key < keywords + ARRAY_SIZE(keywords); key++) {
		if (strcmp(reader->words[0], key->name) != 0 ||
		    reader->version < key->since_version)
			continue;
		if (reader->nr_words < key->min_words || reader->nr_words > key->max_words)
			return "the wrong number of values";
		if (key->place == IN_ENTRY && !(reader->list && reader->list->contents.added.count))
			return "this belongs after an 'added' line";
		if (key->place == IN_RECORDED_LIST && !reader->is_record)
			return "this belongs in a journal";
		if (key->place != ANYWHERE && !reader->list)
			return "this belongs after a 'list' line";
		if (key->place == IN_RULE && !bloomnf_policy_has_rule(&reader->list->info.policy))
			return "this belongs after an 'autoban' line";
		return key->take(reader);
	}
	return "an unknown keyword";
}

static const char *unfinished_line(const struct reader *reader, size_t len)
{
	if (feof(reader->in))
		return "the file is truncated";
	return len == LINE_SIZE ? "the line is too long" :
				  "a character that is not printable ASCII";
}

/* Splits it as it checks it: this loop sees every byte of the state. */
static const char *next_line(struct reader *reader)
{
	char *p = reader->line, *word;
	int count = 0;

	reader->line_number++;
	if (!fgets_unlocked(p, sizeof(reader->line), reader->in))
		return ferror(reader->in) ? strerror(errno) : "the file is truncated";
	for (char end = ' '; end == ' '; *p++ = '\0') {
		for (word = p; *p > ' ' && *p <= '~';)
			p++;
		end = *p;
		if (end != ' ' && end != '\n')
			return unfinished_line(reader, p - reader->line);
		if (p == word)
			return "an empty line or a stray blank";
		if (count == MAX_WORDS)
			return "too many values";
		reader->words[count++] = word;
	}
	reader->nr_words = count;
	return NULL;
}

static int read_version(struct reader *reader, struct error *error)
{
	const char *why = next_line(reader);
	uint64_t version;

	if (ferror(reader->in))
		return error_set(error, -EINVAL, "cannot read %s: %s", reader->name, why);
	if (why && feof(reader->in))
		return error_set(error, -EINVAL, "%s is empty or truncated; restore a whole copy",
				 reader->name);
	if (why || reader->nr_words < 2 || strcmp(reader->words[0], STATE_MAGIC) != 0 ||
	    !decimal_parse(reader->words[1], UINT32_MAX, &version) || !version ||
	    (version <= STATE_VERSION && reader->nr_words > 2))
		return error_set(
			error, -EINVAL,
			"%s was not written by 'bloomnfctl save'; for an address list, use 'load'",
			reader->name);
	if (version > STATE_VERSION)
		return error_set(
			error, -EINVAL,
			"%s has format version %s, newer than this tool's %d; upgrade bloomnfctl",
			reader->name, reader->words[1], STATE_VERSION);
	reader->version = version;
	return 0;
}

static const char *read_body(struct reader *reader)
{
	for (;;) {
		const char *why = next_line(reader);

		if (!why && reader->nr_words == 1 && !strcmp(reader->words[0], "end"))
			break;
		why = why ?: take_line(reader);
		if (why)
			return why;
	}
	if (getc(reader->in) != EOF)
		return "there is more after 'end'";
	if (!reader->state->saved.boot_id[0] || !reader->state->fp_target_ppm)
		return "the 'saved' or the 'fp-target-ppm' line is missing";
	return NULL;
}

static int read_all(struct reader *reader, struct error *error)
{
	struct state *state = reader->state;
	const char *name = reader->name, *why;

	*state = (struct state){ 0 };
	if (read_version(reader, error))
		return -EINVAL;
	why = read_body(reader);
	if (why == no_memory)
		return error_set(error, -ENOMEM, OUT_OF_MEMORY);
	if (why)
		return error_set(error, -EINVAL,
				 "%s:%lu: %s; mend the file, or restore another copy", name,
				 reader->line_number, why);

	for (size_t i = 0; i < state->nr_lists; i++) {
		struct saved_list *list = &state->lists[i];
		const struct bloomnf_policy *policy = &list->info.policy;

		if (bloomnf_policy_has_rule(policy) && !policy->rule.limit &&
		    !policy->rule.nr_ports)
			return error_set(
				error, -EINVAL,
				"%s: the rule of list %s has neither ports nor a limit; give it one",
				name, list->info.name);
		if (policy->action == BLOOMNF_ACTION_MARK && !policy->mark)
			return error_set(error, -EINVAL,
					 "%s: list %s has the action mark but no mark; give it one",
					 name, list->info.name);
		if (addrset_normalise(&list->contents.loaded))
			return error_set(error, -ENOMEM, OUT_OF_MEMORY);
	}
	return 0;
}

int state_read(FILE *in, const char *name, struct state *state, struct error *error)
{
	return read_all(&(struct reader){ .in = in, .name = name, .state = state }, error);
}

int state_read_record(FILE *in, const char *name, struct state *record, struct error *error)
{
	return read_all(&(struct reader){ .in = in,
					  .name = name,
					  .state = record,
					  .is_record = true },
			error);
}

bool state_read_moment(FILE *in, struct moment *saved)
{
	struct state state = { 0 };
	struct reader reader = { .in = in, .name = "", .state = &state };
	struct error ignored;
	bool sound = !read_version(&reader, &ignored);

	while (sound && !state.saved.boot_id[0])
		sound = !next_line(&reader) && !take_line(&reader);
	*saved = state.saved;
	state_free(&state);
	return sound;
}
