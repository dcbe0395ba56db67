// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/options.h"
#include "cli/program.h"

/* getopt_long() returns an option_id plus this, and 1 for a word that is no option. */
#define FIRST_CODE 256
#define WORD_CODE 1

static const struct {
	const char *name, *value, *help;
} specs[NR_OPTIONS] = {
	[OPT_LIST] = { "list", "L", "the list in question" },
	[OPT_TIMEOUT] = { "timeout", "T", "expire after T: 600, 10m, 1h30m, 4w; -1 is for ever" },
	[OPT_COMMENT] = { "comment", "TEXT", "why, in up to 255 bytes; 'query' shows it" },
	[OPT_ACTION] = { "action", "A", "what the list does: drop, allow, mark or count" },
	[OPT_MARK] = { "mark", "N", "the bits that the mark action sets, as 16 or 0x10" },
	[OPT_DIRECTION] = { "direction", "D", "match sources (in), destinations (out) or both" },
	[OPT_REPLIES] = { "replies", "R", "allow or drop the replies to what others began" },
	[OPT_PORT] = { "port", "SPEC", "only to tcp/22, udp/53,5060-5070 (repeatable); or 'any'" },
	[OPT_INTERFACE] = { "interface", "NAME",
			    "only on wan0, 'ppp*', '!lan0' (repeatable); or 'any'" },
	[OPT_LOG] = { "log", "yes|no", "send matches to netfilter's logger, at a limited rate" },
	[OPT_FORMAT] = { "format", "F", "read the files as F, whatever they look like" },
	[OPT_COLUMN] = { "column", "C", "a table's address column: a heading, N or N-M" },
	[OPT_SET] = { "set", "NAME", "a set to take from a firewall's dump (repeatable)" },
	[OPT_WHERE] = { "where", "C=V", "only the rows whose column C is V, or V,V (repeatable)" },
	[OPT_IGNORE_CONDITIONS] = { "ignore-conditions", NULL,
				    "also take sources that a rule denies only in part" },
	[OPT_STRICT] = { "strict", NULL, "refuse a file in which anything is skipped" },
	[OPT_SKIP_PRIVATE] = { "skip-private", NULL, "leave out all that is not public space" },
	[OPT_INVERT] = { "invert", NULL, "take every public address that is not in the files" },
	[OPT_DRY_RUN] = { "dry-run", NULL, "only show what would change, and any objection" },
	[OPT_FORCE] = { "force", NULL, "go ahead even if a guard objects" },
	[OPT_REVERT_AFTER] = { "revert-after", "T",
			       "undo this after T, unless 'confirm' runs first" },
	[OPT_MODE] = { "mode", "M", "xdp, ingress, or auto for the best there is" },
	[OPT_RENEW] = { "renew", NULL, "give an attached interface that has returned its XDP" },
	[OPT_ALL] = { "all", NULL, "every interface" },
	[OPT_FP_RATE] = { "fp-rate", "P", "a new false-positive target, as 0.01 or 1%" },
	[OPT_COUNT] = { "count", "N", "show N packets or addresses at most" },
	[OPT_DURATION] = { "duration", "T", "end after T: 30, 5m" },
	[OPT_VERBOSE] = { "verbose", NULL, "also print the Bloom filter's answer" },
	[OPT_JSON] = { "json", NULL, "print JSON" },
	[OPT_PROMETHEUS] = { "prometheus", NULL, "print Prometheus metrics, the lists' too" },
	[OPT_HELP] = { "help", NULL, "print this help" },
	[OPT_VERSION] = { "version", NULL, "print the version" },
};

const char *option_name(enum option_id id)
{
	return specs[id].name;
}

void options_print_help(unsigned int which)
{
	char usage[32];

	for (enum option_id id = 0; id < NR_OPTIONS; id++) {
		if (!(which & 1U << id))
			continue;
		snprintf(usage, sizeof(usage), "--%s %s", specs[id].name, specs[id].value ?: "");
		printf("  %-20s %s\n", usage, specs[id].help);
	}
	if (which & OPTION(FORMAT)) {
		printf("\nFormats:");
		for (size_t i = 0; read_format_name(i); i++)
			printf(" %s", read_format_name(i));
		printf("\n");
	}
}

static const char *take_interface(const char *name, struct bloomnf_policy_change *policy)
{
	bool had_any = policy->set_interfaces && !policy->to.nr_interfaces;
	bool any = !strcmp(name, "any");

	if (any ? policy->to.nr_interfaces > 0 : had_any)
		return "give either 'any' or names, not both";
	policy->set_interfaces = true;
	if (any)
		return NULL;
	/* The kernel allows these in a name, and an interface that has one goes by it. */
	if (!strpbrk(name, "!,*+") || if_nametoindex(name))
		return policy_add_interface(&policy->to, name);
	if (strpbrk(name, ",+") || strcspn(name, "*") + 1 < strlen(name))
		return "there is no such interface; repeat --interface for each name, and write a pattern as 'ppp*' or '!lan0'";
	return policy_add_pattern(&policy->to, name);
}

static const char *take_ports(const char *spec, struct bloomnf_policy_change *policy)
{
	bool had_any = policy->set_ports && !policy->to.nr_ports;
	bool any = !strcmp(spec, "any");

	if (any ? policy->to.nr_ports > 0 : had_any)
		return "give either 'any' or ports, not both";
	policy->set_ports = true;
	return any ? NULL : policy_add_ports(&policy->to, spec);
}

