// SPDX-License-Identifier: GPL-2.0
#include <linux/capability.h>
#include <linux/inet.h>
#include <linux/kobject.h>
#include <linux/nsproxy.h>
#include <linux/sysfs.h>

#include "change/operations.h"
#include "change/revision.h"
#include "control/query.h"
#include "control/stats.h"
#include "control/sysfs.h"

/* What a write does with its text, from which the blanks around it are stripped. */
typedef int write_fn(struct bloomnf_pernet *pernet, const char *text,
		     struct netlink_ext_ack *extack);

struct bloomnf_attribute {
	struct kobj_attribute base;
	write_fn *write;
	unsigned int statistic;
};

static struct kobject *directory;

static int parse_prefix(struct bloomnf_prefix *prefix, const char *text,
			struct netlink_ext_ack *extack)
{
	int err = bloomnf_prefix_parse(prefix, text);

	if (err)
		NL_SET_ERR_MSG(extack, "expected one address or prefix");
	return err;
}

static int write_add(struct bloomnf_pernet *pernet, const char *text,
		     struct netlink_ext_ack *extack)
{
	s64 timeout = BLOOMNF_FOREVER;
	struct bloomnf_prefix prefix;
	struct bloomnf_change change = {
		.name = BLOOMNF_DEFAULT_LIST,
		.batch = { .prefixes = &prefix, .timeouts = &timeout, .count = 1 },
		.extack = extack,
	};

	return parse_prefix(&prefix, text, extack) ?: bloomnf_add(pernet, &change);
}

static int write_del(struct bloomnf_pernet *pernet, const char *text,
		     struct netlink_ext_ack *extack)
{
	struct bloomnf_prefix prefix;
	struct bloomnf_change change = {
		.batch = { .prefixes = &prefix, .count = 1 },
		.extack = extack,
	};

	return parse_prefix(&prefix, text, extack) ?: bloomnf_del(pernet, &change);
}

/* The answer is the write's own result, so two users cannot get each other's. */
static int write_query(struct bloomnf_pernet *pernet, const char *text,
		       struct netlink_ext_ack *extack)
{
	struct bloomnf_query query = {};
	int blocked;

	if (bloomnf_prefix_parse(&query.host, text) ||
	    query.host.len != bloomnf_family_bits(query.host.family)) {
		NL_SET_ERR_MSG(extack, "expected one address");
		return -EINVAL;
	}

	blocked = bloomnf_is_blocked(pernet, &query);
	if (blocked < 0)
		return blocked;
	return blocked ? 0 : -ENODATA;
}

static int write_fp_target_ppm(struct bloomnf_pernet *pernet, const char *text,
			       struct netlink_ext_ack *extack)
{
	u32 target_ppm;

	if (kstrtou32(text, 10, &target_ppm)) {
		NL_SET_ERR_MSG(extack, "expected a number of millionths");
		return -EINVAL;
	}
	return bloomnf_check_target(target_ppm, extack) ?: bloomnf_rebuild(pernet, target_ppm);
}

static int write_rebuild(struct bloomnf_pernet *pernet, const char *text,
			 struct netlink_ext_ack *extack)
{
	if (strcmp(text, "1")) {
		NL_SET_ERR_MSG(extack, "expected 1");
		return -EINVAL;
	}
	return bloomnf_rebuild(pernet, 0);
}

static int run_write(write_fn *write, const char *text, struct netlink_ext_ack *extack)
{
	struct bloomnf_pernet *pernet = bloomnf_pernet_of(&init_net);
	int err;

	if (write == write_query)
		return write(pernet, text, extack);

	err = bloomnf_request_begin(pernet, false, extack);
	if (err)
		return err;
	err = write(pernet, text, extack);
	bloomnf_request_end(pernet);
	return err;
}

static ssize_t store(struct kobject *kobj, struct kobj_attribute *base, const char *buf,
		     size_t count)
{
	struct bloomnf_attribute *attr = container_of(base, struct bloomnf_attribute, base);
	struct netlink_ext_ack extack = {};
	char text[INET6_ADDRSTRLEN + 16];
	int err;

	/* Otherwise "ip netns exec" would change the host's lists. */
	if (!capable(CAP_NET_ADMIN) || !net_eq(current->nsproxy->net_ns, &init_net))
		return -EPERM;

	if (strscpy(text, buf, sizeof(text)) == count) {
		err = run_write(attr->write, strim(text), &extack);
	} else {
		NL_SET_ERR_MSG(&extack, "expected one short line of text");
		err = -EINVAL;
	}

	/* A write has only an errno to give. */
	bloomnf_explain_shortage(err, &extack);
	if (extack._msg)
		pr_info_ratelimited("write to %s refused: %s\n", base->attr.name, extack._msg);
	return err ?: count;
}

