// SPDX-License-Identifier: GPL-2.0
/* Requests that only read. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/client/transport.h"

#define LISTS_ATTEMPTS 10

static int take_list_info(const struct nlmsghdr *reply, void *arg)
{
	struct list_info *info = arg;
	uint64_t *const numbers[] = {
		[BLOOMNF_A_AGE_MS] = &info->age_ms,
		[BLOOMNF_A_LOADED] = &info->loaded,
		[BLOOMNF_A_ADDED] = &info->added,
		[BLOOMNF_A_PACKETS] = &info->packets,
		[BLOOMNF_A_BYTES] = &info->bytes,
		[BLOOMNF_A_MEMORY_BYTES] = &info->memory_bytes,
		[BLOOMNF_A_UNIQUE_PACKETS] = &info->unique_packets,
		[BLOOMNF_A_COMMENTS] = &info->comments,
		[BLOOMNF_A_REVERT_MS] = &info->revert_ms,
	};
	const struct nlattr *attr;

	*info = (struct list_info){ .age_ms = NEVER_LOADED, .unique_packets = NOT_COUNTED };
	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_LIST)
			get_string(attr, info->name, sizeof(info->name));
		else if (type < ARRAY_SIZE(numbers) && numbers[type])
			*numbers[type] = get_number(attr);
		else
			get_policy(attr, &info->policy);
	}
	return 0;
}

int client_get_list(struct client *client, const char *list, struct list_info *info)
{
	request_start_list(client, BLOOMNF_CMD_LIST_GET, list);
	return request_do(client, take_list_info, info);
}

static int take_next_list(const struct nlmsghdr *reply, void *arg)
{
	struct lists *lists = arg;
	struct list_info *at = reallocarray(lists->at, lists->count + 1, sizeof(*at));

	if (!at)
		return -ENOMEM;
	lists->at = at;
	return take_list_info(reply, &at[lists->count++]);
}

/* An older module has no unconfirmed changes to leave out. */
static int start_dump(struct client *client, uint8_t command, bool confirmed,
		      struct nlmsghdr **request)
{
	int accepts = confirmed ? module_accepts(client, BLOOMNF_A_CONFIRMED) : 0;

	*request = request_start(client, command);
	if (accepts > 0)
		mnl_attr_put(*request, BLOOMNF_A_CONFIRMED, 0, "");
	return accepts < 0 ? accepts : 0;
}

static int get_lists(struct client *client, bool confirmed, struct lists *lists)
{
	lists->at = NULL;
	for (int attempt = 0; attempt < LISTS_ATTEMPTS; attempt++) {
		struct nlmsghdr *request;
		int err;

		lists->count = 0;
		err = start_dump(client, BLOOMNF_CMD_LIST_GET, confirmed, &request) ?:
			      request_dump(client, take_next_list, lists);
		if (err != -EAGAIN)
			return err;
	}
	return error_set(client_error(client), -EBUSY,
			 "the lists keep changing while they are read; try again");
}

int client_get_lists(struct client *client, struct lists *lists)
{
	return get_lists(client, false, lists);
}

int client_get_confirmed_lists(struct client *client, struct lists *lists)
{
	return get_lists(client, true, lists);
}

struct showing {
	const struct list_visitor *visitor;
	bool has_summary;
};

static int take_contents(const struct nlmsghdr *reply, void *arg)
{
	struct showing *showing = arg;
	const struct list_visitor *visitor = showing->visitor;
	const struct nlattr *attr;
	struct list_info info;
	int err = 0;

	if (!showing->has_summary) {
		take_list_info(reply, &info);
		showing->has_summary = *info.name;
		if (showing->has_summary && visitor->summary)
			visitor->summary(&info, visitor->arg);
	}
	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		err = err ?: get_contents(attr, visitor);
	return err;
}

int client_show(struct client *client, const char *list, const struct range *within,
		const struct list_visitor *visitor)
{
	struct showing showing = { .visitor = visitor };
	struct nlmsghdr *request;
	int err;

	err = start_dump(client, BLOOMNF_CMD_LIST_SHOW, visitor->confirmed, &request);
	if (err)
		return err;
	put_list(request, list);
	if (within)
		put_entry(request, BLOOMNF_A_WITHIN,
			  &(struct entry){ .prefix = *within, .timeout_ms = FOREVER });
	err = request_dump(client, take_contents, &showing);
	return err == -EAGAIN && showing.has_summary ? 0 : err;
}

static int keep_loaded(const struct range *range, void *contents)
{
	return addrset_add(&((struct contents *)contents)->loaded, range);
}

static int keep_added(const struct entry *entry, void *contents)
{
	return entries_append(&((struct contents *)contents)->added, entry);
}

int client_get_contents(struct client *client, const char *list, const struct range *within,
			struct contents *contents)
{
	return client_show(client, list, within,
			   &(struct list_visitor){
				   .loaded = keep_loaded, .added = keep_added, .arg = contents });
}

static int match_loaded(const struct range *range, void *arg)
{
	struct match *match = arg;

	match->is_loaded = true;
	match->loaded = *range;
	return 0;
}

static int match_added(const struct entry *entry, void *match)
{
	return entries_append(&((struct match *)match)->added, entry);
}

static int add_match(struct verdict *verdict, const struct nlattr *nest)
{
	struct match *match = reallocarray(verdict->matches, verdict->nr_matches + 1,
					   sizeof(*match));
	struct list_visitor visitor = { .loaded = match_loaded, .added = match_added };
	const struct nlattr *attr;
	int err = 0;

	if (!match)
		return -ENOMEM;
	verdict->matches = match;
	match += verdict->nr_matches++;
	*match = (struct match){ 0 };
	visitor.arg = match;
	mnl_attr_for_each_nested(attr, nest) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_LIST)
			get_string(attr, match->list, sizeof(match->list));
		get_policy(attr, &match->policy);
		err = err ?: get_contents(attr, &visitor);
	}
	return err;
}

static int take_verdict(const struct nlmsghdr *reply, void *arg)
{
	struct verdict *verdict = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_BLOCKED)
			verdict->blocked = true;
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ANSWER)
			verdict->answer = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_MATCH && add_match(verdict, attr))
			return -ENOMEM;
	}
	return 0;
}

int client_query(struct client *client, const struct range *address,
		 const struct bloomnf_policy_change *about, struct verdict *verdict)
{
	struct nlmsghdr *request;

	*verdict = (struct verdict){ 0 };
	if (about && require_attribute(client, BLOOMNF_A_DIRECTION,
				       "a query with --port, --direction or --interface"))
		return -EOPNOTSUPP;
	request = request_start(client, BLOOMNF_CMD_QUERY);
	put_address(request, BLOOMNF_A_ADDRESS, address);
	if (about)
		put_policy(request, about);
	return request_do(client, take_verdict, verdict);
}

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->nr_matches; i++)
		entries_free(&verdict->matches[i].added);
	free(verdict->matches);
}

static int take_stats(const struct nlmsghdr *reply, void *arg)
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
	return 0;
}

int client_get_stats(struct client *client, struct stats *stats)
{
	*stats = (struct stats){ 0 };
	request_start(client, BLOOMNF_CMD_STATS);
	return request_do(client, take_stats, stats);
}
