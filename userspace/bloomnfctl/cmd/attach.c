// SPDX-License-Identifier: GPL-2.0
/* attach and detach */
#include "bloomnfctl/cmd/commands.h"
#include "change/attaching.h"
#include "change/guard/guard.h"
#include "change/host/xdp.h"
#include "cli/json_writer.h"
#include "cli/program.h"
#include "cli/table.h"

/* Returns NULL while there is no such interface. */
static const char *hook_in_use(const struct attachment *attachment)
{
	if (!attachment->is_active)
		return NULL;
	return xdp_is_attached(if_nametoindex(attachment->interface)) ? "xdp" : "ingress";
}

static void print_attachments(const struct attachments *attachments)
{
	table_begin("INTERFACE|MODE|HOOK");
	for (size_t i = 0; i < attachments->count; i++) {
		table_cell("%s", attachments->at[i].interface);
		table_cell("%s", mode_name(attachments->at[i].mode));
		table_cell("%s", hook_in_use(&attachments->at[i]) ?: "-");
	}
	table_end();
}

static void json_attachments(const struct attachments *attachments)
{
	json_array("attachments");
	for (size_t i = 0; i < attachments->count; i++) {
		json_object();
		json_string("interface", attachments->at[i].interface);
		json_string("mode", mode_name(attachments->at[i].mode));
		json_string_or_null("hook", hook_in_use(&attachments->at[i]));
		json_object_end();
	}
	json_array_end();
}

static bool has_program(const char *interface)
{
	return xdp_is_attached(if_nametoindex(interface));
}

static int report(struct client *client, const struct options *options, bool changed)
{
	struct attachments attachments;

	if (!given(options, OPT_JSON))
		return 0;
	if (client_get_attachments(client, &attachments))
		return -1;
	json_begin();
	json_attachments(&attachments);
	json_bool("changed", changed);
	json_end();
	return 0;
}

/* Sets *@changed if that makes a difference. Only trying shows whether XDP is to be had. */
static int attach(struct client *client, const struct options *options,
		  const struct attachments *before, const struct attachment *wanted, bool *changed)
{
	bool is_new = !attachments_hold(before, wanted),
	     had_program = has_program(wanted->interface);

	if (given(options, OPT_DRY_RUN)) {
		if (is_new)
			print_line("would attach %s in mode %s", wanted->interface,
				   mode_name(wanted->mode));
		else if (!had_program && wanted->mode != BLOOMNF_MODE_INGRESS)
			print_line("would try XDP on %s again", wanted->interface);
		else
			print_line("%s would stay as it is", wanted->interface);
		*changed |= is_new;
		return 0;
	}
	if (attach_interface(client, wanted, !given(options, OPT_RENEW)))
		return -1;
	*changed |= is_new || had_program != has_program(wanted->interface);
	return 0;
}

static int attach_named(struct client *client, const struct options *options,
			const struct attachments *before, bool *changed)
{
	struct attachments wanted = { 0 };
	const char *why = attachments_add(&wanted, options->words[0], options->mode);

	if (why)
		return fail("'%s': %s", options->words[0], why);
	if (!given(options, OPT_FORCE) && guard_attach(client, wanted.at->interface))
		return -1;
	return attach(client, options, before, wanted.at, changed);
}

static int renew(struct client *client, const struct options *options,
		 const struct attachments *attachments, bool *changed)
{
	const char *only = options->nr_words ? options->words[0] : NULL;
	int err = 0;

	*changed = only ? !attachments_find(attachments, only) && has_program(only) :
			  has_other_programs(attachments);
	if (*changed && given(options, OPT_DRY_RUN))
		print_line("would take the XDP program from what is not attached");
	else if (*changed)
		err = only ? remove_program(only) : remove_other_programs(attachments);
	for (size_t i = 0; i < attachments->count; i++)
		if (!only || !strcmp(only, attachments->at[i].interface))
			err = attach(client, options, attachments, &attachments->at[i], changed) ?:
				      err;
	return err;
}

int cmd_attach(struct client *client, const struct options *options)
{
	bool renews = given(options, OPT_RENEW), changed = false;
	struct attachments attachments;

	if (given(options, OPT_MODE) && (!options->nr_words || renews))
		return fail("--mode needs an interface, and does not go with --renew");
	if (client_get_attachments(client, &attachments))
		return -1;
	if (renews)
		return renew(client, options, &attachments, &changed) ?:
			       report(client, options, changed);
	if (options->nr_words)
		return attach_named(client, options, &attachments, &changed) ?:
			       report(client, options, changed);
	if (!given(options, OPT_JSON))
		print_attachments(&attachments);
	return report(client, options, false);
}

static int detach_all(struct client *client, const struct options *options,
		      const struct attachments *attachments)
{
	const struct attachments none = { 0 };
	bool changed = attachments->count || has_other_programs(&none);

	if (given(options, OPT_DRY_RUN)) {
		for (size_t i = 0; i < attachments->count; i++)
			print_line("would detach %s", attachments->at[i].interface);
	} else if (replace_attachments(client, &none)) {
		return -1;
	}
	return report(client, options, changed);
}

int cmd_detach(struct client *client, const struct options *options)
{
	struct attachments attachments;
	const char *interface;
	bool is_attached;

	if (given(options, OPT_ALL) == (options->nr_words > 0))
		return fail("detach needs either an interface or --all");
	if (client_get_attachments(client, &attachments))
		return -1;
	if (given(options, OPT_ALL))
		return detach_all(client, options, &attachments);

	interface = options->words[0];
	is_attached = attachments_find(&attachments, interface);
	if (!is_attached && !has_program(interface))
		return fail("%s is not attached; 'attach' shows what is", interface);
	if (given(options, OPT_DRY_RUN))
		print_line("would detach %s", interface);
	else if (remove_program(interface) || (is_attached && detach_interface(client, interface)))
		return -1;
	return report(client, options, true);
}
