// SPDX-License-Identifier: GPL-2.0
/* Finding the SSH client. sudo and su clear the environment, but their parents keep theirs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "lifelines.h"

#define MAX_ANCESTORS 64

/* Each starts with the client's address, as in "fe80::1%eth0 51000 ...". */
static const char *const variables[] = { "SSH_CONNECTION=", "SSH_CLIENT=" };

static bool parse_client(const char *value, struct range *address, unsigned int *ifindex)
{
	size_t len = strcspn(value, "% ");
	char zone[IF_NAMESIZE];

	if (range_parse(value, len, address) || u128_cmp(address->first, address->last))
		return false;
	*ifindex = sscanf(value + len, "%%%15s", zone) == 1 ? if_nametoindex(zone) : 0;
	return true;
}

static bool parse_variable(const char *assignment, struct range *address, unsigned int *ifindex)
{
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		if (!strncmp(assignment, variables[i], strlen(variables[i])))
			return parse_client(assignment + strlen(variables[i]), address, ifindex);
	return false;
}

static FILE *open_proc(pid_t pid, const char *name)
{
	char path[48];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return fopen(path, "re");
}

static bool search_process(pid_t pid, struct range *address, unsigned int *ifindex)
{
	FILE *file = open_proc(pid, "environ");
	char *assignment = NULL;
	bool found = false;
	size_t size = 0;

	if (!file)
		return false;
	while (!found && getdelim(&assignment, &size, '\0', file) > 0)
		found = parse_variable(assignment, address, ifindex);
	free(assignment);
	fclose(file);
	return found;
}

/* The file starts "PID (NAME) STATE PARENT", and the name may hold anything. */
static pid_t parent_of(pid_t pid)
{
	FILE *file = open_proc(pid, "stat");
	const char *name_end;
	char text[128];

	if (!file)
		return 0;
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	name_end = strrchr(text, ')');
	if (!name_end || strlen(name_end) < sizeof(") S "))
		return 0;
	return (pid_t)strtol(name_end + strlen(") S "), NULL, 10);
}

bool find_ssh_client(struct range *address, unsigned int *ifindex)
{
	pid_t pid = getppid();

	for (char **assignment = environ; *assignment; assignment++)
		if (parse_variable(*assignment, address, ifindex))
			return true;
	for (int i = 0; i < MAX_ANCESTORS && pid > 0; i++, pid = parent_of(pid))
		if (search_process(pid, address, ifindex))
			return true;
	return false;
}
