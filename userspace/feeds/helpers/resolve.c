// SPDX-License-Identifier: GPL-2.0
/* Writes the addresses of the name on standard input to BODY_FILENO, as a plain list. */
#include <netdb.h>
#include <string.h>
#include <sys/prctl.h>

#include "cli/program.h"
#include "feeds/helpers/protocol.h"

static int resolve(const char *name)
{
	/* Without AI_ADDRCONFIG: a router filters a family of which it has no address. */
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
	struct addrinfo *answers;
	int err = getaddrinfo(name, NULL, &hints, &answers);
	char text[NI_MAXHOST];

	if (err)
		return fail("the name does not resolve: %s", gai_strerror(err));
	for (const struct addrinfo *answer = answers; !err && answer; answer = answer->ai_next)
		err = getnameinfo(answer->ai_addr, answer->ai_addrlen, text, sizeof(text), NULL, 0,
				  NI_NUMERICHOST) ||
		      dprintf(BODY_FILENO, "%.*s\n", (int)strcspn(text, "%"), text) < 0;
	freeaddrinfo(answers);
	return err ? fail("cannot store the addresses") : 0;
}

int main(void)
{
	char name[NI_MAXHOST] = "";

	prctl(PR_SET_DUMPABLE, 0);
	if (!fgets(name, sizeof(name), stdin))
		return STATUS_ERROR;
	name[strcspn(name, "\n")] = '\0';
	return resolve(name) ? STATUS_ERROR : STATUS_DONE;
}
