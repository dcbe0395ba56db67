// SPDX-License-Identifier: GPL-2.0
/* bloomnf-feeds keeps lists up to date from URLs, files and names. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/program.h"
#include "feeds/cmd/commands.h"
#include "feeds/job.h"
#include "feeds/keys.h"
#include "feeds/upgrade.h"

#define SEE_HELP "see 'bloomnf-feeds --help'"

static const char usage[] =
	"Usage: bloomnf-feeds [COMMAND] [--json]\n"
	"\n"
	"  status [--prometheus]       Show every feed, enabled or not\n"
	"  list                        Show the catalogue, with each feed's terms\n"
	"  list --probe [NAME...]      Try the catalogue's URLs, and load nothing\n"
	"  enable NAME... [SETTING...] Enable feeds, and load them now\n"
	"  disable NAME...             Stop refreshing feeds; their lists stay\n"
	"  refresh [--due] [NAME...]   Refresh feeds now, or those that are due\n"
	"  sync [--check]              Make the kernel agree with the feed files\n"
	"  why ADDRESS                 Show the lines that list an address\n"
	"\n"
	"A NAME may be country:cn,ru or only-country:de,at or asn:64500.\n"
	"A SETTING is --action, --mark, --direction, --replies, --log, --port or\n"
	"--interface, as for bloomnfctl, or --interval or --list.\n"
	"A feed is a file " FEEDS_DIR "/NAME.feed; see bloomnf-feeds(8).\n";

/* An option with a value sets the key of that name in the feed's file. */
static const struct spec {
	const char *name;
	const char *command; /* the only one that takes it, if any */
	enum { FLAG, VALUE, VALUES } kind;
} specs[] = {
	{ "help", NULL, FLAG },		  { "version", NULL, FLAG },
	{ "json", NULL, FLAG },		  { "due", "refresh", FLAG },
	{ "check", "sync", FLAG },	  { "probe", "list", FLAG },
	{ "prometheus", "status", FLAG }, { "action", "enable", VALUE },
	{ "mark", "enable", VALUE },	  { "direction", "enable", VALUE },
	{ "replies", "enable", VALUE },	  { "log", "enable", VALUE },
	{ "port", "enable", VALUES },	  { "interface", "enable", VALUES },
	{ "interval", "enable", VALUE },  { "list", "enable", VALUE },
};

static const struct command {
	const char *name;
	command_fn *run;
	const char *needs; /* if it needs a word */
	size_t max_words;
} commands[] = {
	{ "status", cmd_status, NULL, 0 },
	{ "list", cmd_list, NULL, 0 },
	{ "enable", cmd_enable, "a name; see 'bloomnf-feeds list'", SIZE_MAX },
	{ "disable", cmd_disable, "a name; see 'bloomnf-feeds status'", SIZE_MAX },
	{ "refresh", cmd_refresh, NULL, SIZE_MAX },
	{ "sync", cmd_sync, NULL, 0 },
	{ "why", cmd_why, "an address", 1 },
}, probe = { "list", cmd_probe, NULL, SIZE_MAX };

struct arguments {
	const char *command;
	struct strings values[ARRAY_SIZE(specs)]; /* a flag's are empty strings */
};

static bool given(const struct arguments *arguments, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(specs); i++)
		if (!strcmp(specs[i].name, name))
			return arguments->values[i].count;
	return false;
}

static int parse(int argc, char **argv, struct arguments *arguments, struct strings *words)
{
	struct option table[ARRAY_SIZE(specs) + 1] = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(specs); i++)
		table[i] = (struct option){ specs[i].name, specs[i].kind != FLAG, NULL, 0 };
	while (optind < argc) {
		const char *word = argv[optind];
		int index = 0, code = getopt_long(argc, argv, "-:h", table, &index);

		if (code == ':')
			return fail("%s needs a value; " SEE_HELP, word);
		if (code == 1 && arguments->command)
			strings_add(words, "%s", word);
		else if (code == 1)
			arguments->command = word;
		/* No abbreviations: a new option could break the scripts that use one. */
		else if (code == 'h' ||
			 (!code && strcspn(word + 2, "=") == strlen(specs[index].name)))
			strings_add(&arguments->values[index], "%s", optarg ?: "");
		else
			return fail("unknown option '%.*s'; " SEE_HELP, (int)strcspn(word, "="),
				    word);
	}
	return 0;
}

static int take_option(const struct spec *spec, const struct strings *values, const char *command,
		       struct request *request)
{
	const char *why;
	char *value;

	if (spec->command && strcmp(spec->command, command) != 0)
		return fail("only %s takes --%s", spec->command, spec->name);
	if (spec->kind == FLAG)
		return 0;
	if (spec->kind == VALUE && values->count > 1)
		return fail("--%s is given twice", spec->name);
	value = strings_join(values, " ", "");
	why = check_setting(spec->name, value);
	strings_add(&request->settings, "%s = %s", spec->name, value);
	free(value);
	return why ? fail("--%s %s", spec->name, why) : 0;
}

static const struct command *find_command(const char *name, const struct request *request)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return request->probe && !strcmp(name, probe.name) ? &probe : &commands[i];
	return NULL;
}

static int check_usage(const struct command *command, const struct arguments *arguments,
		       struct request *request)
{
	for (size_t i = 0; i < ARRAY_SIZE(specs); i++)
		if (arguments->values[i].count &&
		    take_option(&specs[i], &arguments->values[i], command->name, request))
			return -1;
	if (request->json && request->prometheus)
		return fail("give either --json or --prometheus, not both");
	if (command->needs && !request->words.count)
		return fail("%s needs %s", command->name, command->needs);
	if (request->words.count > command->max_words)
		return fail("%s takes %s", command->name,
			    command->max_words ? "one argument" : "no arguments");
	return 0;
}

static int prepare_state(const struct command *command)
{
	int err;

	if (geteuid())
		return fail("this needs root; try sudo");
	umask(077);
	err = locks_open();
	if (!err)
		upgrade_state();
	else if (command->run != cmd_status && command->run != cmd_why)
		return fail("cannot write to " STATE_DIR ": %s", strerror(-err));
	return 0;
}

static int run(const struct arguments *arguments, struct request *request)
{
	const char *name = arguments->command ?: "status";
	const struct command *command;

	if (given(arguments, "help"))
		return fputs(usage, stdout) < 0 ? -1 : 0;
	if (given(arguments, "version"))
		return puts("bloomnf-feeds " VERSION) < 0 ? -1 : 0;
	request->due = given(arguments, "due");
	request->check = given(arguments, "check");
	request->probe = given(arguments, "probe");
	request->json = given(arguments, "json");
	request->prometheus = given(arguments, "prometheus");
	prints_json = request->json;

	command = find_command(name, request);
	if (!command)
		return fail("unknown command '%s'; " SEE_HELP, name);
	if (check_usage(command, arguments, request) ||
	    (command->run != cmd_list && prepare_state(command)))
		return -1;
	return command->run(request);
}

int main(int argc, char **argv)
{
	static struct arguments arguments;
	static struct request request;

	/* Feeds print side by side, and their processes are waited for. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	signal(SIGCHLD, SIG_DFL);
	return exit_status(parse(argc, argv, &arguments, &request.words) ?:
									   run(&arguments, &request));
}
