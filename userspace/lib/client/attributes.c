// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/genetlink.h>
#include <string.h>

#include "lib/client/attributes.h"

/* A name that is too long stays so, for the module to refuse, but cannot overflow. */
void put_list(struct nlmsghdr *request, const char *list)
{
	char name[LIST_NAME_SIZE + 1] = "";

	memcpy(name, list, strnlen(list, LIST_NAME_SIZE));
	mnl_attr_put_strz(request, BLOOMNF_A_LIST, name);
}

static void put_scope(struct nlmsghdr *request, const struct bloomnf_scope *scope)
{
	struct nlattr *nest;

	if (!scope_is_pattern(scope)) {
		mnl_attr_put_strz(request, BLOOMNF_A_INTERFACE, scope->name);
		return;
	}
	nest = mnl_attr_nest_start(request, BLOOMNF_A_INTERFACE_PATTERN);
	mnl_attr_put_strz(request, BLOOMNF_A_PATTERN_NAME, scope->name);
	if (scope->wildcard)
		mnl_attr_put(request, BLOOMNF_A_PATTERN_WILDCARD, 0, "");
	if (scope->negated)
		mnl_attr_put(request, BLOOMNF_A_PATTERN_NEGATED, 0, "");
	mnl_attr_nest_end(request, nest);
}

static void put_ports(struct nlmsghdr *request, uint16_t type, const struct bloomnf_ports *set,
		      uint32_t size)
{
	for (const struct bloomnf_ports *ports = set; ports < set + size; ports++) {
		struct nlattr *nest = mnl_attr_nest_start(request, type);

		mnl_attr_put_u32(request, BLOOMNF_A_PORTS_PROTOCOL, ports->protocol);
		mnl_attr_put_u32(request, BLOOMNF_A_PORTS_FIRST, ports->first);
		mnl_attr_put_u32(request, BLOOMNF_A_PORTS_LAST, ports->last);
		mnl_attr_nest_end(request, nest);
	}
}

static void put_rule(struct nlmsghdr *request, const struct bloomnf_policy *policy)
{
	struct nlattr *nest = mnl_attr_nest_start(request, BLOOMNF_A_AUTOBAN);
	const struct bloomnf_rule *rule = &policy->rule;

	if (bloomnf_policy_has_rule(policy)) {
		mnl_attr_put_u32(request, BLOOMNF_A_RULE_LIMIT, rule->limit);
		mnl_attr_put_u32(request, BLOOMNF_A_RULE_WINDOW_S, rule->window_s);
		mnl_attr_put_u32(request, BLOOMNF_A_RULE_TIMEOUT_S, rule->timeout_s);
		mnl_attr_put_u32(request, BLOOMNF_A_RULE_MAX_ENTRIES, rule->max_entries);
		put_ports(request, BLOOMNF_A_RULE_PORTS, rule->ports, rule->nr_ports);
	}
	mnl_attr_nest_end(request, nest);
}

static void put_protected(struct nlmsghdr *request, const struct bloomnf_protected *protected)
{
	if (!protected)
		mnl_attr_put(request, BLOOMNF_A_FOR_ANY, 0, "");
	for (size_t i = 0; i < protected_count(protected); i++)
		put_entry(request, protected->at[i].is_excluded ? BLOOMNF_A_NOT_FOR : BLOOMNF_A_FOR,
			  &(struct entry){ .prefix = protected->at[i].prefix,
					   .timeout_ms = FOREVER });
}

