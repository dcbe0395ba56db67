// SPDX-License-Identifier: GPL-2.0
/* The module: whether it is there and up to date, its memory, and its hooks. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

#include "change/health/ask.h"
#include "change/health/checks.h"
#include "change/host/xdp.h"
#include "cli/print.h"
#include "cli/service.h"

#define BUILD_AND_RESTART "dkms autoinstall && " RESTART
#define CAP_FILE MODULE_DIR "/parameters/max_memory_mb"
/* The cap charges a ban a little more than memory_bytes shows. */
#define NEAR_CAP_PERCENT 80

/* Of the module that a start would load, or "". */
static void find_installed_version(char version[VERSION_SIZE])
{
	struct answer answer =
		ask_program((const char *[]){ "modinfo", "-F", "version", "bloomnf", NULL });

	snprintf(version, VERSION_SIZE, "%.*s", (int)strcspn(answer.output, "\n"), answer.output);
	free(answer.output);
}

static void check_version(struct health *health, const char *installed)
{
	bool restart_helps = strverscmp(health->version, installed) < 0;

	if (restart_helps || strverscmp(health->version, VERSION) < 0)
		advise(add_problem(health, SUBJECT_MODULE, "",
				   "version %s of the module is running, but %s is installed",
				   health->version, restart_helps ? installed : VERSION),
		       restart_helps ? RESTART : BUILD_AND_RESTART);
}

void check_module(struct health *health)
{
	char installed[VERSION_SIZE];

	find_installed_version(installed);
	if (!health->has_module) {
		advise(add_problem(health, SUBJECT_MODULE, "",
				   "nothing is filtered: the module is not %s",
				   *installed ? "loaded" : "installed for this kernel"),
		       *installed ? RESTART : BUILD_AND_RESTART);
		return;
	}
	if (read_first_line(MODULE_DIR "/version", health->version, VERSION_SIZE))
		check_version(health, installed);
	if (health->is_host && module_is_frozen())
		advise(add_problem(health, SUBJECT_MODULE, "",
				   "the module is frozen, and refuses every change"),
		       RESTART);
}

/* As kmod/state/quota.c has it. */
static uint64_t find_memory_cap(void)
{
	uint64_t cap = read_file_number(CAP_FILE) << 20;
	struct sysinfo info;

	if (cap || sysinfo(&info))
		return cap;
	return (uint64_t)(info.totalram - info.totalhigh) * info.mem_unit / 2;
}

static uint64_t autoban_bytes(const struct lists *lists)
{
	uint64_t bytes = 0;

	for (const struct list_info *list = lists->at; list < lists->at + lists->count; list++)
		if (bloomnf_policy_has_rule(&list->policy))
			bytes += list->memory_bytes - bloomnf_meter_size(list->policy.rule.limit);
	return bytes;
}

/* Under the old cap, the next boot might not restore the lists. */
static void advise_on_cap(struct problem *problem, uint64_t bytes)
{
	uint64_t mb = (bytes >> 20) + 1;

	advise(problem,
	       "echo %" PRIu64 " >" CAP_FILE " && echo options bloomnf max_memory_mb=%" PRIu64
	       " >>/etc/modprobe.d/bloomnf.conf",
	       mb, mb);
}

void check_memory(struct health *health)
{
	uint64_t used = health->stats.value[BLOOMNF_A_STATS_MEMORY_BYTES];
	char used_text[SIZE_TEXT_SIZE], cap_text[SIZE_TEXT_SIZE];
	uint64_t cap = health->memory_cap = find_memory_cap();
	uint64_t share = cap / BLOOMNF_AUTOBAN_SHARE;

	if (used * 100 >= cap * NEAR_CAP_PERCENT)
		advise_on_cap(add_problem(health, SUBJECT_MEMORY, "",
					  "the lists take %s, and cannot grow past the cap of %s",
					  size_text(used, used_text), size_text(cap, cap_text)),
			      used + used / 2);
	else if (health->stats.value[BLOOMNF_A_STATS_AUTOBANS_REFUSED] &&
		 autoban_bytes(&health->lists) * 100 >= share * NEAR_CAP_PERCENT)
		advise_on_cap(add_problem(health, SUBJECT_MEMORY, "",
					  "automatic bans are being refused, as they have only %s",
					  size_text(share, cap_text)),
			      2 * cap);
}

/* The mode "auto" asks for no more than the ingress hook. */
void check_attachments(struct health *health)
{
	for (size_t i = 0; i < health->attachments.count; i++) {
		const struct attachment *attachment = &health->attachments.at[i];
		const char *name = attachment->interface;
		struct problem *problem;

		if (!attachment->is_active)
			continue;
		health->at_xdp[i] = xdp_is_attached(if_nametoindex(name));
		if (health->at_xdp[i] || attachment->mode != BLOOMNF_MODE_XDP)
			continue;
		problem = add_problem(health, SUBJECT_ATTACHMENT, name,
				      "%s has fallen back from XDP to the ingress hook", name);
		advise(problem, "bloomnfctl attach --mode xdp");
		advise_argument(problem, name);
	}
}