static ssize_t show(struct kobject *kobj, struct kobj_attribute *base, char *buf)
{
	struct bloomnf_attribute *attr = container_of(base, struct bloomnf_attribute, base);
	struct bloomnf_stats stats;

	bloomnf_stats_read(bloomnf_pernet_of(&init_net), &stats);
	return sysfs_emit(buf, "%llu\n", stats.values[attr->statistic]);
}

#define FILE_ATTR(...) (&(&(struct bloomnf_attribute){ __VA_ARGS__ })->base.attr)
#define COMMAND(name, fn) FILE_ATTR(__ATTR(name, 0200, NULL, store), .write = (fn))
#define STATISTIC(name, id) FILE_ATTR(__ATTR(name, 0444, show, NULL), .statistic = (id))

static struct attribute *control_attrs[] = {
	COMMAND(add, write_add),
	COMMAND(del, write_del),
	COMMAND(query, write_query),
	COMMAND(rebuild, write_rebuild),
	FILE_ATTR(__ATTR(fp_target_ppm, 0644, show, store), .write = write_fp_target_ppm,
		  .statistic = BLOOMNF_A_STATS_FP_TARGET_PPM),
	NULL,
};

static struct attribute *stats_attrs[] = {
	STATISTIC(lists, BLOOMNF_A_STATS_LISTS),
	STATISTIC(entries, BLOOMNF_A_STATS_ENTRIES),
	STATISTIC(memory_bytes, BLOOMNF_A_STATS_MEMORY_BYTES),
	STATISTIC(packets, BLOOMNF_A_STATS_PACKETS),
	STATISTIC(dropped, BLOOMNF_A_STATS_DROPPED),
	STATISTIC(dropped_at_xdp, BLOOMNF_A_STATS_DROPPED_AT_XDP),
	STATISTIC(dropped_at_ingress, BLOOMNF_A_STATS_DROPPED_AT_INGRESS),
	STATISTIC(exempted, BLOOMNF_A_STATS_EXEMPTED),
	STATISTIC(wide_lookups, BLOOMNF_A_STATS_WIDE_LOOKUPS),
	STATISTIC(probes, BLOOMNF_A_STATS_PROBES),
	STATISTIC(false_positives, BLOOMNF_A_STATS_FALSE_POSITIVES),
	STATISTIC(fp_measured_ppm, BLOOMNF_A_STATS_FP_MEASURED_PPM),
	STATISTIC(fp_predicted_ppm, BLOOMNF_A_STATS_FP_PREDICTED_PPM),
	STATISTIC(fill_ppm, BLOOMNF_A_STATS_FILL_PPM),
	STATISTIC(filter_bits, BLOOMNF_A_STATS_FILTER_BITS),
	STATISTIC(hashes, BLOOMNF_A_STATS_HASHES),
	STATISTIC(filter_keys, BLOOMNF_A_STATS_FILTER_KEYS),
	STATISTIC(stale_keys, BLOOMNF_A_STATS_STALE_KEYS),
	STATISTIC(rebuilds, BLOOMNF_A_STATS_REBUILDS),
	STATISTIC(rebuild_failures, BLOOMNF_A_STATS_REBUILD_FAILURES),
	STATISTIC(searches, BLOOMNF_A_STATS_SEARCHES),
	STATISTIC(autobans, BLOOMNF_A_STATS_AUTOBANS),
	STATISTIC(autobans_refused, BLOOMNF_A_STATS_AUTOBANS_REFUSED),
	STATISTIC(sketch_fill_ppm, BLOOMNF_A_STATS_SKETCH_FILL_PPM),
	STATISTIC(sketch_fp_predicted_ppm, BLOOMNF_A_STATS_SKETCH_FP_PREDICTED_PPM),
	STATISTIC(sketch_fp_measured_ppm, BLOOMNF_A_STATS_SKETCH_FP_MEASURED_PPM),
	NULL,
};

static const struct attribute_group control_group = { .attrs = control_attrs };
static const struct attribute_group stats_group = { .name = "stats", .attrs = stats_attrs };
static const struct attribute_group *groups[] = { &control_group, &stats_group, NULL };

int bloomnf_sysfs_register(void)
{
	int err;

	directory = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	if (!directory)
		return -ENOMEM;

	err = sysfs_create_groups(directory, groups);
	if (err)
		kobject_put(directory);
	return err;
}

/* Waits for reads and writes under way. */
void bloomnf_sysfs_unregister(void)
{
	sysfs_remove_groups(directory, groups);
	kobject_put(directory);
}
