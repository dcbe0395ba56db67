// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/service.h"
#include "history/catch_up.h"

#define PATIENCE_MS 10000

static const struct sockaddr_un address = { AF_UNIX, RUN_DIR "/history.socket" };

static int new_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

int catch_up_listen(void)
{
	int fd = new_socket();

	unlink(address.sun_path);
	if (fd < 0 || (!bind(fd, (const struct sockaddr *)&address, sizeof(address)) &&
		       !listen(fd, SOMAXCONN)))
		return fd;
	close(fd);
	return -1;
}

void catch_up(void)
{
	int fd = new_socket();

	if (fd < 0)
		return;
	if (!connect(fd, (const struct sockaddr *)&address, sizeof(address)))
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, PATIENCE_MS);
	close(fd);
}
