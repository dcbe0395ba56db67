// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change/attaching.h"
#include "change/guard/guard.h"
#include "change/host/links.h"
#include "change/host/xdp.h"
#include "change/log.h"
#include "cli/program.h"

static bool has_program(const char *interface)
{
	return xdp_is_attached(if_nametoindex(interface));
}

static int remove_program(const char *interface)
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

static int put_in_force(struct client *client, const struct attachments *before,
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

/* Only trying shows whether XDP is to be had. */
static int attach(struct client *client, const struct attachments *before,
		  const struct attachment *wanted, bool insist, struct attaching *how)
{
	const char *name = wanted->interface;
	bool is_new = !attachments_hold(before, wanted), had_program = has_program(name);

	if (!how->dry_run && put_in_force(client, before, wanted, insist))
		return -1;
	how->changed |= is_new || had_program != has_program(name);
	if (!how->dry_run && is_new)
		history("attached %s in mode %s", name, mode_name(wanted->mode));
	if (!how->dry_run)
		return 0;
	if (is_new)
		print_line("would attach %s in mode %s", name, mode_name(wanted->mode));
	else if (!had_program && wanted->mode != BLOOMNF_MODE_INGRESS)
		print_line("would try XDP on %s again", name);
	else
		print_line("%s would stay as it is", name);
	return 0;
}

/* Only the module's part. */
static int detach(struct client *client, const char *interface, struct attaching *how)
{
	if (how->dry_run)
		print_line("would detach %s", interface);
	else if (client_detach(client, interface))
		return -1;
	else
		history("detached %s", interface);
	how->changed = true;
	return 0;
}

/* From an interface that is not @wanted, having been renamed or moved since it got one. */
static int remove_stray_program(const char *interface, const struct attachments *wanted,
				struct attaching *how)
{
	if (attachments_find(wanted, interface) || !has_program(interface))
		return 0;
	how->changed = true;
	if (how->dry_run)
		print_line("would take the XDP program from %s", interface);
	return how->dry_run ? 0 : remove_program(interface);
}

static int remove_stray_programs(const struct attachments *wanted, struct attaching *how)
{
	struct links links;
	int err = find_links(&links);

	if (err)
		notice("cannot list the interfaces: %s", strerror(-err));
	for (size_t i = 0; i < links.count; i++)
		if (links.at[i].has_xdp)
			err = remove_stray_program(links.at[i].name, wanted, how) ?: err;
	free(links.at);
	return err;
}

int attach_interface(struct client *client, const struct attachment *wanted, struct attaching *how)
{
	struct attachments now;

	if (client_get_attachments(client, &now) ||
	    (!how->force && guard_attach(client, wanted->interface)))
		return -1;
	return attach(client, &now, wanted, true, how);
}

int renew_attachments(struct client *client, const char *only, struct attaching *how)
{
	struct attachments now;
	int err;

	if (client_get_attachments(client, &now))
		return -1;
	err = only ? remove_stray_program(only, &now, how) : remove_stray_programs(&now, how);
	for (size_t i = 0; i < now.count; i++)
		if (!only || !strcmp(only, now.at[i].interface))
			err = attach(client, &now, &now.at[i], false, how) ?: err;
	return err;
}

int detach_interface(struct client *client, const char *interface, struct attaching *how)
{
	struct attachments now;

	if (client_get_attachments(client, &now))
		return -1;
	if (attachments_find(&now, interface))
		return !how->dry_run && remove_program(interface) ? -1 :
								    detach(client, interface, how);
	if (!has_program(interface))
		return fail("%s is not attached; 'attach' shows what is", interface);
	return remove_stray_program(interface, &now, how);
}

int replace_attachments(struct client *client, const struct attachments *wanted,
			struct attaching *how)
{
	struct attachments now;
	int err = client_get_attachments(client, &now);

	for (size_t i = 0; i < now.count; i++)
		if (!attachments_find(wanted, now.at[i].interface))
			err = detach(client, now.at[i].interface, how) ?: err;
	err = remove_stray_programs(wanted, how) ?: err;
	for (size_t i = 0; i < wanted->count; i++)
		err = attach(client, &now, &wanted->at[i], false, how) ?: err;
	return err;
}