void put_policy(struct nlmsghdr *request, const struct bloomnf_policy_change *change)
{
	const struct bloomnf_policy *to = &change->to;

	if (change->set_action)
		mnl_attr_put_u32(request, BLOOMNF_A_ACTION, to->action);
	if (change->set_mark)
		mnl_attr_put_u32(request, BLOOMNF_A_MARK, to->mark);
	if (change->set_direction)
		mnl_attr_put_u32(request, BLOOMNF_A_DIRECTION, to->direction);
	if (change->set_replies)
		mnl_attr_put_u32(request, BLOOMNF_A_REPLIES, to->replies);
	if (change->set_log)
		mnl_attr_put_u32(request, BLOOMNF_A_LOG, to->log);
	for (enum family family = IPV4; family < NR_FAMILIES; family++)
		if (change->set_widen[family])
			mnl_attr_put_u32(request, BLOOMNF_A_WIDEN4 + family,
					 to->widen[family] ?: family_bits(family));
	if (change->set_protected)
		put_protected(request, to->protected);
	if (change->set_interfaces && !to->nr_interfaces)
		mnl_attr_put(request, BLOOMNF_A_ANY_INTERFACE, 0, "");
	if (change->set_ports && !to->nr_ports)
		mnl_attr_put(request, BLOOMNF_A_ANY_PORT, 0, "");
	for (unsigned int i = 0; i < to->nr_interfaces; i++)
		put_scope(request, &to->interfaces[i]);
	put_ports(request, BLOOMNF_A_PORTS, to->ports, to->nr_ports);
	if (change->set_rule)
		put_rule(request, to);
}

void put_address(struct nlmsghdr *request, uint16_t type, const struct range *range)
{
	uint8_t bytes[16];

	address_to_bytes(range->family, range->first, bytes);
	mnl_attr_put(request, type, family_bits(range->family) / 8, bytes);
}

void put_entry(struct nlmsghdr *request, uint16_t type, const struct entry *entry)
{
	struct nlattr *nest = mnl_attr_nest_start(request, type);
	const struct range *prefix = &entry->prefix;

	put_address(request, BLOOMNF_A_ENTRY_ADDRESS, prefix);
	if (u128_cmp(prefix->first, prefix->last))
		mnl_attr_put_u32(request, BLOOMNF_A_ENTRY_PREFIX_LEN, range_prefix_len(prefix));
	if (entry->timeout_ms != FOREVER)
		mnl_attr_put_u64(request, BLOOMNF_A_ENTRY_TIMEOUT_MS, entry->timeout_ms);
	if (entry->comment)
		mnl_attr_put_strz(request, BLOOMNF_A_ENTRY_COMMENT, entry->comment);
	if (entry->added_at)
		mnl_attr_put_u64(request, BLOOMNF_A_ENTRY_ADDED_AT, entry->added_at);
	if (entry->packets && entry->packets != NOT_COUNTED)
		mnl_attr_put_u64(request, BLOOMNF_A_ENTRY_PACKETS, entry->packets);
	mnl_attr_nest_end(request, nest);
}

uint64_t get_number(const struct nlattr *attr)
{
	switch (mnl_attr_get_payload_len(attr)) {
	case sizeof(uint32_t):
		return mnl_attr_get_u32(attr);
	case sizeof(uint64_t):
		return mnl_attr_get_u64(attr);
	default:
		return 0;
	}
}

void get_string(const struct nlattr *attr, char *text, size_t size)
{
	size_t len = strnlen(mnl_attr_get_payload(attr), mnl_attr_get_payload_len(attr));

	if (len >= size)
		len = size - 1;
	memcpy(text, mnl_attr_get_payload(attr), len);
	text[len] = '\0';
}

bool get_address(const struct nlattr *attr, struct range *address)
{
	return range_from_bytes(mnl_attr_get_payload(attr), mnl_attr_get_payload_len(attr),
				address);
}

