// SPDX-License-Identifier: GPL-2.0
/* Requests that only read. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/client/transport.h"
#include "lib/util.h"

#define LISTS_ATTEMPTS 10

static void take_list_info(const struct nlmsghdr *reply, void *arg)
{
	struct list_info *info = arg;
	const struct nlattr *attr;

	*info = (struct list_info){ .age_ms = NEVER_LOADED };
	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		switch (mnl_attr_get_type(attr)) {
		case BLOOMNF_A_LIST:
			get_string(attr, info->name, sizeof(info->name));
			break;
		case BLOOMNF_A_AGE_MS:
			info->age_ms = get_number(attr);
			break;
		case BLOOMNF_A_LOADED:
			info->loaded = get_number(attr);
			break;
		case BLOOMNF_A_ADDED:
			info->added = get_number(attr);
			break;
		case BLOOMNF_A_PACKETS:
			info->packets = get_number(attr);
			break;
		case BLOOMNF_A_BYTES:
			info->bytes = get_number(attr);
			break;
		case BLOOMNF_A_MEMORY_BYTES:
			info->memory_bytes = get_number(attr);
			break;
		default:
			get_policy(attr, &info->policy);
		}
	}
}

int client_get_list(struct client *client, const char *list, struct list_info *info)
{
	request_start_list(client, BLOOMNF_CMD_LIST_GET, list);
	return request_do(client, take_list_info, info);
}

static void take_next_list(const struct nlmsghdr *reply, void *arg)
{
	struct lists *lists = arg;

	lists->at = xreallocarray(lists->at, lists->count + 1, sizeof(*lists->at));
	take_list_info(reply, &lists->at[lists->count++]);
}

int client_get_lists(struct client *client, struct lists *lists)
{
	lists->at = NULL;
	for (int attempt = 0; attempt < LISTS_ATTEMPTS; attempt++) {
		int err;

		lists->count = 0;
		request_start(client, BLOOMNF_CMD_LIST_GET, 0);
		err = request_dump(client, take_next_list, lists);
		if (err != -EAGAIN)
			return err;
	}
	notice("the lists keep changing while they are read; try again");
	return -EBUSY;
}

static void take_contents(const struct nlmsghdr *reply, void *arg)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		get_contents(attr, arg);
}

int client_show(struct client *client, const char *list, const struct range *within,
		const struct list_visitor *visitor)
{
	struct nlmsghdr *request = request_start_list(client, BLOOMNF_CMD_LIST_SHOW, list);

	if (within)
		put_entry(request, BLOOMNF_A_WITHIN, &(struct entry){ *within, FOREVER });
	return request_dump(client, take_contents, (void *)visitor);
}

static void match_loaded(const struct range *range, void *arg)
{
	struct match *match = arg;

	match->is_loaded = true;
	match->loaded = *range;
}

static void match_added(const struct entry *entry, void *arg)
{
	struct match *match = arg;

	entries_append(&match->added, entry);
}

static void add_match(struct verdict *verdict, const struct nlattr *nest)
{
	const struct nlattr *attr;
	struct match *match;

	verdict->matches = xreallocarray(verdict->matches, verdict->nr_matches + 1, sizeof(*match));
	match = &verdict->matches[verdict->nr_matches++];
	*match = (struct match){ 0 };
	mnl_attr_for_each_nested(attr, nest) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_LIST)
			get_string(attr, match->list, sizeof(match->list));
		get_policy(attr, &match->policy);
		get_contents(attr, &(struct list_visitor){ match_loaded, match_added, match });
	}
}

static void take_verdict(const struct nlmsghdr *reply, void *arg)
{
	struct verdict *verdict = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_BLOCKED)
			verdict->blocked = true;
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ANSWER)
			verdict->answer = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_MATCH)
			add_match(verdict, attr);
	}
}

int client_query(struct client *client, const struct range *address, struct verdict *verdict)
{
	*verdict = (struct verdict){ 0 };
	put_address(request_start(client, BLOOMNF_CMD_QUERY, 0), BLOOMNF_A_ADDRESS, address);
	return request_do(client, take_verdict, verdict);
}

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->nr_matches; i++)
		entries_free(&verdict->matches[i].added);
	free(verdict->matches);
}

static void take_stats(const struct nlmsghdr *reply, void *arg)
{
	struct stats *stats = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type <= BLOOMNF_A_STATS_MAX) {
			stats->value[type] = get_number(attr);
			stats->known[type] = true;
		}
	}
}

int client_get_stats(struct client *client, struct stats *stats)
{
	*stats = (struct stats){ 0 };
	request_start(client, BLOOMNF_CMD_STATS, 0);
	return request_do(client, take_stats, stats);
}

static void get_sample(const struct nlattr *nest, struct sample *sample)
{
	const struct nlattr *attr;

	memset(sample, 0, sizeof(*sample));
	mnl_attr_for_each_nested(attr, nest) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_SAMPLE_ADDRESS)
			get_address(attr, &sample->source);
		else if (type == BLOOMNF_A_SAMPLE_INTERFACE)
			get_string(attr, sample->interface, sizeof(sample->interface));
		else if (type == BLOOMNF_A_SAMPLE_LIST && sample->nr_lists < MAX_SAMPLE_LISTS)
			get_string(attr, sample->lists[sample->nr_lists++], LIST_NAME_SIZE);
	}
}

static void take_samples(const struct nlmsghdr *reply, void *arg)
{
	struct watch *watch = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_CURSOR)
			watch->cursor = get_number(attr);
		else if (type == BLOOMNF_A_DROPPED)
			watch->dropped = get_number(attr);
		else if (type == BLOOMNF_A_SAMPLE && watch->nr_samples < MAX_SAMPLES)
			get_sample(attr, &watch->samples[watch->nr_samples++]);
	}
}

int client_watch(struct client *client, struct watch *watch)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_WATCH, 0);

	if (watch->started)
		mnl_attr_put_u64(request, BLOOMNF_A_CURSOR, watch->cursor);
	watch->started = true;
	watch->nr_samples = 0;
	return request_do(client, take_samples, watch);
}
