// SPDX-License-Identifier: GPL-2.0
/* attach and detach */
#include <stdio.h>

#include "bloomnfctl/attaching.h"
#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/guard/guard.h"
#include "bloomnfctl/host/xdp.h"
#include "bloomnfctl/output/json_writer.h"

/* Returns NULL while there is no such interface. */
static const char *hook_in_use(const struct attachment *attachment)
{
	if (!attachment->is_active)
		return NULL;
	return xdp_is_attached(if_nametoindex(attachment->interface)) ? "xdp" : "ingress";
}

static void print_attachments(const struct attachments *attachments)
{
	printf("%-15s  %-7s  %s\n", "INTERFACE", "MODE", "HOOK");
	for (size_t i = 0; i < attachments->count; i++)
		printf("%-15s  %-7s  %s\n", attachments->at[i].interface,
		       mode_name(attachments->at[i].mode), hook_in_use(&attachments->at[i]) ?: "-");
}

static void json_attachments(const struct attachments *attachments)
{
	json_begin();
	json_array("attachments");
	for (size_t i = 0; i < attachments->count; i++) {
		const char *hook = hook_in_use(&attachments->at[i]);

		json_object();
		json_string("interface", attachments->at[i].interface);
		json_string("mode", mode_name(attachments->at[i].mode));
		if (hook)
			json_string("hook", hook);
		else
			json_null("hook");
		json_object_end();
	}
	json_array_end();
	json_end();
}

static int attach_named(struct client *client, const struct options *options)
{
	struct attachments wanted = { 0 };
	const char *why = attachments_add(&wanted, options->words[0], options->mode);

	if (why)
		return fail("'%s': %s", options->words[0], why);
	if (client_require_attachments(client))
		return -1;
	if (!given(options, OPT_FORCE) && guard_attach(client, wanted.at->interface))
		return -1;
	return attach_interface(client, wanted.at, true);
}

static int renew(struct client *client, const struct attachments *attachments, const char *only)
{
	int err = 0;

	if (!only)
		err = remove_other_programs(attachments);
	else if (!attachments_find(attachments, only))
		err = remove_program(only);
	for (size_t i = 0; i < attachments->count; i++)
		if (!only || !strcmp(only, attachments->at[i].interface))
			err = attach_interface(client, &attachments->at[i], false) ?: err;
	return err;
}

int cmd_attach(struct client *client, const struct options *options)
{
	const char *interface = options->nr_words ? options->words[0] : NULL;
	bool attaches = interface && !given(options, OPT_RENEW);
	struct attachments attachments;

	if (given(options, OPT_MODE) && !attaches)
		return fail("--mode needs an interface, and does not go with --renew");
	if (given(options, OPT_JSON) && (interface || given(options, OPT_RENEW)))
		return fail("--json is for the table that 'attach' prints by itself");
	if (attaches)
		return attach_named(client, options);

	if (client_get_attachments(client, &attachments))
		return -1;
	if (given(options, OPT_RENEW))
		return renew(client, &attachments, interface);
	if (given(options, OPT_JSON))
		json_attachments(&attachments);
	else
		print_attachments(&attachments);
	return 0;
}

int cmd_detach(struct client *client, const struct options *options)
{
	struct attachments attachments = { 0 };
	const char *interface;
	bool has_program;

	if (given(options, OPT_ALL) == (options->nr_words > 0))
		return fail("detach needs either an interface or --all");
	if (given(options, OPT_ALL))
		return replace_attachments(client, &attachments);

	interface = options->words[0];
	has_program = xdp_is_attached(if_nametoindex(interface));
	if (client_get_attachments(client, &attachments) || remove_program(interface))
		return -1;
	if (attachments_find(&attachments, interface))
		return client_detach(client, interface);
	return has_program ? 0 : fail("%s is not attached; 'attach' shows what is", interface);
}
