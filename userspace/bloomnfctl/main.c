// SPDX-License-Identifier: GPL-2.0
/* bloomnfctl: the table of commands, with their help. */
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/program.h"
#include "cli/service.h"

#define PACKET_OPTIONS (OPTION(DIRECTION) | OPTION(PORT) | OPTION(INTERFACE) | OPTION(FOR))
#define POLICY_OPTIONS                                                                    \
	(OPTION(ACTION) | OPTION(MARK) | OPTION(REPLIES) | OPTION(LOG) | OPTION(WIDEN4) | \
	 OPTION(WIDEN6) | PACKET_OPTIONS)
#define CHANGE_OPTIONS (OPTION(DRY_RUN) | OPTION(JSON))
#define GUARDED_OPTIONS (CHANGE_OPTIONS | OPTION(FORCE))
#define REVERTIBLE_OPTIONS (GUARDED_OPTIONS | OPTION(REVERT_AFTER))
#define PAST_OPTIONS (OPTION(SINCE) | OPTION(UNTIL) | OPTION(HISTORY) | OPTION(JSON))
#define READ_OPTIONS                                                                      \
	(OPTION(FORMAT) | OPTION(COLUMN) | OPTION(SET) | OPTION(WHERE) | OPTION(STRICT) | \
	 OPTION(IGNORE_CONDITIONS) | OPTION(SKIP_PRIVATE) | OPTION(INVERT))

static const struct command commands[] = {
	{
		.name = "status",
		.run = cmd_status,
		.options = OPTION(VERBOSE) | OPTION(JSON) | OPTION(PROMETHEUS),
		.summary = "Say what is in force, and what needs attention",
		.details =
			"Each problem comes with the command that cures it. Exits 1 if there is\n"
			"one, except with --prometheus.",
	},
	{
		.name = "add",
		.run = cmd_add,
		SEVERAL("ADDR"),
		.options = OPTION(LIST) | OPTION(TIMEOUT) | OPTION(COMMENT) | POLICY_OPTIONS |
			   REVERTIBLE_OPTIONS,
		.summary = "Block addresses, prefixes or ranges",
		.details = "The default list is 'manual'. An entry that is there keeps the later\n"
			   "expiry. '-' reads standard input.",
	},
	{
		.name = "del",
		.run = cmd_del,
		SEVERAL("ADDR"),
		.options = OPTION(LIST) | GUARDED_OPTIONS,
		.summary = "Remove added entries, and cut the addresses out of what was loaded",
		.details =
			"Without --list: on every list but allow lists. '-' reads standard input.",
	},
	{
		.name = "allow",
		.run = cmd_allow,
		SEVERAL("ADDR"),
		.options = OPTION(TIMEOUT) | OPTION(COMMENT) | PACKET_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Let addresses through, whatever list they are on",
		.details =
			"The same as 'add --list allow', so a policy option changes that whole list.\n"
			"Undo it with 'del --list allow'.",
	},
	{
		.name = "query",
		.run = cmd_query,
		SEVERAL("ADDR"),
		.options = PACKET_OPTIONS | OPTION(AT) | OPTION(HISTORY) | OPTION(VERBOSE) |
			   OPTION(JSON),
		.summary = "Say whether addresses are blocked, and why",
		.details =
			"Blocked means that some packet would be dropped; the options narrow that down.\n"
			"For a prefix or a range, says which lists overlap it, and by how much.\n"
			"Exits 0 if every one is blocked, else 1. '-' reads standard input.\n"
			"With --at, exits 2 if that time was not recorded.",
	},
	{
		.name = "history",
		.run = cmd_history,
		ONE("ADDR"),
		.options = PAST_OPTIONS,
		.summary = "Say when an address was on which list, and who put it there",
		.details = "Also says which times were not recorded.",
	},
	{
		.name = "report",
		.run = cmd_report,
		.options = PAST_OPTIONS | OPTION(HTML),
		.summary = "Sum up drops, sources, ports, bans, feeds and problems",
		.details = "Of the last 24 hours by default.",
	},
	{
		.name = "load",
		.run = cmd_load,
		SEVERAL("FILE"),
		.options = OPTION(LIST) | POLICY_OPTIONS | READ_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Replace what a list has loaded, in one step",
		.details = "The default list is the first file's name without extensions. '-' is\n"
			   "standard input. Entries that 'add' made stay.",
	},
	{
		.name = "parse",
		.run = cmd_parse,
		SEVERAL("FILE"),
		.options = READ_OPTIONS | OPTION(JSON),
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
		ONE("LIST"),
		.options = OPTION(JSON),
		.summary = "Print a list's contents, in a form that 'load' reads",
	},
	{
		.name = "set",
		.run = cmd_set,
		ONE("LIST"),
		.options = POLICY_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Change a list's policy",
		.details = "What is not named stays. Makes the list if need be.",
	},
	{
		.name = "autoban",
		.run = cmd_autoban,
		ONE("LIST"),
		.options = RULE_OPTIONS | OPTION(OFF) | POLICY_OPTIONS | REVERTIBLE_OPTIONS,
		.summary = "Have the module ban floods and scanners by itself",
		.details =
			"Needs --timeout, and --on, --over or both. They replace the list's rule.\n"
			"TCP counts SYNs, and UDP what a stranger sends until it gets an answer.\n"
			"The list's policy says what a ban covers; '--action count' is a trial.",
	},
	{
		.name = "confirm",
		.run = cmd_confirm,
		OPTIONAL("LIST"),
		.options = GUARDED_OPTIONS,
		.summary = "Keep what was changed with --revert-after, in one list or in all",
		.details =
			"Fails if no change awaits that. Run it from a new session, to see that\n"
			"you can still log in.",
	},
	{
		.name = "flush",
		.run = cmd_flush,
		ONE("LIST"),
		.options = GUARDED_OPTIONS,
		.summary = "Empty a list, keeping its policy and counters",
	},
	{
		.name = "destroy",
		.run = cmd_destroy,
		ONE("LIST"),
		.options = GUARDED_OPTIONS,
		.summary = "Remove a list",
	},
	{
		.name = "attach",
		.run = cmd_attach,
		OPTIONAL("IFACE"),
		.options = OPTION(MODE) | OPTION(RENEW) | GUARDED_OPTIONS,
		.summary = "Drop on an interface before the stack, at XDP if possible",
		.details = "That covers bridged, tagged and offloaded traffic too. Without an\n"
			   "interface, prints those that are attached.",
	},
	{
		.name = "detach",
		.run = cmd_detach,
		OPTIONAL("IFACE"),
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
		OPTIONAL("LIST"),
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
		OPTIONAL("FILE"),
		.summary = "Write all lists, policies, expiry times and attachments",
		.details = "To standard output by default. A file is replaced whole or not at all.",
	},
	{
		.name = "restore",
		.run = cmd_restore,
		OPTIONAL("FILE"),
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
		OPTIONAL("ADDR"),
		.options = OPTION(LIST) | OPTION(COUNT) | OPTION(DURATION) | OPTION(JSON),
		.summary = "Print a live sample of dropped packets",
		.details =
			"Shows up to 16 a second, and sums up the rest by destination. With ADDR, only\n"
			"those from or to it; with --list, all that the list matches, dropped or not.",
	},
};

