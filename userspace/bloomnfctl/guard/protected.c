// SPDX-License-Identifier: GPL-2.0
/* Asking rtnetlink for gateways, subnets and the way to the SSH client. */
#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/guard/protected.h"
#include "bloomnfctl/guard/ssh.h"
#include "common/program.h"

#define LOOPBACK_IFINDEX 1
#define BUFFER_SIZE 32768
#define DUMP_ATTEMPTS 5
/* Reading this many routes costs about as much as starting the tool. */
#define FEW_ROUTES 1024

union request {
	struct nlmsghdr header;
	char bytes[128];
};

static void add_source(struct protected_sources *sources, enum source_kind kind,
		       const struct range *prefix, unsigned int ifindex)
{
	/* The module never drops what is looped back. */
	if (ifindex == LOOPBACK_IFINDEX)
		return;
	sources->at = xreallocarray(sources->at, sources->count + 1, sizeof(*sources->at));
	sources->at[sources->count++] = (struct protected_source){ kind, *prefix, ifindex };
}

static bool is_ip(unsigned char family)
{
	return family == AF_INET || family == AF_INET6;
}

/* RTA_VIA is a gateway of the other family, after that family's number. */
static void take_gateway(struct protected_sources *sources, const struct nlattr *attr,
			 unsigned int ifindex)
{
	uint16_t type = mnl_attr_get_type(attr);
	size_t skip = type == RTA_VIA ? sizeof(struct rtvia) : 0;
	struct range gateway;

	if ((type == RTA_GATEWAY || type == RTA_VIA) &&
	    range_from_bytes((const char *)mnl_attr_get_payload(attr) + skip,
			     mnl_attr_get_payload_len(attr) - skip, &gateway))
		add_source(sources, GATEWAY, &gateway, ifindex);
}

static void take_multipath(struct protected_sources *sources, const struct nlattr *multipath)
{
	const struct rtnexthop *hop = mnl_attr_get_payload(multipath);
	int left = mnl_attr_get_payload_len(multipath);
	const struct nlattr *attr;

	while (left >= (int)sizeof(*hop) && RTNH_OK(hop, left)) {
		mnl_attr_for_each_payload((void *)(hop + 1), hop->rtnh_len - sizeof(*hop))
			take_gateway(sources, attr, hop->rtnh_ifindex);
		left -= RTNH_ALIGN(hop->rtnh_len);
		hop = RTNH_NEXT(hop);
	}
}

static unsigned int route_interface(const struct nlmsghdr *message)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, message, sizeof(struct rtmsg))
		if (mnl_attr_get_type(attr) == RTA_OIF)
			return mnl_attr_get_u32(attr);
	return 0;
}

static int take_route(const struct nlmsghdr *message, void *arg)
{
	const struct rtmsg *route = mnl_nlmsg_get_payload(message);
	struct protected_sources *sources = arg;
	const struct nlattr *attr;
	unsigned int ifindex;

	if (!--sources->routes_left)
		return MNL_CB_STOP;
	if (!is_ip(route->rtm_family) || route->rtm_dst_len)
		return MNL_CB_OK;
	ifindex = route_interface(message);
	mnl_attr_for_each(attr, message, sizeof(*route)) {
		if (mnl_attr_get_type(attr) == RTA_MULTIPATH)
			take_multipath(sources, attr);
		else
			take_gateway(sources, attr, ifindex);
	}
	return MNL_CB_OK;
}

/* With a peer, IFA_ADDRESS is the peer's address and IFA_LOCAL ours. Without one,
 * IFA_LOCAL is the same, or absent.
 */
