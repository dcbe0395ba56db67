// SPDX-License-Identifier: GPL-2.0
/* Finding the SSH client. sudo and su clear the environment, but their parents keep theirs. */
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "change/host/ssh.h"
#include "lib/list.h"

#define MAX_ANCESTORS 64

/* A link-local one has its interface after it, as in "fe80::1%eth0". */
static bool parse_address(const char *text, struct range *address)
{
	return !range_parse(text, strcspn(text, "%"), address) &&
	       !u128_cmp(address->first, address->last);
}

static uint16_t port_or(const char *text, uint16_t otherwise)
{
	uint64_t port;

	return decimal_parse(text, UINT16_MAX, &port) ? port : otherwise;
}

/* Keeps a session that has its server: SSH_CLIENT does not name that. */
static bool parse_variable(const char *assignment, struct ssh_session *session)
{
	char client[64], server[64] = "", from[16] = "", to[16] = "";
	struct ssh_session found;
	const char *zone;

	if (session->has_server || strncmp(assignment, "SSH_C", strlen("SSH_C")) != 0)
		return false;
	if (sscanf(assignment, "SSH_CONNECTION=%63s %15s %63s %15s", client, from, server, to) <
		    1 &&
	    sscanf(assignment, "SSH_CLIENT=%63s %15s %15s", client, from, to) < 1)
		return false;
	if (!parse_address(client, &found.client))
		return false;
	found.has_server = parse_address(server, &found.server) &&
			   found.server.family == found.client.family;
	found.client_port = port_or(from, 0);
	found.server_port = port_or(to, SSH_PORT);
	zone = strchr(client, '%');
	found.ifindex = zone ? if_nametoindex(zone + 1) : 0;
	*session = found;
	return true;
}

static FILE *open_proc(pid_t pid, const char *name)
{
	char path[48];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return fopen(path, "re");
}

static bool search_process(pid_t pid, struct ssh_session *session)
{
	FILE *file = open_proc(pid, "environ");
	char *assignment = NULL;
	bool found = false;
	size_t size = 0;

	if (!file)
		return false;
	while (getdelim(&assignment, &size, '\0', file) > 0)
		found |= parse_variable(assignment, session);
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

bool find_ssh_session(struct ssh_session *session)
{
	pid_t pid = getppid();
	bool found = false;

	*session = (struct ssh_session){ 0 };
	for (char **assignment = environ; *assignment; assignment++)
		found |= parse_variable(*assignment, session);
	for (int i = 0; !found && i < MAX_ANCESTORS && pid > 0; i++, pid = parent_of(pid))
		found = search_process(pid, session);
	return found;
}
