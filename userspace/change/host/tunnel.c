// SPDX-License-Identifier: GPL-2.0
#include <linux/genetlink.h>
#include <linux/wireguard.h>
#include <netinet/in.h>
#include <string.h>

#include "change/host/links.h"
#include "change/host/netlink.h"
#include "change/host/tunnel.h"

/* For the WireGuard peer with the longest allowed prefix around @inner. */
struct peer_search {
	const struct range *inner;
	struct endpoint current, best;
	int best_len;
};

static void take_socket_address(const struct nlattr *attr, struct endpoint *endpoint)
{
	const struct sockaddr_in6 *six = mnl_attr_get_payload(attr);
	const struct sockaddr_in *four = mnl_attr_get_payload(attr);

	if (four->sin_family == AF_INET)
		range_from_bytes(&four->sin_addr, sizeof(four->sin_addr), &endpoint->address);
	else
		range_from_bytes(&six->sin6_addr, sizeof(six->sin6_addr), &endpoint->address);
	endpoint->remote_port = ntohs(four->sin_family == AF_INET ? four->sin_port :
								    six->sin6_port);
}

static void take_allowed(const struct nlattr *nest, struct peer_search *search)
{
	const struct nlattr *mask = find_nested(nest, WGALLOWEDIP_A_CIDR_MASK);
	int len = mask ? mnl_attr_get_u8(mask) : -1;
	struct range prefix;

	if (len <= search->best_len ||
	    !attr_address(find_nested(nest, WGALLOWEDIP_A_IPADDR), &prefix))
		return;
	prefix = range_from_prefix(prefix.family, prefix.first, len);
	if (range_overlaps(&prefix, search->inner)) {
		search->best = search->current;
		search->best_len = len;
	}
}

/* A peer may go on in the next message, with nothing but more prefixes. */
static void take_peer(const struct nlattr *peer, struct peer_search *search)
{
	const struct nlattr *address = find_nested(peer, WGPEER_A_ENDPOINT);
	const struct nlattr *prefixes = find_nested(peer, WGPEER_A_ALLOWEDIPS), *prefix;

	if (find_nested(peer, WGPEER_A_PROTOCOL_VERSION))
		search->current.remote_port = 0;
	if (address)
		take_socket_address(address, &search->current);
	if (prefixes)
		mnl_attr_for_each_nested(prefix, prefixes)
			take_allowed(prefix, search);
}

static int take_device(const struct nlmsghdr *message, void *arg)
{
	const struct nlattr *port = find_attr(message, GENL_HDRLEN, WGDEVICE_A_LISTEN_PORT);
	const struct nlattr *peers = find_attr(message, GENL_HDRLEN, WGDEVICE_A_PEERS), *peer;
	struct peer_search *search = arg;

	if (port) {
		search->current.local_port = mnl_attr_get_u16(port);
		search->current.mark =
			u32_or_zero(find_attr(message, GENL_HDRLEN, WGDEVICE_A_FWMARK));
	}
	if (peers)
		mnl_attr_for_each_nested(peer, peers)
			take_peer(peer, search);
	return MNL_CB_OK;
}

static int take_family_id(const struct nlmsghdr *message, void *id)
{
	const struct nlattr *attr = find_attr(message, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);

	if (attr)
		*(uint16_t *)id = mnl_attr_get_u16(attr);
	return MNL_CB_STOP;
}

static bool find_wireguard_peer(unsigned int ifindex, const struct range *inner,
				struct endpoint *endpoint)
{
	struct peer_search search = { .inner = inner, .best_len = -1 };
	struct genlmsghdr *header;
	union request request;
	uint16_t family = 0;

	header = start_request(&request, GENL_ID_CTRL, 0, sizeof(*header));
	header->cmd = CTRL_CMD_GETFAMILY;
	mnl_attr_put_strz(&request.header, CTRL_ATTR_FAMILY_NAME, WG_GENL_NAME);
	if (ask_kernel(NETLINK_GENERIC, &request, take_family_id, &family))
		return false;

	header = start_request(&request, family, NLM_F_DUMP, sizeof(*header));
	*header = (struct genlmsghdr){ .cmd = WG_CMD_GET_DEVICE, .version = WG_GENL_VERSION };
	mnl_attr_put_u32(&request.header, WGDEVICE_A_IFINDEX, ifindex);
	ask_kernel(NETLINK_GENERIC, &request, take_device, &search);
	*endpoint = search.best;
	return endpoint->remote_port;
}

bool find_endpoint(unsigned int ifindex, const struct range *inner, struct endpoint *endpoint)
{
	struct link link = find_link(ifindex);

	if (!strcmp(link.kind, "wireguard"))
		return find_wireguard_peer(ifindex, inner, endpoint);
	*endpoint = (struct endpoint){ .address = link.remote };
	return link.has_remote;
}