static int take_subnet(const struct nlmsghdr *message, void *sources)
{
	const struct ifaddrmsg *info = mnl_nlmsg_get_payload(message);
	bool has_address = false, has_local = false, has_peer;
	struct range address, local;
	const struct nlattr *attr;

	/* Every link has fe80::/64, and what keeps a link alive from there is never dropped. */
	if (!is_ip(info->ifa_family) ||
	    (info->ifa_family == AF_INET6 && info->ifa_scope == RT_SCOPE_LINK))
		return MNL_CB_OK;
	mnl_attr_for_each(attr, message, sizeof(*info)) {
		const void *bytes = mnl_attr_get_payload(attr);

		if (mnl_attr_get_type(attr) == IFA_ADDRESS)
			has_address = range_from_bytes(bytes, mnl_attr_get_payload_len(attr),
						       &address);
		else if (mnl_attr_get_type(attr) == IFA_LOCAL)
			has_local = range_from_bytes(bytes, mnl_attr_get_payload_len(attr), &local);
	}
	if (!has_address)
		return MNL_CB_OK;
	has_peer = has_local && !range_overlaps(&address, &local);
	if (has_peer || info->ifa_prefixlen < family_bits(address.family)) {
		address = range_from_prefix(address.family, address.first, info->ifa_prefixlen);
		add_source(sources, SUBNET, &address, info->ifa_index);
	}
	return MNL_CB_OK;
}

static int take_neighbour(const struct nlmsghdr *message, void *sources)
{
	const struct ndmsg *info = mnl_nlmsg_get_payload(message);
	const struct nlattr *attr;
	struct range address;

	mnl_attr_for_each(attr, message, sizeof(*info))
		if (is_ip(info->ndm_family) && mnl_attr_get_type(attr) == NDA_DST &&
		    range_from_bytes(mnl_attr_get_payload(attr), mnl_attr_get_payload_len(attr),
				     &address))
			add_source(sources, GATEWAY, &address, info->ndm_ifindex);
	return MNL_CB_OK;
}

/* A socket for each request, so that an answer that ends early leaves nothing behind. */
static int ask(const struct nlmsghdr *request, mnl_cb_t fn, void *arg)
{
	struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
	static char buffer[BUFFER_SIZE] __attribute__((aligned(MNL_ALIGNTO)));
	int result = MNL_CB_OK;

	if (!socket)
		return -errno;
	if (mnl_socket_sendto(socket, request, request->nlmsg_len) < 0)
		result = MNL_CB_ERROR;
	while (result == MNL_CB_OK) {
		ssize_t len = mnl_socket_recvfrom(socket, buffer, sizeof(buffer));

		result = len < 0 ? MNL_CB_ERROR : mnl_cb_run(buffer, len, 0, 0, fn, arg);
	}
	result = result == MNL_CB_ERROR ? -errno : 0;
	mnl_socket_close(socket);
	return result;
}

static void *start_request(union request *request, uint16_t type, uint16_t flags, size_t size)
{
	mnl_nlmsg_put_header(request);
	request->header.nlmsg_type = type;
	request->header.nlmsg_flags = NLM_F_REQUEST | flags;
	return mnl_nlmsg_put_extra_header(&request->header, size);
}

/* Of all families and tables. libmnl gives EINTR for a dump that a change interrupted. */
static int dump(uint16_t type, size_t header_size, mnl_cb_t fn, struct protected_sources *sources)
{
	size_t count = sources->count;
	union request request;
	int err = -EINTR;

	start_request(&request, type, NLM_F_DUMP, header_size);
	for (int attempt = 0; err == -EINTR && attempt < DUMP_ATTEMPTS; attempt++) {
		sources->count = count;
		err = ask(&request.header, fn, sources);
	}
	return err;
}

static int take_interface(const struct nlmsghdr *message, void *ifindex)
{
	*(unsigned int *)ifindex = route_interface(message);
	return MNL_CB_STOP;
}

static int take_master(const struct nlmsghdr *message, void *ifindex)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, message, sizeof(struct ifinfomsg))
		if (mnl_attr_get_type(attr) == IFLA_MASTER)
			*(unsigned int *)ifindex = mnl_attr_get_u32(attr);
	return MNL_CB_STOP;
}

