/* SPDX-License-Identifier: GPL-2.0 */
/* JSON on standard output: one object on one line, written as it grows.
 * A key is NULL inside an array.
 */
#ifndef BLOOMNF_JSON_WRITER_H
#define BLOOMNF_JSON_WRITER_H

#include "lib/addrset.h"
#include "lib/list.h"

/* Open and close the outermost object. */
void json_begin(void);
void json_end(void);
/* With --json, an object that has only "changed". */
void json_changed(bool changed);

void json_object(void);
/* An object under a key. */
void json_member(const char *key);
void json_object_end(void);
void json_array(const char *key);
void json_array_end(void);

void json_string(const char *key, const char *value);
/* An empty one is null too. */
void json_string_or_null(const char *key, const char *value);
void json_number(const char *key, uint64_t value);
void json_number_or_null(const char *key, bool known, uint64_t value);
/* A number of addresses, which may need more than 64 bits. */
void json_amount(const char *key, double value);
void json_bool(const char *key, bool value);
void json_null(const char *key);
void json_range(const char *key, const struct range *range);
/* The same in an array, as a range_fn. */
int json_prefix(const struct range *prefix, void *arg);

/* The keys that the manual calls "policy". */
void json_policy(const struct bloomnf_policy *policy);
/* Those that a feed has. */
void json_policy_as(const char *action, const struct bloomnf_policy *policy);
/* Each an object in an array of entries. They fit a struct list_visitor. */
int json_loaded(const struct range *range, void *arg);
/* @widened is the wider prefix that it stands for, or NULL. */
void json_added(const struct entry *entry, const struct range *widened);
void json_range_or_null(const char *key, const struct range *range);

#endif
