// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "change/host/netlink.h"

#define BUFFER_SIZE 32768
#define DUMP_ATTEMPTS 5

void *start_request(union request *request, uint16_t type, uint16_t flags, size_t size)
{
	mnl_nlmsg_put_header(request);
	request->header.nlmsg_type = type;
	request->header.nlmsg_flags = NLM_F_REQUEST | flags;
	return mnl_nlmsg_put_extra_header(&request->header, size);
}

/* A socket for each request, so that an answer that ends early leaves nothing behind. */
int ask_kernel(int bus, const union request *request, mnl_cb_t fn, void *arg)
{
	struct mnl_socket *socket = mnl_socket_open2(bus, SOCK_CLOEXEC);
	static char buffer[BUFFER_SIZE] __attribute__((aligned(MNL_ALIGNTO)));
	int result = MNL_CB_OK;

	if (!socket)
		return -errno;
	if (mnl_socket_sendto(socket, request, request->header.nlmsg_len) < 0)
		result = MNL_CB_ERROR;
	while (result == MNL_CB_OK) {
		ssize_t len = mnl_socket_recvfrom(socket, buffer, sizeof(buffer));

		result = len < 0 ? MNL_CB_ERROR : mnl_cb_run(buffer, len, 0, 0, fn, arg);
	}
	result = result == MNL_CB_ERROR ? -errno : 0;
	mnl_socket_close(socket);
	return result;
}

/* libmnl gives EINTR for a dump that a change interrupted. */
int dump_all(uint16_t type, size_t header_size, mnl_cb_t fn, void *arg)
{
	union request request;
	int err = -EINTR;

	start_request(&request, type, NLM_F_DUMP, header_size);
	for (int attempt = 0; err == -EINTR && attempt < DUMP_ATTEMPTS; attempt++)
		err = ask_kernel(NETLINK_ROUTE, &request, fn, arg);
	return err;
}

bool attr_address(const struct nlattr *attr, struct range *address)
{
	return attr && range_from_bytes(mnl_attr_get_payload(attr), mnl_attr_get_payload_len(attr),
					address);
}

const struct nlattr *find_attr(const struct nlmsghdr *message, size_t header_size, uint16_t type)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, message, header_size)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

const struct nlattr *find_nested(const struct nlattr *nest, uint16_t type)
{
	const struct nlattr *attr;

	if (!nest)
		return NULL;
	mnl_attr_for_each_nested(attr, nest)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}
