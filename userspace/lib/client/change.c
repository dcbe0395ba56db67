// SPDX-License-Identifier: GPL-2.0
/* Requests that take effect at once. */
#include <errno.h>

#include "lib/client/transport.h"

static int take_change_result(const struct nlmsghdr *reply, void *arg)
{
	struct change_result *result = arg;
	const struct nlattr *attr;

	if (!result)
		return 0;
	*result = (struct change_result){ 0 };
	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		result->created |= mnl_attr_get_type(attr) == BLOOMNF_A_CREATED;
		get_policy(attr, &result->policy);
	}
	return 0;
}

static int request_change(struct client *client, struct nlmsghdr *request, uint64_t revert_ms,
			  struct change_result *result)
{
	if (revert_ms)
		mnl_attr_put_u64(request, BLOOMNF_A_REVERT_MS, revert_ms);
	return request_do(client, take_change_result, result);
}

/* Starts a request that stands for all of @entries, however many they are. */
static int start_with_entries(struct client *client, uint8_t command, const char *list,
			      const struct entries *entries, struct nlmsghdr **request)
{
	uint32_t load_id;
	size_t next = 0;
	int err = stage_excess(client, entries, &next, &load_id);

	if (err)
		return err;
	*request = request_start_batch(client, command, entries, &next);
	if (!*request)
		return -ENOMEM;
	if (load_id)
		mnl_attr_put_u32(*request, BLOOMNF_A_LOAD_ID, load_id);
	if (list)
		put_list(*request, list);
	return 0;
}

int client_add(struct client *client, const char *list, const struct bloomnf_policy_change *policy,
	       const struct entries *entries, uint64_t revert_ms, struct change_result *result)
{
	struct nlmsghdr *request;
	int err = start_with_entries(client, BLOOMNF_CMD_ADD, list, entries, &request);

	if (err)
		return err;
	if (policy)
		put_policy(request, policy);
	return request_change(client, request, revert_ms, result);
}

static int take_del_result(const struct nlmsghdr *reply, void *arg)
{
	struct del_result *result = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_CHANGED)
			result->removed = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_CUT &&
			 result->nr_cut < BLOOMNF_MAX_LISTS)
			get_string(attr, result->cut[result->nr_cut++], LIST_NAME_SIZE);
	}
	return 0;
}

int client_del(struct client *client, const char *list, const struct entries *entries,
	       struct del_result *result)
{
	struct nlmsghdr *request;

	if (result) {
		result->removed = 0;
		result->nr_cut = 0;
	}
	if (!entries->count)
		return 0;
	return start_with_entries(client, BLOOMNF_CMD_DEL, list, entries, &request) ?:
		       request_do(client, result ? take_del_result : NULL, result);
}

int client_set(struct client *client, const char *list, const struct bloomnf_policy_change *policy,
	       uint64_t revert_ms, struct change_result *result)
{
	struct nlmsghdr *request = request_start_list(client, BLOOMNF_CMD_LIST_SET, list);

	if (policy)
		put_policy(request, policy);
	return request_change(client, request, revert_ms, result);
}

int client_commit(struct client *client, uint32_t load_id, uint64_t revert_ms,
		  struct change_result *result)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_LOAD_COMMIT);

	mnl_attr_put_u32(request, BLOOMNF_A_LOAD_ID, load_id);
	return request_change(client, request, revert_ms, result);
}

int client_confirm(struct client *client, const char *list)
{
	request_start_list(client, BLOOMNF_CMD_CONFIRM, list);
	return request_do(client, NULL, NULL);
}

int client_flush(struct client *client, const char *list)
{
	request_start_list(client, BLOOMNF_CMD_LIST_FLUSH, list);
	return request_do(client, NULL, NULL);
}

int client_destroy(struct client *client, const char *list)
{
	request_start_list(client, BLOOMNF_CMD_LIST_DESTROY, list);
	return request_do(client, NULL, NULL);
}

int client_zero(struct client *client, const char *list)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_ZERO);

	if (list)
		put_list(request, list);
	return request_do(client, NULL, NULL);
}

int client_rebuild(struct client *client, uint32_t fp_target_ppm)
{
	struct nlmsghdr *request = request_start(client, BLOOMNF_CMD_REBUILD);

	if (fp_target_ppm)
		mnl_attr_put_u32(request, BLOOMNF_A_FP_TARGET_PPM, fp_target_ppm);
	return request_do(client, NULL, NULL);
}
