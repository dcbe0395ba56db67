// SPDX-License-Identifier: GPL-2.0
/* Requests about matched packets. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/client/transport.h"

static int add_hitter(struct hitters *hitters, const struct nlattr *nest)
{
	struct hitter *hitter = reallocarray(hitters->at, hitters->count + 1, sizeof(*hitter));
	const struct nlattr *attr;

	if (!hitter)
		return -ENOMEM;
	hitters->at = hitter;
	hitter += hitters->count++;
	*hitter = (struct hitter){ .protocol = ABSENT, .port = ABSENT };
	mnl_attr_for_each_nested(attr, nest) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_HITTER_ADDRESS)
			get_address(attr, &hitter->address);
		else if (type == BLOOMNF_A_HITTER_PACKETS)
			hitter->packets = get_number(attr);
		else if (type == BLOOMNF_A_HITTER_ERROR)
			hitter->error = get_number(attr);
		else if (type == BLOOMNF_A_HITTER_HOST)
			get_address(attr, &hitter->host);
		else if (type == BLOOMNF_A_HITTER_DIRECTION)
			hitter->outbound = get_number(attr) == BLOOMNF_DIRECTION_OUT;
		else if (type == BLOOMNF_A_HITTER_PROTOCOL)
			hitter->protocol = get_number(attr);
		else if (type == BLOOMNF_A_HITTER_PORT)
			hitter->port = get_number(attr);
		else if (type == BLOOMNF_A_HITTER_LIST && hitter->nr_lists < MAX_HITTER_LISTS)
			get_string(attr, hitter->lists[hitter->nr_lists++], LIST_NAME_SIZE);
	}
	return 0;
}

static int take_hitters(const struct nlmsghdr *reply, void *hitters)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == BLOOMNF_A_HITTER && add_hitter(hitters, attr))
			return -ENOMEM;
	return 0;
}

static int compare_hitters(const void *left, const void *right)
{
	const struct hitter *a = left, *b = right;

	if (a->packets != b->packets)
		return a->packets < b->packets ? 1 : -1;
	return range_cmp(&a->address, &b->address);
}

void hitters_sort(struct hitters *hitters)
{
	if (hitters->count)
		qsort(hitters->at, hitters->count, sizeof(*hitters->at), compare_hitters);
}

int client_get_top(struct client *client, const char *list, struct hitters *top)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_TOP);
	int err;

	*top = (struct hitters){ 0 };
	if (list)
		put_list(request, list);
	err = request_dump(client, take_hitters, top);
	hitters_sort(top);
	return err;
}

static void get_sample(const struct nlattr *nest, struct sample *sample)
{
	const struct nlattr *attr;

	*sample = (struct sample){ .source_port = ABSENT, .destination_port = ABSENT };
	mnl_attr_for_each_nested(attr, nest) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_SAMPLE_ADDRESS)
			get_address(attr, &sample->address);
		else if (type == BLOOMNF_A_SAMPLE_DIRECTION)
			sample->outbound = get_number(attr) == BLOOMNF_DIRECTION_OUT;
		else if (type == BLOOMNF_A_SAMPLE_ACTION)
			sample->action = get_number(attr);
		else if (type == BLOOMNF_A_SAMPLE_INTERFACE)
			get_string(attr, sample->interface, sizeof(sample->interface));
		else if (type == BLOOMNF_A_SAMPLE_LIST && sample->nr_lists < MAX_SAMPLE_LISTS)
			get_string(attr, sample->lists[sample->nr_lists++], LIST_NAME_SIZE);
		else if (type == BLOOMNF_A_SAMPLE_SOURCE)
			get_address(attr, &sample->source);
		else if (type == BLOOMNF_A_SAMPLE_DESTINATION)
			get_address(attr, &sample->destination);
		else if (type == BLOOMNF_A_SAMPLE_PROTOCOL)
			sample->protocol = get_number(attr);
		else if (type == BLOOMNF_A_SAMPLE_SOURCE_PORT)
			sample->source_port = get_number(attr);
		else if (type == BLOOMNF_A_SAMPLE_DESTINATION_PORT)
			sample->destination_port = get_number(attr);
	}
}

static int take_samples(const struct nlmsghdr *reply, void *arg)
{
	struct watch *watch = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_CURSOR)
			watch->cursor = get_number(attr);
		else if (type == BLOOMNF_A_DROPPED)
			watch->dropped = get_number(attr);
		else if (type == BLOOMNF_A_OUTBOUND)
			watch->outbound = get_number(attr);
		else if (type == BLOOMNF_A_OFFENDER && add_hitter(&watch->offenders, attr))
			return -ENOMEM;
		else if (type == BLOOMNF_A_SAMPLE && watch->nr_samples < MAX_SAMPLES)
			get_sample(attr, &watch->samples[watch->nr_samples++]);
	}
	return take_hitters(reply, &watch->victims);
}

int client_watch(struct client *client, struct watch *watch)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_WATCH);
	int err;

	mnl_attr_put(request, BLOOMNF_A_PRIVATE, 0, "");
	if (watch->list)
		put_list(request, watch->list);
	if (watch->within)
		put_entry(request, BLOOMNF_A_WITHIN,
			  &(struct entry){ .prefix = *watch->within, .timeout_ms = FOREVER });
	if (watch->tallies)
		mnl_attr_put(request, BLOOMNF_A_TALLY, 0, "");
	if (watch->started)
		mnl_attr_put_u64(request, BLOOMNF_A_CURSOR, watch->cursor);
	watch->started = true;
	watch->nr_samples = 0;
	watch->victims.count = 0;
	watch->offenders.count = 0;
	err = request_do(client, take_samples, watch);
	hitters_sort(&watch->victims);
	hitters_sort(&watch->offenders);
	return err;
}