bool get_entry(const struct nlattr *nest, struct entry *entry, char comment[COMMENT_SIZE])
{
	struct range *prefix = &entry->prefix;
	const struct nlattr *attr;
	uint64_t len = UINT64_MAX;
	bool found = false;

	*entry = (struct entry){ .timeout_ms = FOREVER, .packets = NOT_COUNTED };
	*comment = '\0';
	mnl_attr_for_each_nested(attr, nest) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_ADDRESS)
			found = get_address(attr, prefix);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_PREFIX_LEN)
			len = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_TIMEOUT_MS)
			entry->timeout_ms = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_COMMENT)
			get_string(attr, comment, COMMENT_SIZE);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_ADDED_AT)
			entry->added_at = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_ENTRY_PACKETS)
			entry->packets = get_number(attr);
	}
	if (*comment)
		entry->comment = comment;
	if (found && len < family_bits(prefix->family))
		*prefix = range_from_prefix(prefix->family, prefix->first, len);
	return found;
}

static void get_pattern(const struct nlattr *nest, struct bloomnf_scope *scope)
{
	const struct nlattr *attr;

	mnl_attr_for_each_nested(attr, nest) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_PATTERN_NAME)
			get_string(attr, scope->name, sizeof(scope->name));
		scope->wildcard |= mnl_attr_get_type(attr) == BLOOMNF_A_PATTERN_WILDCARD;
		scope->negated |= mnl_attr_get_type(attr) == BLOOMNF_A_PATTERN_NEGATED;
	}
}

static void get_ports(const struct nlattr *nest, struct bloomnf_ports *ports)
{
	const struct nlattr *attr;

	mnl_attr_for_each_nested(attr, nest) {
		if (mnl_attr_get_type(attr) == BLOOMNF_A_PORTS_PROTOCOL)
			ports->protocol = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_PORTS_FIRST)
			ports->first = get_number(attr);
		else if (mnl_attr_get_type(attr) == BLOOMNF_A_PORTS_LAST)
			ports->last = get_number(attr);
	}
}

static void get_rule(const struct nlattr *nest, struct bloomnf_rule *rule)
{
	uint32_t *const numbers[] = {
		[BLOOMNF_A_RULE_LIMIT] = &rule->limit,
		[BLOOMNF_A_RULE_WINDOW_S] = &rule->window_s,
		[BLOOMNF_A_RULE_TIMEOUT_S] = &rule->timeout_s,
		[BLOOMNF_A_RULE_MAX_ENTRIES] = &rule->max_entries,
	};
	const struct nlattr *attr;

	mnl_attr_for_each_nested(attr, nest) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type < ARRAY_SIZE(numbers) && numbers[type])
			*numbers[type] = get_number(attr);
		else if (type == BLOOMNF_A_RULE_PORTS && rule->nr_ports < BLOOMNF_MAX_PORTS)
			get_ports(attr, &rule->ports[rule->nr_ports++]);
	}
}

void get_policy(const struct nlattr *attr, struct bloomnf_policy *policy)
{
	switch (mnl_attr_get_type(attr)) {
	case BLOOMNF_A_ACTION:
		policy->action = get_number(attr);
		break;
	case BLOOMNF_A_MARK:
		policy->mark = get_number(attr);
		break;
	case BLOOMNF_A_INTERFACE:
		if (policy->nr_interfaces < BLOOMNF_MAX_INTERFACES)
			get_string(attr, policy->interfaces[policy->nr_interfaces++].name,
				   IF_NAMESIZE);
		break;
	case BLOOMNF_A_INTERFACE_PATTERN:
		if (policy->nr_interfaces < BLOOMNF_MAX_INTERFACES)
			get_pattern(attr, &policy->interfaces[policy->nr_interfaces++]);
		break;
	case BLOOMNF_A_DIRECTION:
		policy->direction = get_number(attr);
		break;
	case BLOOMNF_A_REPLIES:
		policy->replies = get_number(attr);
		break;
	case BLOOMNF_A_LOG:
		policy->log = get_number(attr);
		break;
	case BLOOMNF_A_WIDEN4:
	case BLOOMNF_A_WIDEN6:
		policy->widen[mnl_attr_get_type(attr) - BLOOMNF_A_WIDEN4] = get_number(attr);
		break;
	case BLOOMNF_A_PORTS:
		if (policy->nr_ports < BLOOMNF_MAX_PORTS)
			get_ports(attr, &policy->ports[policy->nr_ports++]);
		break;
	case BLOOMNF_A_AUTOBAN:
		get_rule(attr, &policy->rule);
		break;
	}
}

