// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "feeds/config/keys.h"
#include "import/import.h"

static bool has_control(const char *text)
{
	for (; *text; text++)
		if (iscntrl((unsigned char)*text))
			return true;
	return false;
}

static const char *add_source(struct feed *feed, enum source_kind kind, const char *text)
{
	for (size_t i = 0; i < feed->nr_sources; i++)
		if (!strcmp(feed->sources[i].text, text))
			return "is given twice";
	feed->sources = xreallocarray(feed->sources, feed->nr_sources + 1, sizeof(*feed->sources));
	feed->sources[feed->nr_sources++] = (struct source){ .kind = kind, .text = text };
	feed->nr_urls += kind == SOURCE_URL;
	return NULL;
}

static const char *set_url(struct feed *feed, void *field __always_unused, char *value)
{
	if ((strstr(value, "http://") != value && strstr(value, "https://") != value) ||
	    !strstr(value, "://")[3] || strpbrk(value, " \"\\") || has_control(value))
		return "must be http:// or https://, without spaces or quotes";
	return add_source(feed, SOURCE_URL, value);
}

static const char *set_as_numbers(struct feed *feed, void *field, char *value)
{
	const char *why = set_url(feed, field, value);

	if (!why)
		feed->sources[feed->nr_sources - 1].has_as_numbers = true;
	return why;
}

static const char *set_file(struct feed *feed, void *field __always_unused, char *value)
{
	if (*value != '/')
		return "must be a path that begins with /, without quotes";
	return add_source(feed, SOURCE_FILE, value);
}

/* The resolver would take 192.168.1 for 192.168.0.1, and 010.0.0.1 for 8.0.0.1. */
static bool is_odd_address(const char *name)
{
	struct in_addr address;

	return inet_aton(name, &address) && inet_pton(AF_INET, name, &address) != 1;
}

static const char *set_names(struct feed *feed, void *field __always_unused, char *value)
{
	const char *name, *why = NULL;

	if (value[strspn(value, LETTERS DIGITS BLANKS "_.-,")])
		return "must be host names with spaces between, and no quotes or comment";
	while (!why && (name = strsep(&value, BLANKS ","))) {
		if (is_odd_address(name))
			return "holds a number that is neither a host name nor a plain address";
		if (*name)
			why = add_source(feed, SOURCE_NAME, name);
	}
	return why;
}

static const char *set_header(struct feed *feed __always_unused, void *headers, char *value)
{
	size_t len = strspn(value, LETTERS DIGITS "_.-");

	if (!len || value[len] != ':' || !value[len + 1] || has_control(value))
		return "must be like 'Key: value', without quotes";
	strings_add(headers, "%s", value);
	return NULL;
}

static const char *set_where(struct feed *feed, void *conditions, char *value)
{
	if (!strchr(value + 1, '=') || strchr("'\"", *value))
		return "must be like country=de,at without quotes";
	if (feed->where.count == MAX_CONDITIONS)
		return "is given too often";
	strings_add(conditions, "%s", value);
	return NULL;
}

static const char *set_set(struct feed *feed, void *sets, char *value)
{
	if (feed->sets.count == MAX_SETS)
		return "is given more than 16 times";
	strings_add(sets, "%s", value);
	return NULL;
}

static const char *set_text(struct feed *feed __always_unused, void *field, char *value)
{
	*(const char **)field = value;
	return NULL;
}

static const char *add_text(struct feed *feed __always_unused, void *texts, char *value)
{
	strings_add(texts, "%s", value);
	return NULL;
}

static const char *set_flag(struct feed *feed __always_unused, void *field, char *value)
{
	*(bool *)field = !strcmp(value, "yes");
	return *(bool *)field || !strcmp(value, "no") ? NULL : "must be yes or no";
}

static const char *set_list(struct feed *feed __always_unused, void *field, char *value)
{
	snprintf(field, LIST_NAME_SIZE, "%s", value);
	return list_name_check(value) ? "value is no name; " NAME_RULE : NULL;
}

static const char *set_seconds(uint64_t *seconds, const char *value)
{
	int64_t ms;

	if (duration_parse(value, &ms) || ms < 1000)
		return "must be like 30m, 6h, 1d or 1w";
	*seconds = ms / 1000;
	return NULL;
}

