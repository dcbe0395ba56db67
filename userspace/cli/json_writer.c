// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/program.h"
#include "cli/utf8.h"

/* json-c writes only whole trees, and a list of millions has to stream. */
static bool needs_comma;

static void put_string(const char *text)
{
	putchar_unlocked('"');
	for (size_t len; *text; text += len ?: 1) {
		wchar_t code;

		len = utf8_decode(text, strnlen(text, 4), &code);
		if (code == '"' || code == '\\')
			putchar_unlocked('\\');
		/* JSON has no way to write a byte that is no character. */
		if (!len || utf8_is_control(code))
			printf("\\u%04x", len ? (unsigned int)code : 0xfffd);
		else
			fwrite_unlocked(text, 1, len, stdout);
	}
	putchar_unlocked('"');
}

static void put_value(const char *key, const char *text)
{
	if (needs_comma)
		putchar_unlocked(',');
	if (key) {
		put_string(key);
		putchar_unlocked(':');
	}
	fputs_unlocked(text, stdout);
	needs_comma = true;
}

static void open_bracket(const char *key, const char *bracket)
{
	put_value(key, bracket);
	needs_comma = false;
}

static void close_bracket(char bracket)
{
	putchar_unlocked(bracket);
	needs_comma = true;
}

void json_begin(void)
{
	needs_comma = false;
	json_object();
}

void json_end(void)
{
	json_object_end();
	putchar('\n');
}

void json_changed(bool changed)
{
	if (!prints_json)
		return;
	json_begin();
	json_bool("changed", changed);
	json_end();
}

void json_object(void)
{
	open_bracket(NULL, "{");
}

void json_member(const char *key)
{
	open_bracket(key, "{");
}

void json_object_end(void)
{
	close_bracket('}');
}

void json_array(const char *key)
{
	open_bracket(key, "[");
}

void json_array_end(void)
{
	close_bracket(']');
}

void json_string(const char *key, const char *value)
{
	put_value(key, "");
	put_string(value);
}

void json_string_or_null(const char *key, const char *value)
{
	if (value && *value)
		json_string(key, value);
	else
		json_null(key);
}

void json_number(const char *key, uint64_t value)
{
	put_value(key, "");
	printf("%" PRIu64, value);
}

void json_number_or_null(const char *key, bool known, uint64_t value)
{
	if (known)
		json_number(key, value);
	else
		json_null(key);
}

void json_amount(const char *key, double value)
{
	put_value(key, "");
	printf("%.17g", value);
}

void json_bool(const char *key, bool value)
{
	put_value(key, value ? "true" : "false");
}

void json_null(const char *key)
{
	put_value(key, "null");
}

void json_range(const char *key, const struct range *range)
{
	char text[RANGE_TEXT_SIZE];

	json_string(key, range_text(range, text));
}

int json_prefix(const struct range *prefix, void *arg __always_unused)
{
	json_range(NULL, prefix);
	return 0;
}

static void json_ports(const struct bloomnf_ports *set, uint32_t size)
{
	char text[PORTS_SIZE];

	json_array("ports");
	for (unsigned int i = 0; i < size; i++)
		json_string(NULL, ports_format(&set[i], text));
	json_array_end();
}

void json_policy(const struct bloomnf_policy *policy)
{
	const struct bloomnf_rule *rule = &policy->rule;

	json_policy_as(action_name(policy->action), policy);
	if (!bloomnf_policy_has_rule(policy)) {
		json_null("autoban");
		return;
	}
	json_member("autoban");
	json_ports(rule->ports, rule->nr_ports);
	json_number_or_null("limit", rule->limit, rule->limit);
	json_number_or_null("window_seconds", rule->limit, rule->window_s);
	json_number("timeout_seconds", rule->timeout_s);
	json_number("max", rule->max_entries);
	json_object_end();
}

void json_policy_as(const char *action, const struct bloomnf_policy *policy)
{
	char scope[SCOPE_SIZE], protected[PROTECTED_SIZE];

	json_string("action", action);
	json_number("mark", policy->mark);
	json_array("interfaces");
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		json_string(NULL, scope_format(&policy->interfaces[i], scope));
	json_array_end();
	json_string("direction", direction_name(bloomnf_policy_direction(policy)));
	json_string("replies", replies_name(policy->replies));
	json_bool("log", policy->log);
	json_ports(policy->ports, policy->nr_ports);
	json_array("for");
	for (size_t i = 0; i < protected_count(policy->protected); i++)
		json_string(NULL, protected_format(&policy->protected->at[i], protected));
	json_array_end();
	json_number_or_null("widen4", policy->widen[IPV4], policy->widen[IPV4]);
	json_number_or_null("widen6", policy->widen[IPV6], policy->widen[IPV6]);
}

void json_range_or_null(const char *key, const struct range *range)
{
	if (range)
		json_range(key, range);
	else
		json_null(key);
}

static int put_entry(const struct entry *entry, const char *part, const struct range *widened)
{
	json_object();
	json_range("address", &entry->prefix);
	json_string("part", part);
	json_number_or_null("timeout_seconds", entry->timeout_ms != FOREVER,
			    seconds_left(entry->timeout_ms));
	json_string_or_null("comment", entry->comment);
	json_number_or_null("added_at", entry->added_at, entry->added_at);
	json_number_or_null("packets", entry->packets != NOT_COUNTED, entry->packets);
	json_range_or_null("widened_to", widened);
	json_object_end();
	return 0;
}

int json_loaded(const struct range *range, void *arg __always_unused)
{
	const struct entry entry = { .prefix = *range,
				     .timeout_ms = FOREVER,
				     .packets = NOT_COUNTED };

	return put_entry(&entry, "loaded", NULL);
}

void json_added(const struct entry *entry, const struct range *widened)
{
	put_entry(entry, "added", widened);
}
