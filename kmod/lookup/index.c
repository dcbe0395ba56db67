// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/log2.h>
#include <linux/rbtree.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lookup/index.h"
#include "util/memory.h"

/* Classes are numbered in 30 bits, so that twice a class fits into a word. */
#define MAX_POINTS SZ_1G

struct class_node {
	struct rb_node node;
	struct bloomnf_class class;
	u32 number;
};

/* A build sweeps twice: to count points and classes, and to fill the index. */
struct build {
	struct bloomnf_cursor *cursors;
	u32 nr_cursors;
	enum bloomnf_family family;
	struct rb_root classes;
	u32 nr_classes;
	u32 nr_points;
	u32 nr_longs;
	u64 weight;
	u64 room;
};

static int class_cmp(const void *key, const struct rb_node *node)
{
	const struct bloomnf_class *a = key, *b = &rb_entry(node, struct class_node, node)->class;
	unsigned int i;

	for (i = 0; i < BLOOMNF_ID_LONGS; i++) {
		if (a->at.bits[i] != b->at.bits[i])
			return a->at.bits[i] < b->at.bits[i] ? -1 : 1;
		if (a->after.bits[i] != b->after.bits[i])
			return a->after.bits[i] < b->after.bits[i] ? -1 : 1;
	}
	return 0;
}

static bool class_less(struct rb_node *a, const struct rb_node *b)
{
	return class_cmp(&rb_entry(a, struct class_node, node)->class, b) < 0;
}

static struct class_node *find_class(struct build *build, const struct bloomnf_class *class)
{
	return rb_entry_safe(rb_find(class, &build->classes, class_cmp), struct class_node, node);
}

static int add_class(struct build *build, const struct bloomnf_class *class)
{
	struct class_node *new;

	if ((u64)build->nr_classes * sizeof(*new) >= build->room)
		return -ENOSPC;
	new = bloomnf_alloc(sizeof(*new));
	if (IS_ERR(new))
		return PTR_ERR(new);

	new->class = *class;
	new->number = build->nr_classes++;
	rb_add(&new->node, &build->classes, class_less);
	return 0;
}

static int count_points(struct build *build)
{
	struct bloomnf_class class = {};
	struct bloomnf_sweep sweep;
	struct bloomnf_addr point;
	int err;

	err = add_class(build, &class);
	bloomnf_sweep_start(&sweep, build->cursors, build->nr_cursors);
	while (!err && bloomnf_sweep_next(&sweep, &point, &class)) {
		if (!find_class(build, &class))
			err = add_class(build, &class);
		if (++build->nr_points % SZ_1K == 0)
			cond_resched();
	}
	return err;
}

/* Returns an empty index, or an ERR_PTR(). */
static struct bloomnf_index *alloc_index(const struct build *build)
{
	u32 bits = max3(ilog2(build->nr_points / BLOOMNF_POINTS_PER_BUCKET | 1),
			order_base_2(build->nr_classes), 1);
	u64 sets_size = (u64)build->nr_classes * 2 * build->nr_longs * sizeof(long);
	u64 nr_words = 1 + build->nr_points + BLOOMNF_WINDOW, size;
	bool ipv4 = build->family == BLOOMNF_IPV4;
	struct bloomnf_ranges *points = NULL;
	struct bloomnf_index *index;

	size = sizeof(*index) + sets_size + (nr_words + (ipv4 ? BIT(bits) + 1 : 0)) * sizeof(u32);
	if (size + (ipv4 ? 0 : nr_words * sizeof(struct bloomnf_addr)) > build->room)
		return ERR_PTR(-ENOSPC);
	if (!ipv4)
		points = bloomnf_ranges_alloc(BLOOMNF_IPV6, build->nr_points, 0);
	index = IS_ERR(points) ? ERR_CAST(points) : bloomnf_alloc(size);
	if (IS_ERR(index)) {
		if (!IS_ERR(points))
			bloomnf_ranges_put(points);
		return index;
	}

	index->sets = (void *)(index + 1);
	if (ipv4) {
		index->words = (void *)index->sets + sets_size;
		index->buckets = index->words + nr_words;
	} else {
		index->classes = (void *)index->sets + sets_size;
		index->points = points;
	}
	index->bits = bits;
	index->nr_longs = build->nr_longs;
	index->family = build->family;
	index->weight = build->weight;
	index->size = size;
	return index;
}

static void fill_points(struct build *build, struct bloomnf_index *index)
{
	u32 pos = 0, bucket = 0, number, addr;
	struct bloomnf_class class;
	struct bloomnf_sweep sweep;
	struct bloomnf_range range;

	bloomnf_sweep_start(&sweep, build->cursors, build->nr_cursors);
	while (bloomnf_sweep_next(&sweep, &range.first, &class)) {
		number = find_class(build, &class)->number;
		if (build->family == BLOOMNF_IPV4) {
			for (addr = range.first.hi >> 32; bucket <= addr >> (32 - index->bits);)
				index->buckets[bucket++] = pos;
			index->words[++pos] = addr << index->bits | number;
		} else {
			range.last = range.first;
			WARN_ON_ONCE(bloomnf_ranges_append(index->points, &range));
			index->classes[++pos] = number;
		}
		if (pos % SZ_1K == 0)
			cond_resched();
	}
	if (build->family == BLOOMNF_IPV4)
		memset32(index->buckets + bucket, pos, BIT(index->bits) + 1 - bucket);
	else
		WARN_ON_ONCE(bloomnf_ranges_seal(index->points));
}

static void fill_sets(struct bloomnf_index *index, const struct class_node *node)
{
	unsigned long *set = &index->sets[2 * (size_t)node->number * index->nr_longs];

	memcpy(set, node->class.at.bits, index->nr_longs * sizeof(*set));
	memcpy(set + index->nr_longs, node->class.after.bits, index->nr_longs * sizeof(*set));
}

/* Returns the index or an ERR_PTR(). -ENOSPC means that it would not fit into @room. */
struct bloomnf_index *bloomnf_index_build(struct bloomnf_cursor *cursors, u32 count, u64 room)
{
	struct build build = { cursors, count, cursors->ranges->family, RB_ROOT, .room = room };
	struct class_node *node, *next;
	struct bloomnf_index *index;
	int err;
	u32 i;

	for (i = 0; i < count; i++) {
		build.weight += cursors[i].ranges->nr_points;
		build.nr_longs = max_t(u32, build.nr_longs, BIT_WORD(cursors[i].id) + 1);
	}
	err = build.weight < MAX_POINTS ? count_points(&build) : -ENOSPC;
	index = err ? ERR_PTR(err) : alloc_index(&build);
	if (!IS_ERR(index))
		fill_points(&build, index);

	rbtree_postorder_for_each_entry_safe(node, next, &build.classes, node) {
		if (!IS_ERR(index))
			fill_sets(index, node);
		kfree(node);
		cond_resched();
	}
	return index;
}

void bloomnf_index_free(struct bloomnf_index *index)
{
	if (index->family == BLOOMNF_IPV6)
		bloomnf_ranges_put(index->points);
	kvfree(index);
}

size_t bloomnf_index_memory(const struct bloomnf_index *index)
{
	return bloomnf_footprint(index->size) +
	       (index->family == BLOOMNF_IPV6 ? bloomnf_ranges_memory(index->points) : 0);
}
