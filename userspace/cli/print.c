// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

#include "cli/print.h"
#include "cli/program.h"
#include "cli/utf8.h"

const char *range_text(const struct range *range, char text[RANGE_TEXT_SIZE])
{
	range_format(range, text);
	return text;
}

const char *size_text(uint64_t bytes, char text[SIZE_TEXT_SIZE])
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double size = (double)bytes;
	size_t unit;

	for (unit = 0; size >= 1024; unit++)
		size /= 1024;
	snprintf(text, SIZE_TEXT_SIZE, "%.*f %s", unit > 0, size, units[unit]);
	return text;
}

/* Not getprotobynumber(): JSON must not depend on /etc/protocols. */
const char *protocol_text(int protocol, char text[PROTOCOL_TEXT_SIZE])
{
	static const char *const names[] = {
		[IPPROTO_ICMP] = "icmp",     [IPPROTO_TCP] = "tcp",   [IPPROTO_UDP] = "udp",
		[IPPROTO_GRE] = "gre",	     [IPPROTO_ESP] = "esp",   [IPPROTO_AH] = "ah",
		[IPPROTO_ICMPV6] = "icmpv6", [IPPROTO_SCTP] = "sctp",
	};

	if ((size_t)protocol < ARRAY_SIZE(names) && names[protocol])
		return names[protocol];
	snprintf(text, PROTOCOL_TEXT_SIZE, "%d", protocol);
	return text;
}

const char *action_text(const struct bloomnf_policy *policy, char text[ACTION_TEXT_SIZE])
{
	if (policy->action == BLOOMNF_ACTION_MARK)
		snprintf(text, ACTION_TEXT_SIZE, "mark 0x%" PRIx32, policy->mark);
	else
		snprintf(text, ACTION_TEXT_SIZE, "%s", action_name(policy->action));
	return text;
}

const char *scope_text(const struct bloomnf_policy *policy, char text[SCOPE_TEXT_SIZE])
{
	char *end = stpcpy(text, policy->nr_interfaces ? "" : "any"), scope[SCOPE_SIZE];

	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""),
			     scope_format(&policy->interfaces[i], scope));
	return text;
}

const char *ports_text(const struct bloomnf_ports *set, uint32_t size, char text[PORTS_TEXT_SIZE])
{
	char *end = stpcpy(text, size ? "" : "any"), ports[PORTS_SIZE];

	for (unsigned int i = 0; i < size; i++) {
		ports_format(&set[i], ports);
		if (i && set[i].protocol == set[i - 1].protocol)
			end = stpcpy(stpcpy(end, ","), strchr(ports, '/') + 1);
		else
			end = stpcpy(stpcpy(end, i ? " " : ""), ports);
	}
	return text;
}

const char *rule_text(const struct bloomnf_rule *rule, char text[RULE_TEXT_SIZE])
{
	char *end = text, part[PORTS_TEXT_SIZE];

	if (rule->limit)
		end += sprintf(end, "over %" PRIu32 "/%s ", rule->limit,
			       duration_format(rule->window_s, part));
	if (rule->nr_ports)
		end += sprintf(end, "on %s ", ports_text(rule->ports, rule->nr_ports, part));
	end += sprintf(end, "for %s", duration_format(rule->timeout_s, part));
	if (rule->max_entries != DEFAULT_RULE_MAX)
		sprintf(end, " up to %" PRIu32, rule->max_entries);
	return text;
}

const char *protected_text(const struct bloomnf_policy *policy, char text[PROTECTED_TEXT_SIZE])
{
	size_t count = protected_count(policy->protected), i;
	char *end = stpcpy(text, count ? "" : "any"), prefix[PROTECTED_SIZE];

	for (i = 0; i < count && i < MAX_PROTECTED_SHOWN; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""),
			     protected_format(&policy->protected->at[i], prefix));
	if (i < count)
		sprintf(end, " and %u more", (unsigned int)(count - i));
	return text;
}

const char *widen_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE])
{
	char *end = stpcpy(text, bloomnf_policy_widens(policy) ? "" : "no");

	if (policy->widen[IPV4])
		end += sprintf(end, "IPv4 /%u%s", policy->widen[IPV4],
			       policy->widen[IPV6] ? " and " : "");
	if (policy->widen[IPV6])
		sprintf(end, "IPv6 /%u", policy->widen[IPV6]);
	return text;
}