unsigned int master_of(unsigned int ifindex)
{
	union request request;
	struct ifinfomsg *link = start_request(&request, RTM_GETLINK, 0, sizeof(*link));
	unsigned int master = 0;

	link->ifi_index = (int)ifindex;
	ask(&request.header, take_master, &master);
	return master;
}

static void put_address(union request *request, uint16_t type, const struct range *address)
{
	uint8_t bytes[16];

	address_to_bytes(address->family, address->first, bytes);
	mnl_attr_put(&request->header, type, family_bits(address->family) / 8, bytes);
}

/* Returns 0 if there is no route. @from may be NULL. */
static unsigned int interface_towards(const struct range *to, const struct range *from)
{
	union request request;
	struct rtmsg *route = start_request(&request, RTM_GETROUTE, 0, sizeof(*route));
	unsigned int ifindex = 0;

	route->rtm_family = to->family == IPV4 ? AF_INET : AF_INET6;
	route->rtm_dst_len = family_bits(to->family);
	put_address(&request, RTA_DST, to);
	if (from) {
		route->rtm_src_len = route->rtm_dst_len;
		put_address(&request, RTA_SRC, from);
	}
	ask(&request.header, take_interface, &ifindex);
	return ifindex;
}

/* Its packets are taken to arrive where ours leave. With two uplinks, the source decides that. */
static void add_ssh_client(struct protected_sources *sources)
{
	struct if_nameindex *interfaces;
	struct ssh_session ssh;

	if (!find_ssh_session(&ssh))
		return;
	if (!ssh.ifindex && ssh.has_server)
		ssh.ifindex = interface_towards(&ssh.client, &ssh.server);
	if (!ssh.ifindex)
		ssh.ifindex = interface_towards(&ssh.client, NULL);
	add_source(sources, SSH_CLIENT, &ssh.client, ssh.ifindex);
	if (ssh.ifindex)
		return;

	/* With no route to say where the client is, it may be anywhere. */
	interfaces = if_nameindex();
	if (!interfaces)
		return;
	for (const struct if_nameindex *interface = interfaces; interface->if_index; interface++)
		add_source(sources, SSH_CLIENT, &ssh.client, interface->if_index);
	if_freenameindex(interfaces);
}

/* Nearly every gateway is link-local, in a connected subnet, or a neighbour. */
static bool may_touch_a_gateway(touch_fn *touches, const void *change)
{
	const struct range link_local =
		range_from_prefix(IPV6, (struct u128){ .hi = 0xfe80ULL << 48 }, 10);
	struct protected_sources near = { 0 };
	bool result = touches(&link_local, change) ||
		      dump(RTM_GETADDR, sizeof(struct ifaddrmsg), take_subnet, &near) ||
		      dump(RTM_GETNEIGH, sizeof(struct ndmsg), take_neighbour, &near);

	for (size_t i = 0; !result && i < near.count; i++)
		result = touches(&near.at[i].prefix, change);
	free(near.at);
	return result;
}

/* The kernel cannot list default routes alone, and a full table takes seconds to read. */
static int add_gateways(struct protected_sources *sources, touch_fn *touches, const void *change)
{
	size_t count = sources->count;
	int err;

	sources->routes_left = FEW_ROUTES;
	err = dump(RTM_GETROUTE, sizeof(struct rtmsg), take_route, sources);
	if (err || sources->routes_left || !may_touch_a_gateway(touches, change))
		return err;

	sources->count = count;
	sources->routes_left = SIZE_MAX;
	return dump(RTM_GETROUTE, sizeof(struct rtmsg), take_route, sources);
}

int find_protected_sources(struct protected_sources *sources, touch_fn *touches, const void *change)
{
	int err;

	*sources = (struct protected_sources){ 0 };
	add_ssh_client(sources);
	err = add_gateways(sources, touches, change);
	if (!err)
		err = dump(RTM_GETADDR, sizeof(struct ifaddrmsg), take_subnet, sources);
	return err ? fail("cannot read the routes and addresses: %s", strerror(-err)) : 0;
}