static const char *set_interval(struct feed *feed, void *field, char *value)
{
	const char *why = set_seconds(field, value);

	return !why && feed->interval < SHORTEST_INTERVAL ? "must be at least 5m" : why;
}

static const char *set_min_interval(struct feed *feed, void *field, char *value)
{
	const char *why = set_seconds(field, value);

	return !why && feed->min_interval > MAX_MIN_INTERVAL ? "must be at most 1w" : why;
}

static const char *set_stale_after(struct feed *feed, void *field, char *value)
{
	feed->stale_after = FOREVER;
	return strcmp(value, "never") && set_seconds(field, value) ? "must be like 30d, or never" :
								     NULL;
}

static const char *set_nothing(struct feed *feed __always_unused, void *field __always_unused,
			       char *value __always_unused)
{
	return NULL;
}

static const char *set_size(struct feed *feed __always_unused, void *field, char *value)
{
	static const char units[] = "KMG";
	size_t len = strspn(value, DIGITS);
	uint64_t number = strtoull(value, NULL, 10);
	const char *unit = value[len] ? strchr(units, value[len]) : NULL;

	if (!len || len > 6 || !number || !unit || value[len + 1])
		return "must be like 500K, 64M or 1G";
	*(uint64_t *)field = number << 10 * (unit - units + 1);
	return NULL;
}

static const char *set_family(struct feed *feed __always_unused, void *field, char *value)
{
	bool *omits = field;

	omits[IPV4] = !strcmp(value, "ipv6");
	omits[IPV6] = !strcmp(value, "ipv4");
	if (omits[IPV4] || omits[IPV6] || !strcmp(value, "both"))
		return NULL;
	return "must be ipv4, ipv6 or both";
}

static const char *set_action(struct feed *feed, void *field, char *value)
{
	feed->is_spare = !strcmp(value, "spare");
	if (action_parse(feed->is_spare ? "count" : value, field))
		return "must be drop, allow, mark, count or spare";
	return NULL;
}

static const char *set_direction(struct feed *feed __always_unused, void *field, char *value)
{
	return direction_parse(value, field) ? "must be in, out or both" : NULL;
}

static const char *set_replies(struct feed *feed __always_unused, void *field, char *value)
{
	return replies_parse(value, field) ? "must be allow, drop or stateless" : NULL;
}

static const char *set_log(struct feed *feed __always_unused, void *field, char *value)
{
	return log_parse(value, field) ? "must be yes or no" : NULL;
}

static const char *set_mark(struct feed *feed, void *field, char *value)
{
	if (mark_parse(value, field))
		return "must be a number of 32 bits";
	feed->policy.set_mark = true;
	return NULL;
}

static const char *set_ports(struct feed *feed __always_unused, void *field, char *value)
{
	struct bloomnf_policy *policy = field;
	char *spec;

	if (!strcmp(value, "any"))
		return NULL;
	while ((spec = strstr(value, ", ")))
		memmove(spec + 1, spec + 2, strlen(spec + 1));
	while ((spec = strsep(&value, BLANKS)))
		if (*spec && ports_add(policy->ports, &policy->nr_ports, spec))
			return "must be like 'tcp/22,80 udp/53', with no quotes or comment";
	return NULL;
}

static const char *set_interfaces(struct feed *feed __always_unused, void *policy, char *value)
{
	bool is_bad = strpbrk(value, "#,\"'");
	const char *name;

	if (!strcmp(value, "any"))
		return NULL;
	while (!is_bad && (name = strsep(&value, BLANKS)))
		is_bad = *name && (!strcmp(name, "any") || policy_add_scope(policy, name));
	return is_bad ?
		       "must be up to 16 names like wan0, ppp* or !lan0 with spaces between, and no quotes or comment" :
		       NULL;
}

static const char *set_protected(struct feed *feed, void *policy, char *value)
{
	bool is_any = !strcmp(value, "any");
	const char *word;

	if (is_any ? !!feed->policy.to.protected : feed->is_for_any)
		return "must be either any or addresses, not both";
	feed->is_for_any = is_any;
	while (!is_any && (word = strsep(&value, BLANKS ",")))
		if (*word && policy_add_protected(policy, word))
			return "must be up to 2,048 prefixes like 192.0.2.0/24 or !192.0.2.7 with spaces between, and no quotes or comment";
	return NULL;
}

