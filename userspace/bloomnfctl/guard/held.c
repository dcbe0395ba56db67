// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/guard/held.h"

#define FETCH_ATTEMPTS 3

int collect_range(const struct range *range, void *set)
{
	addrset_add(set, range);
	return 0;
}

int describe_list(struct client *client, const char *name, struct list_info *list, bool *is_new)
{
	int err = client_get_list(client, name, list);

	*is_new = err == -ENOENT;
	if (!*is_new)
		return err;
	*list = (struct list_info){ .age_ms = NEVER_LOADED };
	snprintf(list->name, sizeof(list->name), "%s", name);
	if (!strcmp(name, ALLOW_LIST))
		list->policy.action = BLOOMNF_ACTION_ALLOW;
	return 0;
}

static void keep_loaded(const struct range *range, void *arg)
{
	addrset_add(&((struct contents *)arg)->loaded, range);
}

static void keep_added(const struct entry *entry, void *arg)
{
	entries_append(&((struct contents *)arg)->added, entry);
}

int fetch_contents(struct client *client, const char *list, const struct range *window,
		   struct contents *contents)
{
	const struct list_visitor keeper = { keep_loaded, keep_added, contents };
	int err = -EAGAIN;

	for (int attempt = 0; err == -EAGAIN && attempt < FETCH_ATTEMPTS; attempt++) {
		contents_free(contents);
		err = client_show(client, list, window, &keeper);
	}
	addrset_normalise(&contents->loaded);
	/* A list that never rests must not stop every other change: its last reading serves. */
	return err == -ENOENT || err == -EAGAIN ? 0 : err;
}

void contents_free(struct contents *contents)
{
	addrset_free(&contents->loaded);
	entries_free(&contents->added);
}

void contents_unite(struct addrset *set, const struct contents *contents)
{
	for (size_t i = 0; i < contents->added.count; i++)
		addrset_add(set, &contents->added.at[i].prefix);
	addrset_normalise(set);
	addrset_unite(set, &contents->loaded);
}

static int fetch_into(struct client *client, const char *list, const struct range *window,
		      struct addrset *set)
{
	struct contents contents = { 0 };
	int err = fetch_contents(client, list, window, &contents);

	contents_unite(set, &contents);
	contents_free(&contents);
	return err;
}

int fetch_by_action(struct client *client, const struct lists *lists, const char *except,
		    enum bloomnf_action action, const struct ingress *ingress,
		    const struct range *window, struct addrset *set)
{
	int err = 0;

	for (size_t i = 0; !err && i < lists->count; i++) {
		const struct list_info *list = &lists->at[i];

		if (list->policy.action == action && applies_at(&list->policy, ingress) &&
		    strcmp(list->name, except) != 0)
			err = fetch_into(client, list->name, window, set);
	}
	return err;
}

static int drops_on(struct client *client, const struct lists *lists, const char *list,
		    const char *interface, const struct range *window)
{
	struct addrset dropped = { 0 }, allowed = { 0 };
	int result = fetch_into(client, list, window, &dropped);
	struct ingress ingress = { 0 };

	snprintf(ingress.interface, sizeof(ingress.interface), "%s", interface);
	if (!result && count_ranges(&dropped))
		result = fetch_by_action(client, lists, list, BLOOMNF_ACTION_ALLOW, &ingress,
					 window, &allowed);
	if (!result) {
		addrset_subtract(&dropped, &allowed);
		result = addrset_overlaps(&dropped, window);
	}
	addrset_free(&dropped);
	addrset_free(&allowed);
	return result;
}

int list_drops_within(struct client *client, const struct lists *lists,
		      const struct list_info *list, const struct range *window)
{
	int result = 0;

	/* No scope names "", so it stands for the interfaces that none names. */
	if (!list->policy.nr_interfaces)
		return drops_on(client, lists, list->name, "", window);
	for (unsigned int i = 0; !result && i < list->policy.nr_interfaces; i++)
		result = drops_on(client, lists, list->name, list->policy.interfaces[i], window);
	return result;
}
