// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/fetch.h"
#include "common/program.h"

#define FETCH_ATTEMPTS 3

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

int fetch_contents(struct client *client, const char *list, const struct range *window,
		   struct contents *contents)
{
	int err = -EAGAIN;

	for (int attempt = 0; err == -EAGAIN && attempt < FETCH_ATTEMPTS; attempt++) {
		contents_free(contents);
		err = client_get_contents(client, list, window, contents);
	}
	or_exit(addrset_normalise(&contents->loaded));
	/* A list that keeps changing must not stop every other change, so take the last dump. */
	return err == -ENOENT || err == -EAGAIN ? 0 : err;
}

void contents_unite(struct addrset *set, const struct contents *contents)
{
	for (size_t i = 0; i < contents->added.count; i++)
		or_exit(addrset_add(set, &contents->added.at[i].prefix));
	or_exit(addrset_unite(set, &contents->loaded));
}

int fetch_set(struct client *client, const char *list, const struct range *window,
	      struct addrset *set)
{
	struct contents contents = { 0 };
	int err = fetch_contents(client, list, window, &contents);

	contents_unite(set, &contents);
	contents_free(&contents);
	return err;
}