static const char *set_widen4(struct feed *feed __always_unused, void *change, char *value)
{
	return widen_parse(value, IPV4, change) ? "must be from 8 to 32, or no" : NULL;
}

static const char *set_widen6(struct feed *feed __always_unused, void *change, char *value)
{
	return widen_parse(value, IPV6, change) ? "must be from 16 to 128, or no" : NULL;
}

#define FIELD(name) offsetof(struct feed, name)

static const struct key keys[] = {
	{ "url", set_url, 0, REPEATS | AFFECTS | CORRECTED },
	{ "file", set_file, 0, REPEATS | AFFECTS },
	{ "names", set_names, 0, REPEATS | AFFECTS },
	{ "as-numbers", set_as_numbers, 0, AFFECTS },
	{ "as-column", set_text, FIELD(as_column), AFFECTS },
	{ "header", set_header, FIELD(headers), REPEATS | AFFECTS },
	{ "max-size", set_size, FIELD(max_size), AFFECTS },
	{ "interval", set_interval, FIELD(interval), CORRECTED },
	{ "min-interval", set_min_interval, FIELD(min_interval), CORRECTED },
	{ "stale-after", set_stale_after, FIELD(stale_after), CORRECTED },
	{ "format", set_text, FIELD(format), AFFECTS },
	{ "column", set_text, FIELD(column), AFFECTS },
	{ "set", set_set, FIELD(sets), REPEATS | AFFECTS },
	{ "where", set_where, FIELD(where), REPEATS | AFFECTS },
	{ "ignore-conditions", set_flag, FIELD(ignore_conditions), AFFECTS },
	{ "strict", set_flag, FIELD(strict), AFFECTS },
	{ "allow-empty", set_flag, FIELD(allow_empty), AFFECTS },
	{ "skip-private", set_flag, FIELD(skip_private), AFFECTS },
	{ "family", set_family, FIELD(omits), AFFECTS },
	{ "invert", set_flag, FIELD(invert), AFFECTS },
	{ "spare", set_flag, FIELD(is_spared), AFFECTS | CORRECTED },
	{ "list", set_list, FIELD(list), AFFECTS | OF_LIST },
	{ "action", set_action, FIELD(policy.to.action), AFFECTS },
	{ "mark", set_mark, FIELD(policy.to.mark), AFFECTS | OF_LIST },
	{ "direction", set_direction, FIELD(policy.to.direction), AFFECTS | OF_LIST },
	{ "replies", set_replies, FIELD(policy.to.replies), AFFECTS | OF_LIST },
	{ "log", set_log, FIELD(policy.to.log), AFFECTS | OF_LIST },
	{ "port", set_ports, FIELD(policy.to), AFFECTS | OF_LIST },
	{ "interface", set_interfaces, FIELD(policy.to), AFFECTS | OF_LIST },
	{ "for", set_protected, FIELD(policy.to), REPEATS | AFFECTS | OF_LIST },
	{ "widen4", set_widen4, FIELD(policy), AFFECTS | OF_LIST },
	{ "widen6", set_widen6, FIELD(policy), AFFECTS | OF_LIST },
	{ "description", set_text, FIELD(description), DESCRIBES },
	{ "terms", set_text, FIELD(terms), DESCRIBES },
	{ "credit", set_text, FIELD(credit), DESCRIBES },
	{ "non-commercial", set_flag, FIELD(non_commercial), DESCRIBES },
	{ "catalogue", set_text, FIELD(entry), 0 },
	{ "recommended", set_flag, FIELD(is_recommended), 0 },
	{ "former-url", add_text, FIELD(former_urls), REPEATS | DESCRIBES },
	{ "former-interval", set_nothing, 0, 0 },
	{ "former-min-interval", set_nothing, 0, 0 },
	{ "version", set_text, FIELD(version), 0 },
};

const struct key *find_key(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!strcmp(keys[i].name, name))
			return &keys[i];
	return NULL;
}

const char *key_set(const struct key *key, struct feed *feed, char *value)
{
	return key->set(feed, (char *)feed + key->field, value);
}

const char *check_setting(const char *name, const char *value)
{
	char *copy = xasprintf("%s", value);
	struct feed feed = { 0 };
	const char *why = key_set(find_key(name), &feed, copy);

	feed_free(&feed);
	free(copy);
	return !why && (has_control(value) || !value[strspn(value, BLANKS)]) ? "needs a value" :
									       why;
}
