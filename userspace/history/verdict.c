// SPDX-License-Identifier: GPL-2.0
/* The verdict changes only at the interfaces, ports and protected addresses that the policies
 * name, so it is enough to try those.
 */
#include <string.h>

#include "history/verdict.h"

struct trial {
	const struct bloomnf_policy *about;
	const struct bloomnf_policy *policies[2 * MAX_LISTS];
	size_t nr_policies;
	struct bloomnf_meta meta;
};

static bool drops(const struct trial *trial)
{
	struct bloomnf_verdict verdict = { 0 };

	for (size_t i = 0; i < trial->nr_policies; i++)
		policy_add_to_verdict(trial->policies[i], &trial->meta, &verdict);
	return bloomnf_verdict_drops(&verdict);
}

/* Protocol 0 stands for a packet without ports. */
static bool drops_port(struct trial *trial, uint8_t protocol, uint16_t port)
{
	trial->meta.port_state = protocol ? BLOOMNF_HAS_PORT : BLOOMNF_NO_PORT;
	trial->meta.protocol = protocol;
	trial->meta.port = port;
	return drops(trial);
}

static bool drops_some_port(struct trial *trial)
{
	if (trial->about->nr_ports)
		return drops_port(trial, trial->about->ports->protocol, trial->about->ports->first);
	for (size_t i = 0; i < trial->nr_policies; i++) {
		const struct bloomnf_ports *ports = trial->policies[i]->ports;

		for (; ports < trial->policies[i]->ports + trial->policies[i]->nr_ports; ports++)
			if (drops_port(trial, ports->protocol, ports->first) ||
			    drops_port(trial, ports->protocol, ports->last + 1))
				return true;
	}
	return drops_port(trial, 0, 0);
}

static bool drops_on(struct trial *trial, const struct bloomnf_scope *scope)
{
	char name[IF_NAMESIZE + 1];
	bool result = false;

	/* No name has a slash, so that stands for what only the wildcard matches. */
	snprintf(name, sizeof(name), "%s%s", scope->name, scope->wildcard ? "/" : "");
	trial->meta.interface = name;
	for (uint8_t way = BLOOMNF_DIRECTION_IN; !result && way <= BLOOMNF_DIRECTION_OUT; way++) {
		trial->meta.direction = way;
		result = (trial->about->direction ?: way) & way && drops_some_port(trial);
	}
	trial->meta.interface = NULL;
	return result;
}

static bool drops_on_some_interface(struct trial *trial)
{
	if (trial->about->nr_interfaces)
		return drops_on(trial, trial->about->interfaces);
	for (size_t i = 0; i < trial->nr_policies; i++)
		for (unsigned int j = 0; j < trial->policies[i]->nr_interfaces; j++)
			if (drops_on(trial, &trial->policies[i]->interfaces[j]))
				return true;
	return drops_on(trial, &(struct bloomnf_scope){ 0 });
}

static bool drops_for(struct trial *trial, enum family family, struct u128 near)
{
	trial->meta.near_len = family_bits(family) / 8;
	address_to_bytes(family, near, trial->meta.near);
	return drops_on_some_interface(trial);
}

static bool drops_for_some(struct trial *trial, enum family family)
{
	if (trial->about->protected)
		return drops_for(trial, family, trial->about->protected->at->prefix.first);
	for (size_t i = 0; i < trial->nr_policies; i++) {
		const struct bloomnf_protected *protected = trial->policies[i]->protected;

		for (size_t j = 0; j < protected_count(protected); j++) {
			const struct range *prefix = &protected->at[j].prefix;

			if (prefix->family == family &&
			    (drops_for(trial, family, prefix->first) ||
			     drops_for(trial, family, u128_add(prefix->last, U128_ONE))))
				return true;
		}
	}
	return drops_for(trial, family, (struct u128){ 0 });
}

static void add_policy(struct trial *trial, const struct bloomnf_policy *policy)
{
	for (size_t i = 0; i < trial->nr_policies; i++)
		if (trial->policies[i] == policy)
			return;
	if (trial->nr_policies < ARRAY_SIZE(trial->policies))
		trial->policies[trial->nr_policies++] = policy;
}

/* A NAT64 address must get past the lists of both families. */
bool periods_block(const struct periods *periods, enum family family,
		   const struct bloomnf_policy *about)
{
	for (enum family listed = IPV4; listed < NR_FAMILIES; listed++) {
		struct trial trial = { .about = about };

		for (size_t i = 0; i < periods->count; i++)
			if (periods->at[i].entry.family == listed)
				add_policy(&trial, &periods->at[i].list->policy);
		if (drops_for_some(&trial, family))
			return true;
	}
	return false;
}
