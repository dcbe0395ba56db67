// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "change/host/links.h"
#include "change/host/netlink.h"
#include "cli/program.h"

/* <linux/if_tunnel.h> clashes with the C library's headers. */
#define IFLA_GRE_REMOTE 7
#define IFLA_IPTUN_REMOTE 3

static const struct {
	const char *kind;
	uint16_t remote;
} tunnels[] = {
	{ "gre", IFLA_GRE_REMOTE },	 { "gretap", IFLA_GRE_REMOTE },
	{ "ip6gre", IFLA_GRE_REMOTE },	 { "ip6gretap", IFLA_GRE_REMOTE },
	{ "ipip", IFLA_IPTUN_REMOTE },	 { "sit", IFLA_IPTUN_REMOTE },
	{ "ip6tnl", IFLA_IPTUN_REMOTE },
};

static void copy_string(const struct nlattr *attr, char *text, size_t size)
{
	snprintf(text, size, "%s", attr ? mnl_attr_get_str(attr) : "");
}

static struct link read_link(const struct nlmsghdr *message)
{
	const struct ifinfomsg *header = mnl_nlmsg_get_payload(message);
	const struct nlattr *info = find_attr(message, sizeof(*header), IFLA_LINKINFO);
	const struct nlattr *data = find_nested(info, IFLA_INFO_DATA);
	struct link link = {
		.ifindex = header->ifi_index,
		.master = u32_or_zero(find_attr(message, sizeof(*header), IFLA_MASTER)),
	};

	link.has_xdp = find_nested(find_attr(message, sizeof(*header), IFLA_XDP), IFLA_XDP_PROG_ID);
	if (!find_attr(message, sizeof(*header), IFLA_LINK_NETNSID))
		link.parent = u32_or_zero(find_attr(message, sizeof(*header), IFLA_LINK));
	copy_string(find_attr(message, sizeof(*header), IFLA_IFNAME), link.name, sizeof(link.name));
	copy_string(find_nested(info, IFLA_INFO_KIND), link.kind, sizeof(link.kind));
	copy_string(find_nested(info, IFLA_INFO_SLAVE_KIND), link.master_kind,
		    sizeof(link.master_kind));
	for (size_t i = 0; i < ARRAY_SIZE(tunnels); i++)
		if (!strcmp(link.kind, tunnels[i].kind))
			link.has_remote = attr_address(find_nested(data, tunnels[i].remote),
						       &link.remote) &&
					  (link.remote.first.hi || link.remote.first.lo);
	return link;
}

static int take_one(const struct nlmsghdr *message, void *link)
{
	*(struct link *)link = read_link(message);
	return MNL_CB_STOP;
}

struct link find_link(unsigned int ifindex)
{
	union request request;
	struct ifinfomsg *header = start_request(&request, RTM_GETLINK, 0, sizeof(*header));
	struct link link = { 0 };

	header->ifi_index = (int)ifindex;
	if (ifindex)
		ask_kernel(NETLINK_ROUTE, &request, take_one, &link);
	return link;
}

static int take_another(const struct nlmsghdr *message, void *arg)
{
	struct links *links = arg;

	links->at = xreallocarray(links->at, links->count + 1, sizeof(*links->at));
	links->at[links->count++] = read_link(message);
	return MNL_CB_OK;
}

int find_links(struct links *links)
{
	*links = (struct links){ 0 };
	return dump_all(RTM_GETLINK, sizeof(struct ifinfomsg), take_another, links);
}

/* The kernel stacks devices up to this deep. */
#define MAX_NESTING 8

static bool is_stacked_on_parent(const struct link *link)
{
	return link->parent && (strstr(link->kind, "vlan") || strstr(link->kind, "vtap"));
}

/* Goes up by masters and down by parents, until the two meet. */
bool link_leads_to(const struct link *lower, const struct link *upper)
{
	struct link up = *lower;

	for (int i = 0; up.ifindex && i < MAX_NESTING; i++, up = find_link(up.master)) {
		struct link down = *upper;

		for (int j = 0;
		     down.ifindex != up.ifindex && is_stacked_on_parent(&down) && j < MAX_NESTING;
		     j++)
			down = find_link(down.parent);
		if (down.ifindex == up.ifindex)
			return true;
	}
	return false;
}
