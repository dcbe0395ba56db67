// SPDX-License-Identifier: GPL-2.0
#include <netinet/in.h>
#include <string.h>

#include "ops.h"

#define CHUNK_SIZE (32 << 10)
#define MARK 0x10

void put_u64(struct nlmsghdr *message, uint16_t type, uint64_t value)
{
	mnl_attr_put(message, type, sizeof(value), &value);
}

void put_action(struct nlmsghdr *message, int action)
{
	if (action != KEEP_ACTION)
		mnl_attr_put_u32(message, BLOOMNF_A_ACTION, action);
	if (action == BLOOMNF_ACTION_MARK)
		mnl_attr_put_u32(message, BLOOMNF_A_MARK, MARK);
}

void put_prefix(struct nlmsghdr *message, struct address address, uint32_t length,
		uint64_t timeout_ms)
{
	struct nlattr *entry = mnl_attr_nest_start(message, BLOOMNF_A_ENTRY);

	mnl_attr_put(message, BLOOMNF_A_ENTRY_ADDRESS, address_size(address.family), address.bytes);
	if (length != 8 * address_size(address.family))
		mnl_attr_put_u32(message, BLOOMNF_A_ENTRY_PREFIX_LEN, length);
	if (timeout_ms != FOREVER)
		put_u64(message, BLOOMNF_A_ENTRY_TIMEOUT_MS, timeout_ms);
	mnl_attr_nest_end(message, entry);
}

void put_entries(struct nlmsghdr *message, uint32_t number, unsigned int bits, uint64_t timeout_ms)
{
	put_prefix(message, source(AF_INET, number), 32 - bits, timeout_ms);
	put_prefix(message, source(AF_INET6, number), bits ? 64 - bits : 128, timeout_ms);
}

void put_rule(struct nlmsghdr *message, uint32_t limit, uint32_t timeout_s)
{
	struct nlattr *rule = mnl_attr_nest_start(message, BLOOMNF_A_AUTOBAN);
	struct nlattr *ports = mnl_attr_nest_start(message, BLOOMNF_A_RULE_PORTS);

	mnl_attr_put_u32(message, BLOOMNF_A_PORTS_PROTOCOL, IPPROTO_UDP);
	mnl_attr_put_u32(message, BLOOMNF_A_PORTS_FIRST, 9);
	mnl_attr_nest_end(message, ports);
	mnl_attr_put_u32(message, BLOOMNF_A_RULE_LIMIT, limit);
	mnl_attr_put_u32(message, BLOOMNF_A_RULE_WINDOW_S, limit ? 3600 : 0);
	mnl_attr_put_u32(message, BLOOMNF_A_RULE_TIMEOUT_S, timeout_s);
	mnl_attr_put_u32(message, BLOOMNF_A_RULE_MAX_ENTRIES, 1000);
	mnl_attr_nest_end(message, rule);
	mnl_attr_put_u32(message, BLOOMNF_A_REPLIES, BLOOMNF_REPLIES_STATELESS);
}

struct nlmsghdr *request_load(struct link *link, uint8_t command, uint32_t id)
{
	mnl_attr_put_u32(request(link, command), BLOOMNF_A_LOAD_ID, id);
	return link->request;
}

int add(struct link *link, const char *list, uint32_t number, unsigned int bits,
	uint64_t timeout_ms)
{
	put_entries(request_for(link, BLOOMNF_CMD_ADD, list), number, bits, timeout_ms);
	return exchange(link, NULL, NULL);
}

int del(struct link *link, const char *list, uint32_t number, unsigned int bits)
{
	put_entries(request_for(link, BLOOMNF_CMD_DEL, list), number, bits, FOREVER);
	return exchange(link, NULL, NULL);
}

int set_action(struct link *link, const char *list, int action)
{
	put_action(request_for(link, BLOOMNF_CMD_LIST_SET, list), action);
	return exchange(link, NULL, NULL);
}

int flush(struct link *link, const char *list)
{
	request_for(link, BLOOMNF_CMD_LIST_FLUSH, list);
	return exchange(link, NULL, NULL);
}

int destroy(struct link *link, const char *list)
{
	request_for(link, BLOOMNF_CMD_LIST_DESTROY, list);
	return exchange(link, NULL, NULL);
}