const char *conditions_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE])
{
	static const char *const directions[] = { "", " inbound", " outbound", " both ways" };
	char *end = text, part[POLICY_TEXT_SIZE];

	end = stpcpy(end, directions[policy_has_usual_direction(policy) ?
					     0 :
					     policy->direction & BLOOMNF_DIRECTION_BOTH]);
	if (policy->nr_interfaces)
		end = stpcpy(stpcpy(end, " on "), scope_text(policy, part));
	if (policy->nr_ports)
		end = stpcpy(stpcpy(end, " to "),
			     ports_text(policy->ports, policy->nr_ports, part));
	if (policy->protected)
		end = stpcpy(stpcpy(end, " for "), protected_text(policy, part));
	if (bloomnf_policy_spares_replies(policy))
		stpcpy(end, " except replies");
	if (bloomnf_policy_is_stateless(policy))
		stpcpy(end, " except stateless replies");
	return text;
}

static const char *whole_text(const struct bloomnf_policy *policy, const char *unconditional,
			      char text[POLICY_TEXT_SIZE])
{
	char part[POLICY_TEXT_SIZE];
	char *end = stpcpy(text, action_text(policy, part));

	end = stpcpy(end, *conditions_text(policy, part) ? part : unconditional);
	if (bloomnf_policy_widens(policy))
		end = stpcpy(stpcpy(end, ", widened to "), widen_text(policy, part));
	if (bloomnf_policy_has_rule(policy))
		end = stpcpy(stpcpy(end, ", autoban "), rule_text(&policy->rule, part));
	stpcpy(end, policy->log ? ", logged" : "");
	return text;
}

const char *brief_policy_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE])
{
	return whole_text(policy, "", text);
}

const char *policy_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE])
{
	return whole_text(policy, " on any", text);
}

const char *amount_text(enum family family, struct u128 amount, char text[RANGE_TEXT_SIZE])
{
	double count = u128_to_double(amount);

	snprintf(text, RANGE_TEXT_SIZE, "%.*g IPv%d %s", count < 1e12 ? 12 : 2, count,
		 family == IPV4 ? 4 : 6, count == 1 ? "address" : "addresses");
	return text;
}

void print_policy(const struct bloomnf_policy *policy)
{
	char text[POLICY_TEXT_SIZE];

	fputs(brief_policy_text(policy, text), stdout);
}

void print_loaded_range(const struct range *range)
{
	char text[RANGE_TEXT_SIZE];

	printf("loaded %s\n", range_text(range, text));
}

void print_added_entry(const struct entry *entry)
{
	char text[RANGE_TEXT_SIZE], comment[QUOTED_SIZE(BLOOMNF_MAX_COMMENT_LEN)];
	time_t added_at = entry->added_at;

	printf("added %s", range_text(&entry->prefix, text));
	if (entry->timeout_ms != FOREVER)
		printf(", %s left", duration_format(seconds_left(entry->timeout_ms), text));
	if (added_at && strftime(text, sizeof(text), "%F %T", localtime(&added_at)))
		printf(", since %s", text);
	if (entry->packets != NOT_COUNTED)
		printf(", %" PRIu64 " %s", entry->packets,
		       plural(entry->packets, "packet", "packets"));
	if (entry->comment)
		printf(", %s", utf8_quote(entry->comment, comment));
	putchar('\n');
}

struct printer {
	const char *mark;
	uint64_t lines;
};

static int print_prefix(const struct range *prefix, void *arg)
{
	struct printer *printer = arg;
	char text[RANGE_TEXT_SIZE];
	size_t len = range_format(prefix, text);

	text[len++] = '\n';
	if (*printer->mark)
		fputs_unlocked(printer->mark, stdout);
	fwrite_unlocked(text, 1, len, stdout);
	printer->lines++;
	return 0;
}

int print_cover(const struct range *range, void *arg __always_unused)
{
	return range_cover(range, print_prefix, &(struct printer){ .mark = "" });
}

uint64_t print_set(const char *mark, const struct addrset *set)
{
	struct printer printer = { .mark = mark };

	addrset_walk_prefixes(set, print_prefix, &printer);
	return printer.lines;
}

void print_metric_header(const char *metric, const char *help)
{
	printf("# HELP bloomnf_%s %s\n", metric, help);
	printf("# TYPE bloomnf_%s %s\n", metric, strstr(metric, "_total") ? "counter" : "gauge");
}

int explain_missing(int err, const char *list)
{
	if (err == -ENOENT)
		notice("there is no list named %s; 'bloomnfctl lists' shows those there are", list);
	return err;
}

void warn_of_revert(const char *list, uint64_t revert_ms)
{
	char time[DURATION_TEXT_SIZE];

	notice("the change to list %s will be reverted in %s, unless you run 'bloomnfctl confirm'",
	       list, duration_format(seconds_left(revert_ms), time));
}
