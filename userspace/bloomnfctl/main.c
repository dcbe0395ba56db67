// SPDX-License-Identifier: GPL-2.0
/* bloomnfctl: the table of commands, their help, and the exit status. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/program.h"
#include "cli/service.h"

#define PACKET_OPTIONS (OPTION(DIRECTION) | OPTION(PORT) | OPTION(INTERFACE))
#define POLICY_OPTIONS \
	(OPTION(ACTION) | OPTION(MARK) | OPTION(REPLIES) | OPTION(LOG) | PACKET_OPTIONS)
#define CHANGE_OPTIONS (OPTION(DRY_RUN) | OPTION(JSON))
#define GUARDED_OPTIONS (CHANGE_OPTIONS | OPTION(FORCE))
#define REVERTIBLE_OPTIONS (GUARDED_OPTIONS | OPTION(REVERT_AFTER))
#define READ_OPTIONS                                                                      \
	(OPTION(FORMAT) | OPTION(COLUMN) | OPTION(SET) | OPTION(WHERE) | OPTION(STRICT) | \
	 OPTION(IGNORE_CONDITIONS) | OPTION(SKIP_PRIVATE) | OPTION(INVERT))

enum arguments {
	NO_ARGUMENTS,
	ADDRESSES,
	FILES,
	ONE_LIST,
	OPTIONAL_LIST,
	OPTIONAL_ADDRESS,
	OPTIONAL_FILE,
	OPTIONAL_INTERFACE
};

static const struct {
	const char *usage;
	int min, max;
} arguments[] = {
	[NO_ARGUMENTS] = { "", 0, 0 },	       [ADDRESSES] = { " ADDR...", 1, INT_MAX },
	[FILES] = { " FILE...", 1, INT_MAX },  [ONE_LIST] = { " LIST", 1, 1 },
	[OPTIONAL_FILE] = { " [FILE]", 0, 1 }, [OPTIONAL_INTERFACE] = { " [IFACE]", 0, 1 },
	[OPTIONAL_LIST] = { " [LIST]", 0, 1 }, [OPTIONAL_ADDRESS] = { " [ADDR]", 0, 1 },
};

static const struct command {
	const char *name;
	command_fn *run;
	enum arguments arguments;
	unsigned int options;
	bool without_module;
	const char *summary, *details;
} commands[] = {
	{
		.name = "add",
		.run = cmd_add,
		.arguments = ADDRESSES,
		.options = OPTION(LIST) | OPTION(TIMEOUT) | OPTION(COMMENT) | POLICY_OPTIONS |
			   REVERTIBLE_OPTIONS,
		.summary = "Block addresses, prefixes or ranges",
		.details = "The default list is 'manual'. An entry that is there keeps the later\n"
			   "expiry. '-' reads standard input.",
	},
	{
		.name = "del",
		.run = cmd_del,
		.arguments = ADDRESSES,
		.options = OPTION(LIST) | GUARDED_OPTIONS,
		.summary = "Remove added entries, and cut the addresses out of what was loaded",
		.details =
			"Without --list: on every list but allow lists. '-' reads standard input.",
	},
	{
		.name = "allow",
		.run = cmd_allow,
		.arguments = ADDRESSES,
		.options = OPTION(TIMEOUT) | OPTION(COMMENT) | PACKET_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Let addresses through, whatever list they are on",
		.details =
			"The same as 'add --list allow', so a policy option changes that whole list.\n"
			"Undo it with 'del --list allow'.",
	},
	{
		.name = "query",
		.run = cmd_query,
		.arguments = ADDRESSES,
		.options = PACKET_OPTIONS | OPTION(VERBOSE) | OPTION(JSON),
		.summary = "Say whether addresses are blocked, and why",
		.details =
			"Blocked means that some packet would be dropped; the options narrow that down.\n"
			"For a prefix or a range, says which lists overlap it, and by how much.\n"
			"Exits 0 if every one is blocked, else 1. '-' reads standard input.",
	},
	{
		.name = "load",
		.run = cmd_load,
		.arguments = FILES,
		.options = OPTION(LIST) | POLICY_OPTIONS | READ_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Replace what a list has loaded, in one step",
		.details = "The default list is the first file's name without extensions. '-' is\n"
			   "standard input. Entries that 'add' made stay.",
	},
	{
		.name = "parse",
		.run = cmd_parse,
		.arguments = FILES,
		.options = READ_OPTIONS | OPTION(JSON),
		.without_module = true,
		.summary = "Print what 'load' would load, as the fewest prefixes",
		.details = "Needs neither root nor the module. '-' is standard input.",
	},
	{
		.name = "lists",
		.run = cmd_lists,
		.options = OPTION(JSON),
		.summary = "Print each list's policy, size, age and counters",
	},
	{
		.name = "show",
		.run = cmd_show,
		.arguments = ONE_LIST,
		.options = OPTION(JSON),
		.summary = "Print a list's contents, in a form that 'load' reads",
	},
	{
		.name = "set",
		.run = cmd_set,
		.arguments = ONE_LIST,
		.options = POLICY_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Change a list's policy",
		.details = "What is not named stays. Makes the list if need be.",
	},
	{
		.name = "confirm",
		.run = cmd_confirm,
		.arguments = OPTIONAL_LIST,
		.options = CHANGE_OPTIONS,
		.summary = "Keep what was changed with --revert-after, in one list or in all",
		.details =
			"Fails if no change awaits that. Run it from a new session, to see that\n"
			"you can still log in.",
	},
	{
		.name = "flush",
		.run = cmd_flush,
		.arguments = ONE_LIST,
		.options = GUARDED_OPTIONS,
		.summary = "Empty a list, keeping its policy and counters",
	},
	{
		.name = "destroy",
		.run = cmd_destroy,
		.arguments = ONE_LIST,
		.options = GUARDED_OPTIONS,
		.summary = "Remove a list",
	},
	{
		.name = "attach",
		.run = cmd_attach,
		.arguments = OPTIONAL_INTERFACE,
		.options = OPTION(MODE) | OPTION(RENEW) | GUARDED_OPTIONS,
		.summary = "Drop on an interface before the stack, at XDP if possible",
		.details = "That covers bridged, tagged and offloaded traffic too. Without an\n"
			   "interface, prints those that are attached.",
	},
	{
		.name = "detach",
		.run = cmd_detach,
		.arguments = OPTIONAL_INTERFACE,
		.options = OPTION(ALL) | CHANGE_OPTIONS,
		.summary = "Undo 'attach'",
	},
	{
		.name = "stats",
		.run = cmd_stats,
		.options = OPTION(JSON) | OPTION(PROMETHEUS),
		.summary = "Print the statistics (the default command)",
	},
	{
		.name = "zero",
		.run = cmd_zero,
		.arguments = OPTIONAL_LIST,
		.options = CHANGE_OPTIONS,
		.summary = "Reset the counters and 'top', of one list or of all",
	},
	{
		.name = "rebuild",
		.run = cmd_rebuild,
		.options = OPTION(FP_RATE) | CHANGE_OPTIONS,
		.summary = "Build a new filter with a new salt",
	},
	{
		.name = "save",
		.run = cmd_save,
		.arguments = OPTIONAL_FILE,
		.summary = "Write all lists, policies, expiry times and attachments",
		.details = "To standard output by default. A file is replaced whole or not at all.",
	},
	{
		.name = "restore",
		.run = cmd_restore,
		.arguments = OPTIONAL_FILE,
		.options = CHANGE_OPTIONS,
		.summary = "Replace all lists with saved ones, in one step",
		.details = "From standard input by default. No guard looks at it.",
	},
	{
		.name = "top",
		.run = cmd_top,
		.options = OPTION(LIST) | OPTION(COUNT) | OPTION(DURATION) | OPTION(JSON),
		.summary = "Print the addresses that were matched most",
		.details =
			"Since the last 'zero'. A count is right to within its ERROR. On a terminal\n"
			"this refreshes every second, until Ctrl-C or --duration.",
	},
	{
		.name = "watch",
		.run = cmd_watch,
		.arguments = OPTIONAL_ADDRESS,
		.options = OPTION(LIST) | OPTION(COUNT) | OPTION(DURATION) | OPTION(JSON),
		.summary = "Print a live sample of dropped packets",
		.details =
			"Shows up to 16 a second, and sums up the rest by destination. With ADDR, only\n"
			"those from or to it; with --list, all that the list matches, dropped or not.",
	},
};

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	notice("unknown command '%s'; see 'bloomnfctl --help'", name);
	return NULL;
}

static void print_overview(void)
{
	char usage[32];

	printf("Usage: bloomnfctl [COMMAND] [OPTION]... [ARGUMENT]...\n\n"
	       "Block lists of addresses, IPv4 and IPv6.\n\nCommands:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		snprintf(usage, sizeof(usage), "%s%s", commands[i].name,
			 arguments[commands[i].arguments].usage);
		printf("  %-15s %s\n", usage, commands[i].summary);
	}
	printf("\nOptions:\n");
	options_print_help(OPTION(HELP) | OPTION(VERSION));
	printf("\n'bloomnfctl COMMAND --help' lists a command's options; see also bloomnfctl(8).\n"
	       "Exit status: 0 done, 1 a \"no\" from query, 2 an error.\n");
}

static int print_help(const char *name)
{
	const struct command *command;

	if (!name) {
		print_overview();
		return 0;
	}
	command = find_command(name);
	if (!command)
		return -1;
	printf("Usage: bloomnfctl %s [OPTION]...%s\n\n%s.\n", command->name,
	       arguments[command->arguments].usage, command->summary);
	if (command->details)
		printf("%s\n", command->details);
	printf("\nOptions:\n");
	options_print_help(command->options | OPTION(HELP));
	return 0;
}

static int check_usage(const struct command *command, const struct options *options)
{
	unsigned int foreign = options->given & ~command->options;
	int max = arguments[command->arguments].max;
	const char *name = command->name, *why;

	if (foreign)
		return fail("%s takes no --%s; see 'bloomnfctl %s --help'", name,
			    option_name(__builtin_ctz(foreign)), name);
	if (options->nr_words < arguments[command->arguments].min)
		return fail("%s needs%s; see 'bloomnfctl %s --help'", name,
			    arguments[command->arguments].usage, name);
	if (options->nr_words > max)
		return fail("unexpected argument '%s'; see 'bloomnfctl %s --help'",
			    options->words[max], name);
	if (command->arguments != ONE_LIST && command->arguments != OPTIONAL_LIST)
		return 0;
	why = options->nr_words ? list_name_check(options->words[0]) : NULL;
	return why ? fail("'%s': %s", options->words[0], why) : 0;
}

/* Returns NULL if there is none. */
static const char *shift_word(struct options *options)
{
	if (!options->nr_words)
		return NULL;
	options->nr_words--;
	return *options->words++;
}

