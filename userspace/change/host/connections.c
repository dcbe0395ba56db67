// SPDX-License-Identifier: GPL-2.0
/* The established SSH connections, known by their port. A sandboxed service may not ask which
 * process a socket belongs to.
 */
#include <glob.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "change/host/ssh.h"
#include "lib/list.h"

#define MAX_SSH_PORTS 32
#define BLANKS " \t=\"\r\n"

struct ssh_ports {
	uint16_t at[MAX_SSH_PORTS];
	size_t count;
};

/* "Port 2222", or "ListenAddress HOST:2222" where an IPv6 host stands in brackets. */
static void take_setting(char *line, struct ssh_ports *ports)
{
	char *key = strtok(line, BLANKS), *value = strtok(NULL, BLANKS);
	uint64_t port;

	if (!value)
		return;
	if (!strcasecmp(key, "ListenAddress"))
		value = strchr(strchr(value, ']') ?: value, ':');
	else if (strcasecmp(key, "Port") != 0)
		return;
	if (value && decimal_parse(value + (*value == ':'), UINT16_MAX, &port) &&
	    ports->count < MAX_SSH_PORTS)
		ports->at[ports->count++] = port;
}

static struct ssh_ports configured_ports(void)
{
	struct ssh_ports ports = { { SSH_PORT }, 1 };
	char line[256];
	glob_t paths;

	if (glob("/etc/ssh/sshd_config{,.d/*.conf}", GLOB_BRACE, NULL, &paths))
		return ports;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		FILE *file = fopen(paths.gl_pathv[i], "re");

		if (!file)
			continue;
		while (fgets(line, sizeof(line), file))
			take_setting(line, &ports);
		fclose(file);
	}
	globfree(&paths);
	return ports;
}

/* "0100007F:0016": words of the address as this machine reads them, and the port. */
static bool parse_end(const char *text, struct range *address, uint16_t *port)
{
	size_t digits = strcspn(text, ":");
	uint32_t words[4];
	char word[9] = "";

	if (!text[digits] || (digits != 8 && digits != 32))
		return false;
	for (size_t i = 0; i < digits / 8; i++)
		words[i] = strtoul(memcpy(word, text + 8 * i, 8), NULL, 16);
	*port = strtoul(text + digits + 1, NULL, 16);
	range_from_bytes(words, digits / 2, address);
	return !range_is_mapped(address) || range_from_bytes(&words[3], sizeof(*words), address);
}

static void walk_table(const char *path, const struct ssh_ports *ports, ssh_session_fn *fn,
		       void *arg)
{
	struct ssh_session session = { .has_server = true };
	char line[256], local[40], remote[40], state[3];
	FILE *file = fopen(path, "re");

	if (!file)
		return;
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%*s %39s %39s %2s", local, remote, state) < 3 ||
		    strtoul(state, NULL, 16) != TCP_ESTABLISHED ||
		    !parse_end(local, &session.server, &session.server_port) ||
		    !parse_end(remote, &session.client, &session.client_port))
			continue;
		for (size_t i = 0; i < ports->count; i++)
			if (ports->at[i] == session.server_port)
				fn(&session, arg);
	}
	fclose(file);
}

void walk_ssh_connections(ssh_session_fn *fn, void *arg)
{
	struct ssh_ports ports = configured_ports();

	walk_table("/proc/self/net/tcp", &ports, fn, arg);
	walk_table("/proc/self/net/tcp6", &ports, fn, arg);
}
