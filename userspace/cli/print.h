/* SPDX-License-Identifier: GPL-2.0 */
/* Text that several commands print. A function that is given a buffer returns it. */
#ifndef BLOOMNF_PRINT_H
#define BLOOMNF_PRINT_H

#include "lib/list.h"

#define SIZE_TEXT_SIZE 24
#define PROTOCOL_TEXT_SIZE 12
#define ACTION_TEXT_SIZE 24
#define SCOPE_TEXT_SIZE (BLOOMNF_MAX_INTERFACES * SCOPE_SIZE)
#define PORTS_TEXT_SIZE (BLOOMNF_MAX_PORTS * PORTS_SIZE)
#define MAX_PROTECTED_SHOWN 3
#define PROTECTED_TEXT_SIZE (MAX_PROTECTED_SHOWN * PROTECTED_SIZE + 24)
#define RULE_TEXT_SIZE (PORTS_TEXT_SIZE + 80)
#define POLICY_TEXT_SIZE \
	(SCOPE_TEXT_SIZE + PORTS_TEXT_SIZE + PROTECTED_TEXT_SIZE + RULE_TEXT_SIZE + 160)

static inline const char *plural(uint64_t count, const char *one, const char *many)
{
	return count == 1 ? one : many;
}

/* Rounded up: what still blocks never shows 0. */
static inline uint64_t seconds_left(uint64_t timeout_ms)
{
	return (timeout_ms + 999) / 1000;
}

const char *range_text(const struct range *range, char text[RANGE_TEXT_SIZE]);
/* "12.3 MiB" */
const char *size_text(uint64_t bytes, char text[SIZE_TEXT_SIZE]);
/* "tcp", "99" */
const char *protocol_text(int protocol, char text[PROTOCOL_TEXT_SIZE]);
/* "drop", "mark 0x10" */
const char *action_text(const struct bloomnf_policy *policy, char text[ACTION_TEXT_SIZE]);
/* "wan0,wan1", "any" */
const char *scope_text(const struct bloomnf_policy *policy, char text[SCOPE_TEXT_SIZE]);
/* "tcp/22,80 udp/53", "any" */
const char *ports_text(const struct bloomnf_ports *set, uint32_t size, char text[PORTS_TEXT_SIZE]);
/* "over 10/1m on tcp/22 for 1h up to 500" */
const char *rule_text(const struct bloomnf_rule *rule, char text[RULE_TEXT_SIZE]);
/* "192.0.2.0/24,!192.0.2.7", "any" */
const char *protected_text(const struct bloomnf_policy *policy, char text[PROTECTED_TEXT_SIZE]);
/* "IPv4 /24 and IPv6 /64", "no" */
const char *widen_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE]);
/* What narrows a policy, each after a blank: " outbound on wan0 to tcp/22 except replies" */
const char *conditions_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE]);
/* The action, those, and the rest: "drop on wan0, logged" */
const char *brief_policy_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE]);
/* Likewise, but without any condition: "drop on any". */
const char *policy_text(const struct bloomnf_policy *policy, char text[POLICY_TEXT_SIZE]);
/* How many addresses these are: "256 IPv4 addresses", "5.2e+33 IPv6 addresses". */
const char *amount_text(enum family family, struct u128 amount, char text[RANGE_TEXT_SIZE]);

/* "drop on wan0" */
void print_policy(const struct bloomnf_policy *policy);
/* Each ends a line: "loaded 192.0.2.0/24", "added 192.0.2.7, 5m left". */
void print_loaded_range(const struct range *range);
void print_added_entry(const struct entry *entry);
/* The CIDR cover, a prefix a line. The second starts each with @mark, and counts them. */
int print_cover(const struct range *range, void *arg);
uint64_t print_set(const char *mark, const struct addrset *set);
/* For Prometheus. A metric is a counter if it ends in _total. */
void print_metric_header(const char *metric, const char *help);

/* Gives -ENOENT from the client its message, and returns @err. */
int explain_missing(int err, const char *list);
void warn_of_revert(const char *list, uint64_t revert_ms);

#endif
