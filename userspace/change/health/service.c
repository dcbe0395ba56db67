// SPDX-License-Identifier: GPL-2.0
/* Whether the lists will outlast a reboot, and the feeds be refreshed. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "change/health/ask.h"
#include "change/health/checks.h"
#include "cli/service.h"

#define SERVICE "bloomnf.service"
#define RECORDER "bloomnf-recorder.service"
#define HISTORY "bloomnf-history.service"
#define TIMER "bloomnf-feeds.timer"

struct unit {
	const char *name;
	enum subject subject;
	const char *loss; /* while it does not run */
};

static const struct unit service = { SERVICE, SUBJECT_SERVICE, "the saved lists are not in force" };
static const struct unit recorder = { RECORDER, SUBJECT_STATE, "a crash would lose changes" };
static const struct unit history_unit = { HISTORY, SUBJECT_HISTORY, "no history is recorded" };
static const struct unit timer = { TIMER, SUBJECT_SERVICE, "no feed is refreshed" };

/* @properties has a line for each. */
static bool has(const char *properties, const char *line)
{
	size_t len = strlen(line);

	for (const char *at = properties; (at = strstr(at, line)); at++)
		if ((at == properties || at[-1] == '\n') && at[len] == '\n')
			return true;
	return false;
}

/* A unit with a job is about to start, as the recorder is just after the service. */
static bool is_running(const char *properties)
{
	return has(properties, "ActiveState=active") || !has(properties, "Job=");
}

static struct problem *add_unit_problem(struct health *health, const struct unit *unit,
					const char *state)
{
	return add_problem(health, unit->subject, unit->name, "%s %s, so %s", unit->name, state,
			   unit->loss);
}

/* Returns whether the unit runs. */
static bool judge_unit(struct health *health, const struct unit *unit, const char *properties)
{
	bool is_disabled = has(properties, "UnitFileState=disabled") ||
			   has(properties, "UnitFileState=enabled-runtime");
	bool is_masked = has(properties, "UnitFileState=masked");
	const char *name = unit->name;
	struct problem *problem;

	/* That is a way to turn it off. */
	if (is_masked && unit == &history_unit)
		return false;
	if (has(properties, "LoadState=not-found")) {
		advise(add_unit_problem(health, unit, "is not installed"), "make install");
		return false;
	}
	/* No command lifts a mask that is on the kernel's command line. */
	if (has(properties, "UnitFileState=masked-runtime") && !is_running(properties)) {
		advise(add_unit_problem(health, unit, "is masked for this boot"),
		       "systemctl reboot");
		return false;
	}
	if (!is_running(properties))
		problem = add_unit_problem(health, unit,
					   has(properties, "ActiveState=failed") ?
						   "has failed" :
						   "is not running");
	else if (is_masked || is_disabled)
		problem = add_problem(health, unit->subject, name, "%s will not start at boot",
				      name);
	else
		return true;

	if (is_masked)
		advise(problem, "systemctl unmask %s && ", name);
	advise(problem, "systemctl %s %s", is_disabled ? "enable --now" : "start", name);
	return is_running(properties);
}

static bool check_unit(struct health *health, const struct unit *unit)
{
	struct answer answer = ask_program((const char *[]){
		"systemctl", "show", "--all", "--property=LoadState,ActiveState,UnitFileState,Job",
		unit->name, NULL });
	bool runs = answer.succeeded && judge_unit(health, unit, answer.output);

	if (!answer.succeeded)
		advise(add_problem(health, unit->subject, unit->name, "cannot ask systemd: %s",
				   answer.complaint),
		       "systemctl status %s", unit->name);
	free(answer.output);
	return runs;
}

/* bloomnf-service notes which instance of the module it has restored, and no other is saved. */
static bool is_restored(void)
{
	struct stat module;

	return !stat(MODULE_DIR, &module) && module.st_ino == read_file_number(RUN_DIR "/restored");
}

/* The unit ends at once on a module that is too old for it. */
static void check_history(struct health *health, bool has_units)
{
	char reason[ERROR_SIZE];

	if (has_units && !health->problems[SUBJECT_MODULE].count && access(HISTORY_OFF_FILE, F_OK))
		check_unit(health, &history_unit);
	if (read_first_line(HISTORY_PROBLEM_FILE, reason, sizeof(reason)))
		advise(add_problem(health, SUBJECT_HISTORY, "", "no history is recorded: %s",
				   reason),
		       "systemctl restart " HISTORY);
	if (!access(DAMAGED_HISTORY_FILE, F_OK))
		advise(add_problem(health, SUBJECT_HISTORY, "",
				   "a damaged history was set aside, and a new one begun"),
		       "rm " DAMAGED_HISTORY_FILE "*");
}

void check_service(struct health *health)
{
	bool has_units = !access("/run/systemd/system", F_OK) && check_unit(health, &service);
	char reason[ERROR_SIZE];

	if (!health->has_module)
		return;
	if (has_units && health->feeds.enabled)
		check_unit(health, &timer);
	if (!is_restored()) {
		advise(add_problem(
			       health, SUBJECT_STATE, "",
			       "the lists are not saved, as the service did not load the module; "
			       "a restart replaces them with those that were"),
		       RESTART);
		return;
	}
	if (has_units)
		check_unit(health, &recorder);
	if (read_first_line(PROBLEM_FILE, reason, sizeof(reason)))
		advise(add_problem(health, SUBJECT_STATE, "",
				   "changes do not reach the disk: %s; mend that first", reason),
		       "systemctl restart " RECORDER);
	check_history(health, has_units);
}
