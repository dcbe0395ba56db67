// SPDX-License-Identifier: GPL-2.0
#include <linux/math64.h>

#include "control/stats.h"

static void read_filter(const struct bloomnf_prefilter *filter, u64 *values)
{
	const struct bloomnf_bloom *bloom = &filter->bloom;
	u64 keys = atomic64_read(&bloom->keys);

	values[BLOOMNF_A_STATS_FP_PREDICTED_PPM] = bloomnf_bloom_predicted_ppm(bloom);
	values[BLOOMNF_A_STATS_FILL_PPM] = bloomnf_bloom_fill_ppm(bloom);
	values[BLOOMNF_A_STATS_FILTER_BITS] = bloomnf_bloom_bits(bloom);
	values[BLOOMNF_A_STATS_HASHES] = bloom->shape.nr_hashes;
	values[BLOOMNF_A_STATS_FILTER_KEYS] = keys;
	/* A key that came and went twice was forgotten twice. */
	values[BLOOMNF_A_STATS_STALE_KEYS] = min_t(u64, atomic64_read(&filter->stale_keys), keys);
}

static void raise_to(u64 *value, u64 least)
{
	*value = max(*value, least);
}

static void read_meter(const struct bloomnf_meter *meter, u64 *values)
{
	struct bloomnf_meter_stats stats = bloomnf_meter_stats(meter,
							       ktime_get_coarse_boottime_ns());

	raise_to(&values[BLOOMNF_A_STATS_SKETCH_FILL_PPM], stats.fill);
	raise_to(&values[BLOOMNF_A_STATS_SKETCH_FP_PREDICTED_PPM], stats.fp_predicted);
	raise_to(&values[BLOOMNF_A_STATS_SKETCH_FP_MEASURED_PPM], stats.fp_measured);
}

static void read_packets(struct bloomnf_pernet *pernet, const struct bloomnf_snapshot *snapshot,
			 u64 *values)
{
	u64 sums[BLOOMNF_NR_COUNTERS], early, probes, hits;
	unsigned int i;

	bloomnf_counters_sum(pernet->counters, sums);
	probes = sums[BLOOMNF_PROBES] - snapshot->probes_before;
	hits = min(sums[BLOOMNF_FALSE_POSITIVES] - snapshot->false_positives_before, probes);
	for (i = 0; i < BLOOMNF_NR_COUNTERS; i++)
		sums[i] -= snapshot->zeroed[i];
	early = sums[BLOOMNF_XDP_DROPPED] + sums[BLOOMNF_INGRESS_DROPPED];
	values[BLOOMNF_A_STATS_PACKETS] = sums[BLOOMNF_PACKETS] + early;
	values[BLOOMNF_A_STATS_DROPPED] = sums[BLOOMNF_DROPPED] + early;
	values[BLOOMNF_A_STATS_DROPPED_AT_XDP] = sums[BLOOMNF_XDP_DROPPED];
	values[BLOOMNF_A_STATS_DROPPED_AT_INGRESS] = sums[BLOOMNF_INGRESS_DROPPED];
	values[BLOOMNF_A_STATS_EXEMPTED] = sums[BLOOMNF_EXEMPTED];
	values[BLOOMNF_A_STATS_WIDE_LOOKUPS] = sums[BLOOMNF_WIDE_LOOKUPS];
	values[BLOOMNF_A_STATS_PROBES] = sums[BLOOMNF_PROBES];
	values[BLOOMNF_A_STATS_FALSE_POSITIVES] = sums[BLOOMNF_FALSE_POSITIVES];
	if (probes)
		values[BLOOMNF_A_STATS_FP_MEASURED_PPM] = mul_u64_u64_div_u64(hits, BLOOMNF_PPM,
									      probes);
}

/* Takes no mutex: anybody may read these in sysfs, also during a long load. */
void bloomnf_stats_read(struct bloomnf_pernet *pernet, struct bloomnf_stats *stats)
{
	const struct bloomnf_list *list;
	const struct bloomnf_snapshot *snapshot;
	u64 *values = stats->values;
	enum bloomnf_family family;

	memset(stats, 0, sizeof(*stats));
	/* Pairs with bloomnf_request_end(). */
	values[BLOOMNF_A_STATS_REVISION] = atomic64_read_acquire(&pernet->revision);
	values[BLOOMNF_A_STATS_REBUILD_FAILURES] = atomic64_read(&pernet->rebuild_failures);
	values[BLOOMNF_A_STATS_AUTOBANS] = atomic64_read(&pernet->autobans_made);
	values[BLOOMNF_A_STATS_AUTOBANS_REFUSED] = atomic64_read(&pernet->autobans_refused);

	rcu_read_lock();
	snapshot = rcu_dereference(pernet->snapshot);
	values[BLOOMNF_A_STATS_LISTS] = snapshot->nr_lists;
	values[BLOOMNF_A_STATS_MEMORY_BYTES] = bloomnf_snapshot_memory(snapshot);
	values[BLOOMNF_A_STATS_FP_TARGET_PPM] = snapshot->target_ppm;
	values[BLOOMNF_A_STATS_REBUILDS] = snapshot->rebuilds;
	values[BLOOMNF_A_STATS_GENERATION] = snapshot->generation;
	values[BLOOMNF_A_STATS_RESTORES] = snapshot->restores;
	bloomnf_for_each_family(family)
		raise_to(&values[BLOOMNF_A_STATS_SEARCHES],
			 snapshot->ends[family] - snapshot->searches[family]);
	bloomnf_for_each_list(list, snapshot) {
		values[BLOOMNF_A_STATS_ENTRIES] += bloomnf_list_nr_loaded(list) +
						   READ_ONCE(list->added->count);
		if (list->meter)
			read_meter(list->meter, values);
	}
	if (snapshot->prefilter)
		read_filter(snapshot->prefilter, values);
	read_packets(pernet, snapshot, values);
	rcu_read_unlock();
}
