// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command_line.h"
#include "cli/program.h"

/* getopt_long() returns an option's id plus this, and 1 for a word that is no option. */
#define FIRST_CODE 256
#define WORD_CODE 1

enum { OPT_HELP = MAX_OPTIONS, OPT_VERSION };

/* Returns NULL if the program has no such option. */
static const struct option_spec *find_option(const struct syntax *syntax, int id)
{
	static const struct option_spec common[] = { { "help", NULL, "print this help" },
						     { "version", NULL, "print the version" } };

	if (id >= MAX_OPTIONS)
		return &common[id - MAX_OPTIONS];
	return id < syntax->nr_options ? &syntax->options[id] : NULL;
}

static const struct command *find_command(const struct syntax *syntax, const char *name)
{
	for (size_t i = 0; name && i < syntax->nr_commands; i++)
		if (!strcmp(syntax->commands[i].name, name))
			return &syntax->commands[i];
	if (name)
		notice("unknown command '%s'; see '%s --help'", name, syntax->name);
	else
		notice("a command is needed; see '%s --help'", syntax->name);
	return NULL;
}

static void print_options(const struct syntax *syntax, uint64_t which)
{
	char usage[32];

	printf("\nOptions:\n");
	for (; which; which &= which - 1) {
		const struct option_spec *spec = find_option(syntax, __builtin_ctzll(which));

		snprintf(usage, sizeof(usage), "--%s %s", spec->name, spec->value ?: "");
		printf("  %-20s %s\n", usage, spec->help);
	}
}

static int print_overview(const struct syntax *syntax)
{
	char usage[32];

	printf("Usage: %s%s\n\n%s\n", syntax->name,
	       syntax->nr_commands ? " [COMMAND] [OPTION]... [ARGUMENT]..." : "", syntax->about);
	for (size_t i = 0; i < syntax->nr_commands; i++) {
		const struct command *command = &syntax->commands[i];

		snprintf(usage, sizeof(usage), "%s%s", command->name, command->usage ?: "");
		printf("%s  %-17s %s\n", i ? "" : "\nCommands:\n", usage, command->summary);
	}
	print_options(syntax, OPTION(HELP) | OPTION(VERSION));
	if (syntax->epilogue)
		printf("\n%s\n", syntax->epilogue);
	return 0;
}

static int print_help(const struct syntax *syntax, const char *name)
{
	const struct command *command = name ? find_command(syntax, name) : NULL;

	if (!command)
		return name ? -1 : print_overview(syntax);
	printf("Usage: %s %s [OPTION]...%s\n\n%s.\n", syntax->name, name, command->usage ?: "",
	       command->summary);
	if (command->details)
		printf("%s\n", command->details);
	print_options(syntax, command->options | OPTION(HELP));
	if (syntax->end_help)
		syntax->end_help(command);
	return 0;
}

static int take_option(const struct syntax *syntax, int code, const char *word,
		       struct command_line *line, void *arg)
{
	int id = code == 'h' ? OPT_HELP : code == 'V' ? OPT_VERSION : code - FIRST_CODE;
	int len = (int)strcspn(word, "=");
	const struct option_spec *spec;
	const char *why;

	if (code == ':')
		return fail("%s needs a value; see '%s --help'", word, syntax->name);
	if (code == '?' && optopt >= FIRST_CODE)
		return fail("%.*s takes no value", len, word);
	/* Its value could be a secret. */
	if (code == '?')
		return fail("unknown option '%.*s'; see '%s --help'", len, word, syntax->name);

	spec = find_option(syntax, id);
	/* getopt_long() accepts these, but a new option could break the scripts that use one. */
	if (word[1] == '-' && (size_t)len - 2 < strlen(spec->name))
		return fail("unknown option '%.*s'; write --%s in full", len, word, spec->name);
	line->given |= 1ULL << id;
	why = spec->value ? syntax->take(arg, id, optarg) : NULL;
	return why ? fail("--%s '%s': %s", spec->name, optarg, why) : 0;
}

/* The words move to the front of argv, over what has been read. */
static int take_arguments(const struct syntax *syntax, int argc, char **argv,
			  struct command_line *line, void *arg)
{
	struct option table[OPT_VERSION + 2] = { 0 }, *next = table;

	for (int id = 0; id <= OPT_VERSION; id++) {
		const struct option_spec *spec = find_option(syntax, id);

		if (spec)
			*next++ = (struct option){ spec->name, !!spec->value, NULL,
						   FIRST_CODE + id };
	}
	while (optind < argc) {
		char *word = argv[optind];
		int code = getopt_long(argc, argv, "-:hV", table, NULL);

		if (code == -1)
			break;
		if (code == WORD_CODE)
			line->words[line->nr_words++] = word;
		else if (take_option(syntax, code, word, line, arg))
			return -1;
	}
	while (optind < argc)
		line->words[line->nr_words++] = argv[optind++];
	return 0;
}

static int check_usage(const struct syntax *syntax, const struct command_line *line)
{
	const struct command *command = line->command;
	uint64_t foreign = line->given & ~command->options;
	const char *name = command->name;

	if (foreign)
		return fail("%s takes no --%s; see '%s %s --help'", name,
			    find_option(syntax, __builtin_ctzll(foreign))->name, syntax->name,
			    name);
	if (line->nr_words < command->min_words)
		return fail("%s needs%s; see '%s %s --help'", name, command->usage, syntax->name,
			    name);
	if (line->nr_words > command->max_words)
		return fail("unexpected argument '%s'; see '%s %s --help'",
			    line->words[command->max_words], syntax->name, name);
	return 0;
}

/* Returns NULL if there is none. */
static const char *shift_word(struct command_line *line)
{
	if (!line->nr_words)
		return NULL;
	line->nr_words--;
	return *line->words++;
}

struct command_line read_command_line(const struct syntax *syntax, int argc, char **argv, void *arg)
{
	struct command_line line = { .words = argv + 1 };
	const char *name;

	if (take_arguments(syntax, argc, argv, &line, arg))
		exit(STATUS_ERROR);
	name = syntax->nr_commands ? shift_word(&line) : NULL;
	if (line.given & OPTION(VERSION)) {
		printf("%s " VERSION "\n", syntax->name);
		exit(exit_status(0));
	}
	if (name && !strcmp(name, "help"))
		exit(exit_status(print_help(syntax, shift_word(&line))));
	if (line.given & OPTION(HELP))
		exit(exit_status(print_help(syntax, name)));
	if (!syntax->nr_commands)
		return line;

	line.command = find_command(syntax, name ?: syntax->default_command);
	if (!line.command || check_usage(syntax, &line))
		exit(STATUS_ERROR);
	return line;
}