static void print_formats(const struct command *command)
{
	if (!(command->options & OPTION(FORMAT)))
		return;
	printf("\nFormats:");
	for (size_t i = 0; read_format_name(i); i++)
		printf(" %s", read_format_name(i));
	printf("\n");
}

static const struct syntax syntax = {
	.name = "bloomnfctl",
	.about = "Block lists of addresses, IPv4 and IPv6.",
	.epilogue =
		"'bloomnfctl COMMAND --help' lists a command's options; see also bloomnfctl(8).\n"
		"Exit status: 0 done, 1 a \"no\" from query or status, 2 an error.",
	.commands = commands,
	.nr_commands = ARRAY_SIZE(commands),
	.default_command = "stats",
	.options = option_specs,
	.nr_options = NR_OPTIONS,
	.take = take_value,
	.end_help = print_formats,
};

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
	result = ((command_fn *)command->run)(client, options);
	client_close(client);
	if (changes && !result)
		service_warn_if_unsaved();
	return result;
}

static bool needs_module(const struct command *command, const struct options *options)
{
	return command->run != cmd_parse && command->run != cmd_status &&
	       command->run != cmd_history && command->run != cmd_report && !given(options, OPT_AT);
}

static int run(const struct command *command, const struct options *options)
{
	bool names_list = options->nr_words && strstr(command->usage, "LIST");
	const char *why = names_list ? list_name_check(options->words[0]) : NULL;

	if (why)
		return fail("'%s': %s", options->words[0], why);
	prints_json = given(options, OPT_JSON);
	if (prints_json && given(options, OPT_PROMETHEUS))
		return fail("give either --json or --prometheus, not both");
	if (command->run == cmd_query && options->history && !given(options, OPT_AT))
		return fail("a history tells of the past; give --at too");
	if (!needs_module(command, options))
		return ((command_fn *)command->run)(NULL, options);
	return run_with_module(command, options);
}

int main(int argc, char **argv)
{
	struct options options = { .timeout_ms = FOREVER,
				   .duration_ms = FOREVER,
				   .count = UINT64_MAX };
	struct command_line line = read_command_line(&syntax, argc, argv, &options);

	options.given = line.given;
	options.words = line.words;
	options.nr_words = line.nr_words;
	return exit_status(run(line.command, &options));
}
