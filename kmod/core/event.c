// SPDX-License-Identifier: GPL-2.0
#include "core/event.h"

/* Outbound, the sender matters as much as the listed address. */
static struct bloomnf_top_key top_key_of(const struct bloomnf_event *event)
{
	const struct bloomnf_prefix *address = bloomnf_event_address(event);
	struct bloomnf_top_key key = { .addr = address->addr,
				       .family = address->family,
				       .direction = event->direction };

	if (event->direction == BLOOMNF_DIRECTION_OUT) {
		key.host = event->flow.source.addr;
		key.host_family = event->flow.source.family;
		key.apart = true;
	}
	return key;
}

/* Allowed traffic would hide all else, so only its own list ranks it. */
void bloomnf_count_sample(const struct bloomnf_event *event)
{
	const struct bloomnf_snapshot *snapshot = event->snapshot;
	struct bloomnf_top_key key = top_key_of(event);
	unsigned int id;

	bloomnf_table_count(snapshot->table, bloomnf_event_address(event), &event->lists,
			    event->weight);
	for_each_set_bit(id, event->lists.bits, BLOOMNF_NR_IDS)
		bloomnf_top_add(snapshot->lists[snapshot->position[id]].top, &key, event->weight,
				&event->lists);
	if (!event->verdict.allow)
		bloomnf_top_add(snapshot->top, &key, event->repeated ? 0 : event->weight,
				&event->lists);
}