static const char *take_rate(const char *text, uint32_t *ppm)
{
	char *end;
	double value = strtod(text, &end);
	bool percent = *end == '%';

	if (end == text || end[percent])
		return "write a fraction or a percentage, as 0.01 or 1%";
	value = value * (percent ? 1e4 : 1e6) + 1e-6; /* or rounding could make 0.29 a ppm less */
	if (!(value >= 1 && value < BLOOMNF_MAX_FP_TARGET_PPM + 1))
		return "the target lies between 0.0001% and 50%";
	*ppm = (uint32_t)value;
	return NULL;
}

static bool append(const char **values, size_t room, const char *value)
{
	for (size_t i = 0; i < room; i++) {
		if (!values[i]) {
			values[i] = value;
			return true;
		}
	}
	return false;
}

static const char *take_delay(const char *text, uint64_t *ms)
{
	int64_t value;
	const char *why = duration_parse(text, &value);

	if (why)
		return why;
	if (value <= 0)
		return "write a time above 0, as 60 or 5m";
	*ms = value;
	return NULL;
}

/* Returns NULL, or what is wrong with @value. */
static const char *take_value(struct options *options, enum option_id id, const char *value)
{
	switch (id) {
	case OPT_LIST:
		if (options->list && strcmp(options->list, value) != 0)
			return "a command takes one list; give --list once";
		options->list = value;
		return list_name_check(value);
	case OPT_TIMEOUT:
		return timeout_parse(value, &options->timeout_ms);
	case OPT_COMMENT:
		options->comment = value;
		return comment_check(value);
	case OPT_ACTION:
		options->policy.set_action = true;
		return action_parse(value, &options->policy.to.action);
	case OPT_MARK:
		options->policy.set_mark = true;
		return mark_parse(value, &options->policy.to.mark);
	case OPT_DIRECTION:
		options->policy.set_direction = true;
		return direction_parse(value, &options->policy.to.direction);
	case OPT_REPLIES:
		options->policy.set_replies = true;
		return replies_parse(value, &options->policy.to.replies);
	case OPT_PORT:
		return take_ports(value, &options->policy);
	case OPT_INTERFACE:
		return take_interface(value, &options->policy);
	case OPT_LOG:
		options->policy.set_log = true;
		return log_parse(value, &options->policy.to.log);
	case OPT_FORMAT:
		options->read.format = value;
		return NULL;
	case OPT_COLUMN:
		options->read.column = value;
		return NULL;
	case OPT_SET:
		return append(options->read.set, MAX_SETS, value) ? NULL :
								    "there can be at most 16 sets";
	case OPT_WHERE:
		return append(options->read.where, MAX_CONDITIONS, value) ?
			       NULL :
			       "there can be at most 8 conditions";
	case OPT_REVERT_AFTER:
		return take_delay(value, &options->revert_ms);
	case OPT_MODE:
		return mode_parse(value, &options->mode);
	case OPT_FP_RATE:
		return take_rate(value, &options->fp_target_ppm);
	case OPT_COUNT:
		if (!decimal_parse(value, UINT64_MAX, &options->count) || !options->count)
			return "write a whole number from 1";
		return NULL;
	case OPT_DURATION:
		return timeout_parse(value, &options->duration_ms);
	default:
		return NULL;
	}
}

/* getopt_long() accepts these, but a new option could break the scripts that use one. */
static bool is_abbreviation(const char *word, const char *name)
{
	return word[1] == '-' && strcspn(word + 2, "=") < strlen(name);
}

static int take_option(struct options *options, int code, const char *word)
{
	const char *why;
	int id;

	if (code == ':')
		return fail("%s needs a value; see 'bloomnfctl --help'", word);
	if (code == '?' && optopt >= FIRST_CODE)
		return fail("--%s takes no value", specs[optopt - FIRST_CODE].name);
	if (code == '?')
		return fail("unknown option '%s'; see 'bloomnfctl --help'", word);

	id = code == 'h' ? OPT_HELP : code == 'V' ? OPT_VERSION : code - FIRST_CODE;
	if (is_abbreviation(word, specs[id].name))
		return fail("unknown option '%s'; write --%s in full", word, specs[id].name);
	options->given |= 1U << id;
	why = specs[id].value ? take_value(options, id, optarg) : NULL;
	return why ? fail("--%s '%s': %s", specs[id].name, optarg, why) : 0;
}

int options_parse(int argc, char **argv, struct options *options)
{
	struct option table[NR_OPTIONS + 1] = { 0 };

	for (int id = 0; id < NR_OPTIONS; id++)
		table[id] = (struct option){ specs[id].name, !!specs[id].value, NULL,
					     FIRST_CODE + id };
	/* The words move to the front of argv, over what has been read. */
	*options = (struct options){
		.timeout_ms = FOREVER,
		.duration_ms = FOREVER,
		.count = UINT64_MAX,
		.words = argv + 1,
	};
	while (optind < argc) {
		char *word = argv[optind];
		int code = getopt_long(argc, argv, "-:hV", table, NULL);

		if (code == -1)
			break;
		if (code == WORD_CODE)
			options->words[options->nr_words++] = word;
		else if (take_option(options, code, word))
			return -1;
	}
	while (optind < argc)
		options->words[options->nr_words++] = argv[optind++];
	options->read.strict = given(options, OPT_STRICT);
	options->read.ignore_conditions = given(options, OPT_IGNORE_CONDITIONS);
	return 0;
}

struct change change_to(const char *list, const struct options *options)
{
	return (struct change){
		.list = list,
		.policy = &options->policy,
		.revert_ms = options->revert_ms,
		.force = given(options, OPT_FORCE),
		.dry_run = given(options, OPT_DRY_RUN),
	};
}

const char *file_argument(const struct options *options, const char *standard)
{
	const char *path = options->nr_words ? options->words[0] : "-";

	return !strcmp(path, "-") || !strcmp(path, standard) ? NULL : path;
}
