// SPDX-License-Identifier: GPL-2.0
/* The kernel has answered by the time sendto() returns, so no request asks for an ACK:
 * silence is success. An ACK that could not be allocated would leave the outcome open.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "link.h"

#define REQUEST_SIZE (4 << 20)
#define REPLIES_SIZE (32 << 10)

static void take_family(const struct nlattr *attr, void *arg)
{
	struct link *link = arg;

	if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
		link->family = mnl_attr_get_u16(attr);
	link->has_groups |= mnl_attr_get_type(attr) == CTRL_ATTR_MCAST_GROUPS;
}

static int set_option(const struct link *link, int level, int option, int value)
{
	return setsockopt(link->fd, level, option, &value, sizeof(value));
}

struct link *link_try_open(void)
{
	struct link *link = calloc(1, sizeof(*link));

	ASSERT(link);
	link->request = malloc(REQUEST_SIZE);
	link->replies = malloc(REPLIES_SIZE);
	link->fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);
	ASSERT(link->request && link->replies && link->fd >= 0);
	ASSERT(!set_option(link, SOL_NETLINK, NETLINK_EXT_ACK, 1));
	ASSERT(!set_option(link, SOL_NETLINK, NETLINK_CAP_ACK, 1));
	/* Whoever may not do this sends nothing large. */
	set_option(link, SOL_SOCKET, SO_SNDBUFFORCE, REQUEST_SIZE);

	link->family = GENL_ID_CTRL;
	mnl_attr_put_strz(request(link, CTRL_CMD_GETFAMILY), CTRL_ATTR_FAMILY_NAME,
			  BLOOMNF_FAMILY_NAME);
	if (!exchange(link, take_family, link))
		return link;
	link_close(link);
	return NULL;
}

struct link *link_open(void)
{
	struct link *link = link_try_open();

	ASSERT(link);
	return link;
}

struct link *link_in_new_namespace(void)
{
	int home = open("/proc/thread-self/ns/net", O_RDONLY);
	struct link *link;

	ASSERT(!unshare(CLONE_NEWNET));
	link = link_open();
	ASSERT(!setns(home, CLONE_NEWNET));
	close(home);
	return link;
}

void link_close(struct link *link)
{
	close(link->fd);
	free(link->request);
	free(link->replies);
	free(link);
}

struct nlmsghdr *request(struct link *link, uint8_t command)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(link->request);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));

	*header = (struct genlmsghdr){ .cmd = command, .version = BLOOMNF_FAMILY_VERSION };
	message->nlmsg_type = link->family;
	message->nlmsg_flags = NLM_F_REQUEST;
	if (command == BLOOMNF_CMD_LIST_SHOW || command == BLOOMNF_CMD_TOP)
		message->nlmsg_flags |= NLM_F_DUMP;
	return message;
}

struct nlmsghdr *request_for(struct link *link, uint8_t command, const char *list)
{
	struct nlmsghdr *message = request(link, command);

	if (list)
		mnl_attr_put_strz(message, BLOOMNF_A_LIST, list);
	return message;
}

int send_request(struct link *link)
{
	int result;

	link->reason[0] = '\0';
	link->dumping = (link->request->nlmsg_flags & NLM_F_DUMP) == NLM_F_DUMP;
	link->interrupted = false;

	if (link->before_send)
		link->before_send();
	result = send(link->fd, link->request, link->request->nlmsg_len, 0) < 0 ? -errno : 0;
	if (link->after_send)
		link->after_send();
	return result;
}

static int take_end(struct link *link, const struct nlmsghdr *end, size_t header_size)
{
	const struct nlattr *attr;

	link->dumping = false;
	mnl_attr_for_each(attr, end, header_size)
		if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_MSG)
			snprintf(link->reason, sizeof(link->reason), "%s", mnl_attr_get_str(attr));
	return *(int *)mnl_nlmsg_get_payload(end);
}

int receive(struct link *link, attr_fn *fn, void *arg)
{
	int left = recv(link->fd, link->replies, REPLIES_SIZE, MSG_DONTWAIT | MSG_TRUNC);
	const struct nlmsghdr *reply = link->replies;
	const struct nlattr *attr;

	if (left < 0)
		return errno == EAGAIN && !link->dumping ? 0 : -errno;
	ASSERT(left <= REPLIES_SIZE);

	for (; mnl_nlmsg_ok(reply, left); reply = mnl_nlmsg_next(reply, &left)) {
		link->interrupted |= !!(reply->nlmsg_flags & NLM_F_DUMP_INTR);
		if (reply->nlmsg_type == NLMSG_ERROR)
			return take_end(link, reply, sizeof(struct nlmsgerr));
		if (reply->nlmsg_type == NLMSG_DONE)
			return take_end(link, reply, sizeof(int));
		mnl_attr_for_each(attr, reply, GENL_HDRLEN)
			if (fn)
				fn(attr, arg);
	}
	return 0;
}

int exchange(struct link *link, attr_fn *fn, void *arg)
{
	int result = send_request(link);

	while (!result) {
		result = receive(link, fn, arg);
		if (!link->dumping)
			break;
	}
	return result;
}

void assert_answer(const struct link *link, int result, int expected, const char *words,
		   const char *file, int line)
{
	if (result != expected || !strstr(link->reason, words))
		errx(1, "%s:%d: got %d '%s', expected %d '%s'", file, line, result, link->reason,
		     expected, words);
}
