// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "bloomnfctl/output/json_writer.h"
#include "bloomnfctl/output/print.h"
#include "common/program.h"
#include "common/utf8.h"

static yajl_gen generator;

static void write_out(void *context, const char *text, size_t len)
{
	fwrite_unlocked(text, 1, len, context);
}

static void put_string(const char *text)
{
	char *copy;

	if (!text)
		return;
	copy = utf8_repair(text);
	yajl_gen_string(generator, (const unsigned char *)copy, strlen(copy));
	free(copy);
}

void json_begin(void)
{
	generator = yajl_gen_alloc(NULL);
	or_exit(generator ? 0 : -ENOMEM);
	yajl_gen_config(generator, yajl_gen_print_callback, write_out, stdout);
	json_object();
}

void json_end(void)
{
	json_object_end();
	yajl_gen_free(generator);
	putchar('\n');
}

void json_object(void)
{
	yajl_gen_map_open(generator);
}

void json_member(const char *key)
{
	put_string(key);
	json_object();
}

void json_object_end(void)
{
	yajl_gen_map_close(generator);
}

void json_array(const char *key)
{
	put_string(key);
	yajl_gen_array_open(generator);
}

void json_array_end(void)
{
	yajl_gen_array_close(generator);
}

void json_string(const char *key, const char *value)
{
	put_string(key);
	put_string(value);
}

void json_number(const char *key, uint64_t value)
{
	char text[24];

	put_string(key);
	yajl_gen_number(generator, text, snprintf(text, sizeof(text), "%" PRIu64, value));
}

void json_bool(const char *key, bool value)
{
	put_string(key);
	yajl_gen_bool(generator, value);
}

void json_null(const char *key)
{
	put_string(key);
	yajl_gen_null(generator);
}

void json_range(const char *key, const struct range *range)
{
	char text[RANGE_TEXT_SIZE];

	json_string(key, range_text(range, text));
}

static int put_prefix(const struct range *prefix, void *arg)
{
	json_range(arg, prefix);
	return 0;
}

void json_prefixes(const char *key, const struct addrset *set)
{
	json_array(key);
	addrset_walk_prefixes(set, put_prefix, NULL);
	json_array_end();
}

void json_policy(const struct bloomnf_policy *policy)
{
	char scope[SCOPE_SIZE], ports[PORTS_SIZE];

	json_string("action", action_name(policy->action));
	json_number("mark", policy->mark);
	json_array("interfaces");
	for (unsigned int i = 0; i < policy->nr_interfaces; i++)
		json_string(NULL, scope_format(&policy->interfaces[i], scope));
	json_array_end();
	json_string("direction", direction_name(bloomnf_policy_direction(policy)));
	json_string("replies", replies_name(policy->replies));
	json_array("ports");
	for (unsigned int i = 0; i < policy->nr_ports; i++)
		json_string(NULL, ports_format(&policy->ports[i], ports));
	json_array_end();
}

static int put_entry(const struct range *range, const char *part, uint64_t timeout_ms)
{
	json_object();
	json_range("address", range);
	json_string("part", part);
	if (timeout_ms == FOREVER)
		json_null("timeout_seconds");
	else
		json_number("timeout_seconds", seconds_left(timeout_ms));
	json_object_end();
	return 0;
}

int json_loaded(const struct range *range, void *arg __always_unused)
{
	return put_entry(range, "loaded", FOREVER);
}

int json_added(const struct entry *entry, void *arg __always_unused)
{
	return put_entry(&entry->prefix, "added", entry->timeout_ms);
}
