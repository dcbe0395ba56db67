// SPDX-License-Identifier: GPL-2.0
/* Apart from the other steps, so that the backends link nothing else. */
#include <errno.h>

#include "change/log.h"

/* A module that has run since before an upgrade refuses even to clear what it does not know. */
static struct bloomnf_policy_change needed_part(const struct bloomnf_policy_change *change,
						const struct bloomnf_policy *old)
{
	struct bloomnf_policy_change part = change ? *change : (struct bloomnf_policy_change){ 0 };

	part.set_protected &= old->protected || part.to.protected;
	part.set_rule &= bloomnf_policy_has_rule(old) || bloomnf_policy_has_rule(&part.to);
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		part.set_widen[family] &= old->widen[family] || part.to.widen[family];
	return part;
}

static int send_change(struct client *client, const struct change *change,
		       const struct bloomnf_policy_change *policy, struct plan *plan)
{
	const char *list = change->list;
	uint32_t id;

	if (change->destroy)
		return client_destroy(client, list);
	if (change->clear)
		return client_flush(client, list);
	if (change->del)
		return client_del(client, list, change->del, &plan->deleted);
	if (change->add)
		return client_add(client, list, policy, change->add, change->revert_ms,
				  &plan->result);
	if (!change->loaded)
		return client_set(client, list, policy, change->revert_ms, &plan->result);
	return client_stage(client, list, policy, change->loaded, change->age_ms, &change->owner, &id) ?:
		       client_commit(client, id, change->revert_ms, &plan->result);
}

int change_apply(struct client *client, const struct change *change, struct plan *plan)
{
	struct bloomnf_policy_change policy;
	int err = 0;

	if (!*plan->old.name && !policy_change_is_empty(change->policy))
		err = client_get_list(client, change->list, &plan->old);
	if (err && err != -ENOENT)
		return err;
	policy = needed_part(change->policy, &plan->old.policy);
	err = send_change(client, change, &policy, plan);
	plan->result.policy.protected = policy.set_protected ? policy.to.protected :
							       plan->old.policy.protected;
	if (!err && !change->is_renewal)
		log_change(change, plan);
	return err;
}