static int run_with_module(const struct command *command, const struct options *options)
{
	bool changes = command->options & OPTION(DRY_RUN) && !given(options, OPT_DRY_RUN);
	int hold = service_hold(), result;
	struct client *client;

	/* What only reads may run for long, and loses nothing in a restart. */
	if (!changes)
		service_release(hold);
	client = client_open(&library_error);
	if (!client)
		return -1;
	if (is_run_by_service() && module_is_frozen())
		client_pass_freeze(client);
	result = command->run(client, options);
	client_close(client);
	if (changes && !result)
		service_warn_if_unsaved();
	return result;
}

static int run(struct options *options)
{
	const char *name = shift_word(options);
	const struct command *command;

	if (given(options, OPT_VERSION)) {
		printf("bloomnfctl " VERSION "\n");
		return 0;
	}
	if (name && !strcmp(name, "help"))
		return print_help(shift_word(options));
	if (given(options, OPT_HELP))
		return print_help(name);

	command = find_command(name ?: "stats");
	if (!command || check_usage(command, options))
		return -1;
	prints_json = given(options, OPT_JSON);
	return command->without_module ? command->run(NULL, options) :
					 run_with_module(command, options);
}

int main(int argc, char **argv)
{
	struct options options;

	return exit_status(options_parse(argc, argv, &options) ?: run(&options));
}
