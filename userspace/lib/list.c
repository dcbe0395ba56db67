// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/list.h"
#include "lib/util.h"

static const char *const action_names[] = {
	[BLOOMNF_ACTION_DROP] = "drop",
	[BLOOMNF_ACTION_ALLOW] = "allow",
	[BLOOMNF_ACTION_MARK] = "mark",
	[BLOOMNF_ACTION_COUNT] = "count",
};

const char *list_name_check(const char *name)
{
	if (!isalnum((unsigned char)*name))
		return "a list's name starts with a letter or a digit";
	if (strlen(name) > BLOOMNF_MAX_NAME_LEN)
		return "a list's name has at most 63 characters";
	for (; *name; name++)
		if (!isalnum((unsigned char)*name) && !strchr("_.-", *name))
			return "a list's name has only letters, digits, '_', '.' and '-'";
	return NULL;
}

const char *action_parse(const char *text, uint32_t *action)
{
	for (size_t i = 0; i < ARRAY_SIZE(action_names); i++) {
		if (!strcmp(text, action_names[i])) {
			*action = i;
			return NULL;
		}
	}
	return "the actions are drop, allow, mark and count";
}

const char *action_name(enum bloomnf_action action)
{
	return action < ARRAY_SIZE(action_names) ? action_names[action] : "unknown";
}

const char *policy_add_interface(struct bloomnf_policy *policy, const char *name)
{
	size_t len = strlen(name);

	if (!len || len >= IF_NAMESIZE)
		return "an interface's name has 1 to 15 characters";
	for (size_t i = 0; i < len; i++)
		if (!isgraph((unsigned char)name[i]) || strchr("/:", name[i]))
			return "an interface's name is printable ASCII without blanks, '/' or ':'";
	if (bloomnf_policy_names(policy, name))
		return NULL;
	if (policy->nr_interfaces == BLOOMNF_MAX_INTERFACES)
		return "a list has at most 16 interfaces";
	memcpy(policy->interfaces[policy->nr_interfaces++], name, len + 1);
	return NULL;
}

bool policy_acts_alike(const struct bloomnf_policy *a, const struct bloomnf_policy *b)
{
	for (unsigned int i = 0; i < a->nr_interfaces; i++)
		if (!bloomnf_policy_names(b, a->interfaces[i]))
			return false;
	return a->nr_interfaces == b->nr_interfaces && a->action == b->action &&
	       (a->action != BLOOMNF_ACTION_MARK || a->mark == b->mark);
}

bool policy_change_is_empty(const struct bloomnf_policy_change *change)
{
	return !change || !(change->set_action || change->set_mark || change->set_interfaces);
}

int entries_append(struct entries *entries, const struct entry *entry)
{
	if (entries->count == entries->capacity) {
		size_t capacity = entries->capacity * 2 + 16;
		struct entry *at = reallocarray(entries->at, capacity, sizeof(*at));

		if (!at)
			return -ENOMEM;
		*entries = (struct entries){ at, entries->count, capacity };
	}
	entries->at[entries->count++] = *entry;
	return 0;
}

struct cover {
	struct entries *entries;
	uint64_t timeout_ms;
};

static int append_prefix(const struct range *prefix, void *arg)
{
	struct cover *cover = arg;

	return entries_append(cover->entries, &(struct entry){ *prefix, cover->timeout_ms });
}

int entries_add(struct entries *entries, const struct range *range, uint64_t timeout_ms)
{
	return range_cover(range, append_prefix, &(struct cover){ entries, timeout_ms });
}

void entries_free(struct entries *entries)
{
	free(entries->at);
	*entries = (struct entries){ 0 };
}

void contents_free(struct contents *contents)
{
	addrset_free(&contents->loaded);
	entries_free(&contents->added);
}

bool decimal_parse(const char *text, uint64_t max, uint64_t *value)
{
	*value = 0;
	do {
		if (!isdigit((unsigned char)*text) || __builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *text - '0', value))
			return false;
	} while (*++text);
	return *value <= max;
}