int rebuild(struct link *link, uint32_t target_ppm)
{
	request(link, BLOOMNF_CMD_REBUILD);
	if (target_ppm)
		mnl_attr_put_u32(link->request, BLOOMNF_A_FP_TARGET_PPM, target_ppm);
	return exchange(link, NULL, NULL);
}

static void count_sample(const struct nlattr *attr, void *samples)
{
	*(unsigned int *)samples += mnl_attr_get_type(attr) == BLOOMNF_A_SAMPLE;
}

int watch(struct link *link, unsigned int *samples)
{
	put_u64(request(link, BLOOMNF_CMD_WATCH), BLOOMNF_A_CURSOR, 0);
	return exchange(link, samples ? count_sample : NULL, samples);
}

static void take_load_id(const struct nlattr *attr, void *id)
{
	if (mnl_attr_get_type(attr) == BLOOMNF_A_LOAD_ID)
		*(uint32_t *)id = mnl_attr_get_u32(attr);
}

int load_begin(struct link *link, const struct feed *feed, uint32_t *id)
{
	struct nlmsghdr *message = request_for(link, BLOOMNF_CMD_LOAD_BEGIN, feed->list);
	uint32_t hosts = 0, spans = 0;

	for (const struct run *run = feed->runs; run->count; run++)
		*(run->first == run->last ? &hosts : &spans) += run->count;
	put_action(message, feed->action);
	mnl_attr_put_u32(message, BLOOMNF_A_HOSTS4, hosts);
	mnl_attr_put_u32(message, BLOOMNF_A_SPANS4, spans);
	mnl_attr_put_u32(message, BLOOMNF_A_HOSTS6, feed->ipv4_only ? 0 : hosts);
	mnl_attr_put_u32(message, BLOOMNF_A_SPANS6, feed->ipv4_only ? 0 : spans);
	*id = 0;
	return exchange(link, take_load_id, id);
}

static int send_chunk(struct link *link, uint32_t id, int family, const void *chunk, size_t size)
{
	mnl_attr_put(request_load(link, BLOOMNF_CMD_LOAD_DATA, id),
		     family == AF_INET ? BLOOMNF_A_RANGES4 : BLOOMNF_A_RANGES6, size, chunk);
	return exchange(link, NULL, NULL);
}

static int send_family(struct link *link, const struct feed *feed, uint32_t id, int family)
{
	size_t width = address_size(family), used = 0;
	uint8_t chunk[CHUNK_SIZE];
	int result = 0;

	for (const struct run *run = feed->runs; run->count; run++) {
		for (uint32_t i = 0; i < run->count && !result; i++) {
			uint32_t first = run->first + i * run->step,
				 last = run->last + i * run->step;

			memcpy(chunk + used, range_start(family, first, last).bytes, width);
			memcpy(chunk + used + width, range_end(family, first, last).bytes, width);
			used = (used + 2 * width) % CHUNK_SIZE;
			if (!used)
				result = send_chunk(link, id, family, chunk, CHUNK_SIZE);
		}
	}
	return used ? send_chunk(link, id, family, chunk, used) : result;
}

int load_data(struct link *link, const struct feed *feed, uint32_t id)
{
	int result = send_family(link, feed, id, AF_INET);

	return result || feed->ipv4_only ? result : send_family(link, feed, id, AF_INET6);
}

int load_end(struct link *link, uint8_t command, uint32_t id)
{
	request_load(link, command, id);
	return exchange(link, NULL, NULL);
}

int stage(struct link *link, const struct feed *feed, uint32_t *id)
{
	int result = load_begin(link, feed, id);

	return result ? result : load_data(link, feed, *id);
}

int load(struct link *link, const struct feed *feed)
{
	uint32_t id;
	int result = stage(link, feed, &id);

	return result ? result : load_end(link, BLOOMNF_CMD_LOAD_COMMIT, id);
}

int restore(struct link *link, const uint32_t *ids, unsigned int count)
{
	request(link, BLOOMNF_CMD_RESTORE);
	for (unsigned int i = 0; i < count; i++)
		mnl_attr_put_u32(link->request, BLOOMNF_A_STAGED, ids[i]);
	return exchange(link, NULL, NULL);
}
