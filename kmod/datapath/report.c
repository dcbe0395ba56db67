// SPDX-License-Identifier: GPL-2.0
#include "datapath/log.h"
#include "datapath/report.h"

static void read_host(struct bloomnf_prefix *host, enum bloomnf_family family, const __be32 *words)
{
	bloomnf_prefix_init(host, family, words, bloomnf_family_bits(family));
}

static u32 direction_of(const struct bloomnf_packet *packet)
{
	return bloomnf_is_inbound(packet) ? BLOOMNF_DIRECTION_IN : BLOOMNF_DIRECTION_OUT;
}

/* Outbound, the sender matters as much as the listed address. */
static void describe_endpoint(struct bloomnf_endpoint *endpoint,
			      const struct bloomnf_packet *packet,
			      const struct bloomnf_prefix *address)
{
	struct bloomnf_prefix sender;

	*endpoint = (struct bloomnf_endpoint){ .addr = address->addr,
					       .family = address->family,
					       .direction = direction_of(packet) };
	if (bloomnf_is_inbound(packet))
		return;
	read_host(&sender, packet->family, bloomnf_source(packet));
	endpoint->host = sender.addr;
	endpoint->host_family = sender.family;
	endpoint->has_host = true;
	endpoint->apart = true;
}

static noinline void tell_watchers(struct bloomnf_pernet *pernet,
				   const struct bloomnf_packet *packet, struct bloomnf_event event)
{
	struct bloomnf_transport transport = bloomnf_find_transport(packet);
	const struct net_device *dev = bloomnf_device(packet);

	event.direction = direction_of(packet);
	event.interface = dev ? dev->name : "";
	read_host(&event.flow.source, packet->family, bloomnf_source(packet));
	read_host(&event.flow.destination, packet->family, bloomnf_destination(packet));
	event.flow.protocol = transport.protocol;
	event.flow.has_ports = transport.port_state == BLOOMNF_HAS_PORT;
	event.flow.source_port = ntohs(transport.source_port);
	event.flow.destination_port = ntohs(transport.destination_port);
	bloomnf_watchers_notify(&pernet->watchers, &event);
}

void bloomnf_report(struct bloomnf_pernet *pernet, struct bloomnf_packet packet,
		    const struct bloomnf_listing *matched, enum bloomnf_family family, u32 weight,
		    bool dropped)
{
	const struct bloomnf_prefix address = { bloomnf_listed_end(&packet, family), family,
						bloomnf_family_bits(family) };
	const struct bloomnf_snapshot *snapshot = matched->snapshot;
	struct bloomnf_endpoint endpoint __uninitialized;
	bool repeated = false, allowed = false;
	const struct bloomnf_list *list;
	struct bloomnf_ids lists = {};
	unsigned long bits;
	u32 word;

	/* The other lists have counted a tracked packet on its arrival. */
	for (word = 0; word < snapshot->nr_longs; word++) {
		lists.bits[word] = matched->ids.bits[word];
		if (packet.stage == BLOOMNF_TRACKED)
			lists.bits[word] &= snapshot->masks[word].spare_replies;
		repeated |= lists.bits[word] != matched->ids.bits[word];
	}

	describe_endpoint(&endpoint, &packet, &address);
	for (word = 0; word < snapshot->nr_longs; word++) {
		for (bits = lists.bits[word]; bits; bits &= bits - 1) {
			list = bloomnf_list_of(snapshot, word * BITS_PER_LONG + __ffs(bits));
			allowed |= bloomnf_list_allows(list);
			if (weight)
				bloomnf_top_add(list->top, &endpoint, weight, &lists);
			if (list->policy.log)
				bloomnf_log(pernet, list, &packet);
		}
	}
	if (weight && READ_ONCE(snapshot->table->in_use[family]))
		bloomnf_table_count(snapshot->table, &address, &lists, weight);
	/* Allowed traffic would hide all else, so only its own list ranks it. */
	if (weight && !allowed)
		bloomnf_top_add(snapshot->top, &endpoint, repeated ? 0 : weight, &lists);
	if (!list_empty(&pernet->watchers.all))
		tell_watchers(pernet, &packet,
			      (struct bloomnf_event){ snapshot, &lists, &address, &endpoint,
						      .weight = weight, .dropped = dropped });
}
