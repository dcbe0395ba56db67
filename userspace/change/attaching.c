// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/attaching.h"
#include "change/host/links.h"
#include "change/host/xdp.h"
#include "change/log.h"
#include "cli/program.h"

int remove_program(const char *interface)
{
	unsigned int ifindex = if_nametoindex(interface);
	int err = ifindex ? xdp_detach(ifindex) : 0;

	return err ? fail("cannot take the XDP program from %s: %s", interface, strerror(-err)) : 0;
}

static int undo_attach(struct client *client, const struct attachments *before, const char *name)
{
	const struct attachment *old = attachments_find(before, name);

	return old ? client_attach(client, old) : client_detach(client, name);
}

static int attach(struct client *client, const struct attachments *before,
		  const struct attachment *wanted, bool insist)
{
	const char *name = wanted->interface, *why;
	unsigned int ifindex;

	if (client_attach(client, wanted))
		return -1;
	ifindex = if_nametoindex(name);
	if (!ifindex) {
		print_line("there is no interface %s now; it is attached once there is", name);
		return 0;
	}
	if (wanted->mode == BLOOMNF_MODE_INGRESS) {
		print_line("attached %s at the ingress hook", name);
		return remove_program(name);
	}

	why = strcmp(find_link(ifindex).kind, "bond") != 0 ?
		      xdp_attach(ifindex) :
		      "XDP would see a bond's members instead; attach those";
	if (why && insist && wanted->mode == BLOOMNF_MODE_XDP)
		return undo_attach(client, before, name) ?:
			       fail("cannot attach %s at XDP, because %s", name, why);
	if (why)
		print_line("attached %s at the ingress hook, not at XDP, because %s", name, why);
	else
		print_line("attached %s at XDP", name);
	return 0;
}

int attach_interface(struct client *client, const struct attachment *wanted, bool insist)
{
	struct attachments before;

	if (client_get_attachments(client, &before) || attach(client, &before, wanted, insist))
		return -1;
	if (!attachments_hold(&before, wanted))
		history("attached %s in mode %s", wanted->interface, mode_name(wanted->mode));
	return 0;
}

int detach_interface(struct client *client, const char *interface)
{
	int err = client_detach(client, interface);

	if (!err)
		history("detached %s", interface);
	return err;
}

bool has_other_programs(const struct attachments *wanted)
{
	struct links links;
	bool found = find_links(&links);

	for (size_t i = 0; i < links.count; i++)
		found |= links.at[i].has_xdp && !attachments_find(wanted, links.at[i].name) &&
			 xdp_is_attached(links.at[i].ifindex);
	free(links.at);
	return found;
}

int remove_other_programs(const struct attachments *wanted)
{
	struct links links;
	int err = find_links(&links);

	if (err)
		notice("cannot list the interfaces: %s", strerror(-err));
	for (size_t i = 0; i < links.count; i++)
		if (links.at[i].has_xdp && !attachments_find(wanted, links.at[i].name))
			err = remove_program(links.at[i].name) ?: err;
	free(links.at);
	return err;
}

int replace_attachments(struct client *client, const struct attachments *wanted)
{
	struct attachments now;
	int err = client_get_attachments(client, &now);

	for (size_t i = 0; i < now.count; i++)
		if (!attachments_find(wanted, now.at[i].interface))
			err = detach_interface(client, now.at[i].interface) ?: err;
	err = remove_other_programs(wanted) ?: err;
	for (size_t i = 0; i < wanted->count; i++)
		err = attach_interface(client, &wanted->at[i], false) ?: err;
	return err;
}
