/* SPDX-License-Identifier: GPL-2.0 */
/* The options of bloomnfctl, and their values. */
#ifndef BLOOMNF_OPTIONS_H
#define BLOOMNF_OPTIONS_H

#include "change/change.h"
#include "cli/command_line.h"
#include "import/import.h"

/* In the order of --help. */
enum option_id {
	OPT_LIST,
	OPT_ON,
	OPT_OVER,
	OPT_TIMEOUT,
	OPT_MAX,
	OPT_OFF,
	OPT_COMMENT,
	OPT_ACTION,
	OPT_MARK,
	OPT_DIRECTION,
	OPT_REPLIES,
	OPT_PORT,
	OPT_INTERFACE,
	OPT_FOR,
	OPT_WIDEN4,
	OPT_WIDEN6,
	OPT_LOG,
	OPT_FORMAT,
	OPT_COLUMN,
	OPT_SET,
	OPT_WHERE,
	OPT_IGNORE_CONDITIONS,
	OPT_STRICT,
	OPT_SKIP_PRIVATE,
	OPT_INVERT,
	OPT_DRY_RUN,
	OPT_FORCE,
	OPT_REVERT_AFTER,
	OPT_MODE,
	OPT_RENEW,
	OPT_ALL,
	OPT_FP_RATE,
	OPT_COUNT,
	OPT_DURATION,
	OPT_AT,
	OPT_SINCE,
	OPT_UNTIL,
	OPT_HISTORY,
	OPT_HTML,
	OPT_VERBOSE,
	OPT_JSON,
	OPT_PROMETHEUS,
	NR_OPTIONS
};

#define RULE_OPTIONS (OPTION(ON) | OPTION(OVER) | OPTION(TIMEOUT) | OPTION(MAX))

struct options {
	uint64_t given; /* OPTION() bits; all there is to an option without a value */
	const char *list;
	uint64_t timeout_ms;
	const char *comment;
	uint64_t revert_ms; /* or 0 */
	struct bloomnf_policy_change policy;
	struct read_options read;
	enum bloomnf_mode mode;
	uint32_t fp_target_ppm;
	uint64_t count;
	uint64_t duration_ms;
	int64_t at, since, until; /* milliseconds since 1970 */
	const char *history, *html;
	char **words; /* what is no option, in a part of argv */
	int nr_words;
};

static inline bool given(const struct options *options, enum option_id id)
{
	return options->given & 1ULL << id;
}

/* For a struct syntax. @arg is the struct options. */
extern const struct option_spec option_specs[NR_OPTIONS];
const char *take_value(void *arg, int id, const char *value);

/* A change to @list with the policy and the manner that the options give. */
struct change change_to(const char *list, const struct options *options);
/* The first word, or NULL if it stands for the @standard stream. */
const char *file_argument(const struct options *options, const char *standard);

#endif
