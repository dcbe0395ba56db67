// SPDX-License-Identifier: GPL-2.0
/* What a test can learn of the module's state through its public interfaces. */
#include <stdio.h>
#include <string.h>

#include "ops.h"

#define FNV_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

struct wanted {
	uint16_t type;
	bool found;
	uint64_t value;
};

static void take_wanted(const struct nlattr *attr, void *arg)
{
	struct wanted *wanted = arg;

	if (mnl_attr_get_type(attr) != wanted->type)
		return;
	wanted->found = true;
	if (mnl_attr_get_payload_len(attr) == sizeof(wanted->value))
		wanted->value = mnl_attr_get_u64(attr);
}

uint64_t statistic(struct link *link, uint16_t type)
{
	struct wanted wanted = { .type = type };

	request(link, BLOOMNF_CMD_STATS);
	ACCEPTED(link, exchange(link, take_wanted, &wanted));
	ASSERT(wanted.found);
	return wanted.value;
}

bool is_blocked(struct link *link, struct address address)
{
	struct wanted blocked = { .type = BLOOMNF_A_BLOCKED };

	mnl_attr_put(request(link, BLOOMNF_CMD_QUERY), BLOOMNF_A_ADDRESS,
		     address_size(address.family), address.bytes);
	ACCEPTED(link, exchange(link, take_wanted, &blocked));
	return blocked.found;
}

static void hash_bytes(uint64_t *hash, const void *data, size_t size)
{
	for (const uint8_t *byte = data; size; size--)
		*hash = (*hash ^ *byte++) * FNV_PRIME;
}

static void hash_payload(uint64_t *hash, const struct nlattr *attr)
{
	hash_bytes(hash, mnl_attr_get_payload(attr), mnl_attr_get_payload_len(attr));
}

/* Of a timeout, only that there is one. Counts and times of adding differ from run to run. */
static void hash_contents(const struct nlattr *attr, void *hash)
{
	const struct nlattr *field;

	if (mnl_attr_get_type(attr) == BLOOMNF_A_RANGES4 ||
	    mnl_attr_get_type(attr) == BLOOMNF_A_RANGES6)
		hash_payload(hash, attr);
	if (mnl_attr_get_type(attr) != BLOOMNF_A_ENTRY)
		return;
	mnl_attr_for_each_nested(field, attr) {
		switch (mnl_attr_get_type(field)) {
		case BLOOMNF_A_ENTRY_ADDRESS:
		case BLOOMNF_A_ENTRY_PREFIX_LEN:
		case BLOOMNF_A_ENTRY_COMMENT:
			hash_payload(hash, field);
			/* fall through */
		case BLOOMNF_A_ENTRY_TIMEOUT_MS:
			hash_bytes(hash, &field->nla_type, sizeof(field->nla_type));
		}
	}
}

uint64_t list_digest(struct link *link, const char *list)
{
	uint64_t hash = FNV_BASIS;

	request_for(link, BLOOMNF_CMD_LIST_SHOW, list);
	ACCEPTED(link, exchange(link, hash_contents, &hash));
	return link->interrupted ? 0 : hash;
}

struct summaries {
	uint64_t hash;
	unsigned int count;
	char names[BLOOMNF_MAX_LISTS][BLOOMNF_MAX_NAME_LEN + 1];
};

static void hash_summary(const struct nlattr *attr, void *arg)
{
	struct summaries *summaries = arg;

	switch (mnl_attr_get_type(attr)) {
	case BLOOMNF_A_LIST:
		ASSERT(summaries->count < BLOOMNF_MAX_LISTS);
		snprintf(summaries->names[summaries->count++], sizeof(summaries->names[0]), "%s",
			 mnl_attr_get_str(attr));
		/* fall through */
	case BLOOMNF_A_ACTION:
	case BLOOMNF_A_MARK:
	case BLOOMNF_A_INTERFACE:
	case BLOOMNF_A_AUTOBAN:
	case BLOOMNF_A_LOADED:
	case BLOOMNF_A_ADDED:
		hash_payload(&summaries->hash, attr);
	}
}

uint64_t digest(struct link *link)
{
	struct summaries summaries = { .hash = FNV_BASIS ^ STAT(link, FP_TARGET_PPM) };

	request(link, BLOOMNF_CMD_LIST_GET)->nlmsg_flags |= NLM_F_DUMP;
	ACCEPTED(link, exchange(link, hash_summary, &summaries));
	for (unsigned int i = 0; i < summaries.count; i++) {
		uint64_t contents = list_digest(link, summaries.names[i]);

		ASSERT(contents);
		hash_bytes(&summaries.hash, &contents, sizeof(contents));
	}
	return summaries.hash;
}

static unsigned int cap_megabytes;

void set_memory_cap(unsigned int megabytes)
{
	char text[16];

	cap_megabytes = megabytes;
	snprintf(text, sizeof(text), "%u", megabytes);
	ASSERT_EQ(write_text("/sys/module/bloomnf/parameters/max_memory_mb", text), 0);
}

static int reserve_hosts(struct link *link, uint32_t hosts, uint32_t *id)
{
	struct feed hog = { "hog", KEEP_ACTION, { HOSTS(0, hosts) }, .ipv4_only = true };

	return load_begin(link, &hog, id);
}

static uint32_t most_hosts(struct link *link)
{
	uint32_t hosts = 0, id;

	for (uint32_t step = 1 << 20; step >= 256; step /= 2) {
		int result = reserve_hosts(link, hosts + step, &id);

		if (result) {
			REFUSED(link, result, ENOSPC, "max_memory_mb");
			continue;
		}
		ACCEPTED(link, load_end(link, BLOOMNF_CMD_LOAD_ABORT, id));
		hosts += step;
	}
	return hosts;
}

uint32_t hog_memory(struct link *link, uint32_t spare_bytes)
{
	uint32_t hosts = most_hosts(link), spare_hosts, id;

	/* Staging goes 3/16 past the cap. A host of a large list takes 17 bits. */
	if (spare_bytes)
		spare_bytes += cap_megabytes * (1 << 20) / 16 * 3;
	spare_hosts = spare_bytes * 8 / 17;
	ASSERT(hosts >= spare_hosts);
	ACCEPTED(link, reserve_hosts(link, hosts - spare_hosts, &id));
	return id;
}

/* kmemleak cannot see a charge that is never returned. Hosts measure the room in
 * pages, and entries the rest.
 */
uint64_t room_under_cap(void)
{
	struct link *link = link_in_new_namespace();
	uint32_t hosts, entries = 0, id;

	set_memory_cap(1);
	/* The worker of a dying namespace may take some of the room in between. */
	EVENTUALLY(!reserve_hosts(link, hosts = most_hosts(link), &id));
	do {
		put_prefix(request_load(link, BLOOMNF_CMD_LOAD_DATA, id),
			   source(AF_INET, entries++), 32, FOREVER);
	} while (!exchange(link, NULL, NULL) && entries < 1000);
	set_memory_cap(0);
	link_close(link);
	return hosts * 1000ULL + entries;
}
