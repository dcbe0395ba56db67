// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "change/health/checks.h"
#include "cli/program.h"
#include "cli/service.h"

bool read_first_line(const char *path, char *line, size_t size)
{
	FILE *in = fopen(path, "re");
	bool found = in && fgets(line, (int)size, in);

	if (in)
		fclose(in);
	line[found ? strcspn(line, "\n") : 0] = '\0';
	return found;
}

uint64_t read_file_number(const char *path)
{
	uint64_t number;
	char line[24];

	read_first_line(path, line, sizeof(line));
	return decimal_parse(line, UINT64_MAX, &number) ? number : 0;
}

/* In doubt, more is checked rather than less. */
static bool is_in_host_namespace(void)
{
	struct stat own, init;

	return stat("/proc/self/ns/net", &own) || stat("/proc/1/ns/net", &init) ||
	       own.st_ino == init.st_ino;
}

static int examine_lists(struct client *client, struct health *health)
{
	if (client_get_stats(client, &health->stats) || client_get_lists(client, &health->lists) ||
	    client_get_attachments(client, &health->attachments))
		return -1;
	check_memory(health);
	check_attachments(health);
	if (health->is_host)
		check_feeds(health);
	return check_lists(client, health);
}

int health_examine(struct health *health)
{
	struct client *client;
	int err = 0;

	/* The middle of a restart is no problem. */
	service_release(service_hold());
	*health = (struct health){ .is_host = is_in_host_namespace() };
	client = client_open(&library_error);
	if (!client && !access(MODULE_DIR, F_OK))
		return -1;
	*library_error.message = '\0';
	health->has_module = client;

	check_module(health);
	if (client)
		err = examine_lists(client, health);
	if (health->is_host)
		check_service(health);
	client_close(client);
	return err;
}

void health_free(struct health *health)
{
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		struct problems *problems = &health->problems[subject];

		for (size_t i = 0; i < problems->count; i++) {
			free(problems->at[i].name);
			free(problems->at[i].message);
			free(problems->at[i].advice);
		}
		free(problems->at);
	}
	free(health->lists.at);
	free(health->feeds.at);
}