static int get_protected(const struct nlattr *nest, struct bloomnf_policy *policy)
{
	struct protected_prefix prefix = { .is_excluded = mnl_attr_get_type(nest) ==
							  BLOOMNF_A_NOT_FOR };
	char comment[COMMENT_SIZE];
	struct entry entry;

	if (!get_entry(nest, &entry, comment))
		return -EBADMSG;
	prefix.prefix = entry.prefix;
	return policy_add_protected_prefix(policy, &prefix) ? -ENOMEM : 0;
}

int get_list_info(const struct nlmsghdr *reply, struct list_info *info)
{
	uint64_t *const numbers[] = {
		[BLOOMNF_A_AGE_MS] = &info->age_ms,
		[BLOOMNF_A_LOADED] = &info->loaded,
		[BLOOMNF_A_ADDED] = &info->added,
		[BLOOMNF_A_PACKETS] = &info->packets,
		[BLOOMNF_A_BYTES] = &info->bytes,
		[BLOOMNF_A_MEMORY_BYTES] = &info->memory_bytes,
		[BLOOMNF_A_UNIQUE_PACKETS] = &info->unique_packets,
		[BLOOMNF_A_REVERT_MS] = &info->revert_ms,
		[BLOOMNF_A_OWNER_VERSION] = &info->owner.version,
	};
	const struct nlattr *attr;
	int err = 0;

	*info = (struct list_info){ .age_ms = NEVER_LOADED, .unique_packets = NOT_COUNTED };
	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		info->same_loaded |= type == BLOOMNF_A_SAME_LOADED;
		info->only_changes |= type == BLOOMNF_A_ONLY_CHANGES;
		if (type == BLOOMNF_A_LIST)
			get_string(attr, info->name, sizeof(info->name));
		else if (type == BLOOMNF_A_OWNER)
			get_string(attr, info->owner.name, sizeof(info->owner.name));
		else if (type < ARRAY_SIZE(numbers) && numbers[type])
			*numbers[type] = get_number(attr);
		else if (type == BLOOMNF_A_FOR || type == BLOOMNF_A_NOT_FOR)
			err = err ?: get_protected(attr, &info->policy);
		else
			get_policy(attr, &info->policy);
	}
	policy_share_protected(&info->policy);
	return err;
}

static int get_ranges(const struct nlattr *attr, enum family family,
		      const struct list_visitor *visitor)
{
	const uint8_t *bytes = mnl_attr_get_payload(attr);
	size_t len = mnl_attr_get_payload_len(attr);
	size_t width = family_bits(family) / 8;
	struct range range = { .family = family };
	int err = 0;

	for (size_t at = 0; !err && at + 2 * width <= len; at += 2 * width) {
		range.first = address_from_bytes(family, bytes + at);
		range.last = address_from_bytes(family, bytes + at + width);
		err = visitor->loaded(&range, visitor->arg);
	}
	return err;
}

int get_contents(const struct nlattr *attr, const struct list_visitor *visitor)
{
	uint16_t type = mnl_attr_get_type(attr);
	char comment[COMMENT_SIZE];
	struct entry entry;

	if ((type == BLOOMNF_A_RANGES4 || type == BLOOMNF_A_RANGES6) && visitor->loaded)
		return get_ranges(attr, type == BLOOMNF_A_RANGES4 ? IPV4 : IPV6, visitor);
	if ((type != BLOOMNF_A_ENTRY && type != BLOOMNF_A_DELETED) || !visitor->added ||
	    !get_entry(attr, &entry, comment))
		return 0;
	if (type == BLOOMNF_A_DELETED)
		entry.timeout_ms = DELETED;
	return visitor->added(&entry, visitor->arg);
}
