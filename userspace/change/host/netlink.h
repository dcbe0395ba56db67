/* SPDX-License-Identifier: GPL-2.0 */
/* Questions to the rest of the kernel. They return 0 or a negative errno, and say nothing. */
#ifndef BLOOMNF_HOST_NETLINK_H
#define BLOOMNF_HOST_NETLINK_H

#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>

#include "lib/range.h"

union request {
	struct nlmsghdr header;
	char bytes[128];
};

/* Returns the zeroed header of @size bytes that follows netlink's own. */
void *start_request(union request *request, uint16_t type, uint16_t flags, size_t size);
/* Unless it is a dump, @fn must stop it. */
int ask_kernel(int bus, const union request *request, mnl_cb_t fn, void *arg);
/* From rtnetlink, of all families and tables. @fn may meet a message more than once. */
int dump_all(uint16_t type, size_t header_size, mnl_cb_t fn, void *arg);

bool attr_address(const struct nlattr *attr, struct range *address);
/* These return NULL if there is none. @nest may be NULL. */
const struct nlattr *find_attr(const struct nlmsghdr *message, size_t header_size, uint16_t type);
const struct nlattr *find_nested(const struct nlattr *nest, uint16_t type);

static inline uint32_t u32_or_zero(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_u32(attr) : 0;
}

#endif
