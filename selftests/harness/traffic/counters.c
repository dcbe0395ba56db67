// SPDX-License-Identifier: GPL-2.0
/* The nftables counters of lib.sh. Starting nft to read them would cost more than most tests. */
#include <endian.h>
#include <err.h>
#include <libmnl/libmnl.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <stdio.h>
#include <stdlib.h>

#include "traffic.h"

#define TABLE "sink"

static struct mnl_socket *netlink;

void counters_open(void)
{
	netlink = mnl_socket_open(NETLINK_NETFILTER);
	if (!netlink)
		err(2, "cannot reach nftables");
}

static int take_packets(const struct nlmsghdr *reply, void *packets)
{
	const struct nlattr *attr, *field;

	mnl_attr_for_each(attr, reply, sizeof(struct nfgenmsg)) {
		if (mnl_attr_get_type(attr) != NFTA_OBJ_DATA)
			continue;
		mnl_attr_for_each_nested(field, attr) {
			if (mnl_attr_get_type(field) != NFTA_COUNTER_PACKETS)
				continue;
			*(uint64_t *)packets = be64toh(mnl_attr_get_u64(field));
			return MNL_CB_STOP;
		}
	}
	return MNL_CB_ERROR;
}

uint64_t counter_read(const char *name)
{
	_Alignas(struct nlmsghdr) char buffer[1024] = { 0 };
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct nfgenmsg *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));
	uint64_t packets = 0;
	ssize_t length;

	request->nlmsg_type = NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_GETOBJ;
	request->nlmsg_flags = NLM_F_REQUEST;
	header->nfgen_family = NFPROTO_INET;
	mnl_attr_put_strz(request, NFTA_OBJ_TABLE, TABLE);
	mnl_attr_put_strz(request, NFTA_OBJ_NAME, name);
	mnl_attr_put_u32(request, NFTA_OBJ_TYPE, htobe32(NFT_OBJECT_COUNTER));
	if (mnl_socket_sendto(netlink, request, request->nlmsg_len) < 0)
		err(2, "cannot ask nftables");

	length = mnl_socket_recvfrom(netlink, buffer, sizeof(buffer));
	if (length < 0 || mnl_cb_run(buffer, length, 0, 0, take_packets, &packets) != MNL_CB_STOP)
		err(2, "cannot read counter '%s' of table inet " TABLE, name);
	return packets;
}

static uint64_t statistic(const char *path)
{
	FILE *file = fopen(path, "re");
	char text[32] = "";

	if (file && (!fgets(text, sizeof(text), file) || fclose(file)))
		err(2, "cannot read %s", path);
	return strtoull(text, NULL, 10);
}

/* What an attachment drops never gets to the counter. */
uint64_t packets_offered(void)
{
	return counter_read("offered") + statistic("/sys/kernel/bloomnf/stats/dropped_at_xdp") +
	       statistic("/sys/kernel/bloomnf/stats/dropped_at_ingress");
}
