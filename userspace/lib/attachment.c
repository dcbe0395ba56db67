// SPDX-License-Identifier: GPL-2.0
#include "lib/attachment.h"
#include "lib/util.h"

static const char *const mode_names[] = {
	[BLOOMNF_MODE_AUTO] = "auto",
	[BLOOMNF_MODE_XDP] = "xdp",
	[BLOOMNF_MODE_INGRESS] = "ingress",
};

const char *mode_name(enum bloomnf_mode mode)
{
	return mode_names[mode < ARRAY_SIZE(mode_names) ? mode : BLOOMNF_MODE_AUTO];
}

const char *mode_parse(const char *text, enum bloomnf_mode *mode)
{
	for (*mode = 0; *mode < ARRAY_SIZE(mode_names); ++*mode)
		if (!strcmp(text, mode_names[*mode]))
			return NULL;
	return "the modes are auto, xdp and ingress";
}

const struct attachment *attachments_find(const struct attachments *attachments,
					  const char *interface)
{
	for (size_t i = 0; i < attachments->count; i++)
		if (!strcmp(attachments->at[i].interface, interface))
			return &attachments->at[i];
	return NULL;
}

const char *attachments_add(struct attachments *attachments, const char *interface,
			    enum bloomnf_mode mode)
{
	struct bloomnf_policy scope = { 0 };
	const char *why = policy_add_interface(&scope, interface);
	struct attachment *attachment;

	if (why || attachments_find(attachments, interface))
		return why;
	if (attachments->count == BLOOMNF_MAX_ATTACHMENTS)
		return "more than 256 attachments";
	attachment = &attachments->at[attachments->count++];
	*attachment = (struct attachment){ .mode = mode };
	memcpy(attachment->interface, scope.interfaces->name, IF_NAMESIZE);
	return NULL;
}

bool attachments_hold(const struct attachments *attachments, const struct attachment *wanted)
{
	const struct attachment *found = attachments_find(attachments, wanted->interface);

	return found && found->mode == wanted->mode;
}
