// SPDX-License-Identifier: GPL-2.0
/* Writing a state as text. */
#include <inttypes.h>

#include "lib/state/state.h"

void state_write_loaded(FILE *out, const struct range *range)
{
	/* A del can leave over IPv6 inside ::ffff:0:0/96, which would read back as IPv4. */
	const char *keyword = range_is_mapped(range) ? "loaded-mapped " : "loaded ";
	char text[RANGE_TEXT_SIZE];
	size_t len = range_format(range, text);

	text[len++] = '\n';
	fputs_unlocked(keyword, out);
	fwrite_unlocked(text, 1, len, out);
}

/* Percent-encoded, so that it is one word of printable ASCII. */
static void write_comment(FILE *out, const char *comment)
{
	fputs_unlocked("comment ", out);
	for (const unsigned char *c = (const unsigned char *)comment; *c; c++) {
		if (*c <= ' ' || *c > '~' || *c == '%')
			fprintf(out, "%%%02X", *c);
		else
			putc_unlocked(*c, out);
	}
	putc_unlocked('\n', out);
}

void state_write_added(FILE *out, const struct entry *entry)
{
	char text[RANGE_TEXT_SIZE];

	range_format(&entry->prefix, text);
	if (entry->timeout_ms == DELETED)
		fprintf(out, "deleted %s\n", text);
	else if (entry->timeout_ms == FOREVER)
		fprintf(out, "added %s\n", text);
	else
		fprintf(out, "added %s %" PRIu64 "\n", text, entry->timeout_ms);
	if (entry->added_at)
		fprintf(out, "added-at %" PRIu32 "\n", entry->added_at);
	if (entry->packets && entry->packets != NOT_COUNTED)
		fprintf(out, "packets %" PRIu64 "\n", entry->packets);
	if (entry->comment)
		write_comment(out, entry->comment);
}

static void write_rule(FILE *out, const struct bloomnf_rule *rule)
{
	char ports[PORTS_SIZE];

	fprintf(out, "autoban %" PRIu32 " %" PRIu32 "\n", rule->timeout_s, rule->max_entries);
	if (rule->limit)
		fprintf(out, "autoban-over %" PRIu32 "/%" PRIu32 "\n", rule->limit, rule->window_s);
	for (unsigned int i = 0; i < rule->nr_ports; i++)
		fprintf(out, "autoban-on %s\n", ports_format(&rule->ports[i], ports));
}

static void write_policy(FILE *out, const struct bloomnf_policy *policy)
{
	char scope[SCOPE_SIZE], ports[PORTS_SIZE], protected[PROTECTED_SIZE];

	if (policy->mark)
		fprintf(out, "mark %" PRIu32 "\n", policy->mark);
	if (policy->direction != BLOOMNF_DIRECTION_DEFAULT)
		fprintf(out, "direction %s\n", direction_name(policy->direction));
	if (policy->replies != BLOOMNF_REPLIES_DROP)
		fprintf(out, "replies %s\n", replies_name(policy->replies));
	if (policy->log)
		fputs("log yes\n", out);
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		fprintf(out, "interface%s %s\n",
			scope_is_pattern(&policy->interfaces[i]) ? "-pattern" : "",
			scope_format(&policy->interfaces[i], scope));
	for (unsigned int i = 0; i < policy->nr_ports; i++)
		fprintf(out, "port %s\n", ports_format(&policy->ports[i], ports));
	for (size_t i = 0; i < protected_count(policy->protected); i++)
		fprintf(out, "for %s\n", protected_format(&policy->protected->at[i], protected));
	if (policy->widen[IPV4])
		fprintf(out, "widen4 %u\n", policy->widen[IPV4]);
	if (policy->widen[IPV6])
		fprintf(out, "widen6 %u\n", policy->widen[IPV6]);
	if (bloomnf_policy_has_rule(policy))
		write_rule(out, &policy->rule);
}

void state_write_list(FILE *out, const struct list_info *list)
{
	fprintf(out, "list %s %s\n", list->name, action_name(list->policy.action));
	write_policy(out, &list->policy);
	if (list->age_ms != NEVER_LOADED)
		fprintf(out, "age-ms %" PRIu64 "\n", list->age_ms);
	if (*list->owner.name)
		fprintf(out, "owner %s %" PRIu64 "\n", list->owner.name, list->owner.version);
	if (list->packets)
		fprintf(out, "matched %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", list->packets,
			list->bytes,
			list->unique_packets == NOT_COUNTED ? 0 : list->unique_packets);
	if (list->same_loaded)
		fputs("same-loaded\n", out);
	if (list->only_changes)
		fputs("only-changes\n", out);
}

void state_write_header(FILE *out, const struct moment *saved, uint32_t fp_target_ppm)
{
	fprintf(out, STATE_MAGIC " %d\n", STATE_VERSION);
	fprintf(out, "saved %" PRIu64 " %s %" PRIu64 "\n", saved->wall_ms, saved->boot_id,
		saved->boot_ms);
	fprintf(out, "fp-target-ppm %" PRIu32 "\n", fp_target_ppm);
}

void state_write_attachments(FILE *out, const struct attachments *attachments)
{
	for (size_t i = 0; i < attachments->count; i++)
		fprintf(out, "attach %s %s\n", attachments->at[i].interface,
			mode_name(attachments->at[i].mode));
}

void state_write_end(FILE *out)
{
	fputs("end\n", out);
}
