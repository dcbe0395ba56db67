// SPDX-License-Identifier: GPL-2.0
/* stats, zero and rebuild */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/cmd/stats.h"
#include "change/upkeep.h"
#include "cli/json_writer.h"
#include "cli/print.h"

enum unit { NUMBER, BYTES, BITS, PPM };

/* A metric is in Prometheus' base units. */
static const struct statistic {
	int id;
	enum unit unit;
	const char *key, *label, *metric, *help;
} statistics[] = {
	{ BLOOMNF_A_STATS_LISTS, NUMBER, "lists", "lists", "lists", "Lists that exist." },
	{ BLOOMNF_A_STATS_ENTRIES, NUMBER, "entries", "entries", "entries",
	  "Loaded ranges plus added entries, over all lists." },
	{ BLOOMNF_A_STATS_MEMORY_BYTES, BYTES, "memory_bytes", "memory", "memory_bytes",
	  "Kernel memory held for the lists and the filter." },
	{ BLOOMNF_A_STATS_PACKETS, NUMBER, "packets", "packets", "packets_total",
	  "Packets seen since the first list was made." },
	{ BLOOMNF_A_STATS_DROPPED, NUMBER, "dropped", "  dropped", "dropped_total",
	  "Packets dropped." },
	{ BLOOMNF_A_STATS_DROPPED_AT_XDP, NUMBER, "dropped_at_xdp", "    at XDP",
	  "dropped_at_xdp_total", "Those of them that were dropped at XDP." },
	{ BLOOMNF_A_STATS_DROPPED_AT_INGRESS, NUMBER, "dropped_at_ingress", "    at ingress",
	  "dropped_at_ingress_total", "Those that were dropped at the ingress hook." },
	{ BLOOMNF_A_STATS_EXEMPTED, NUMBER, "exempted", "  exempted", "exempted_total",
	  "Packets from a listed source, but of a kind that is never dropped." },
	{ BLOOMNF_A_STATS_WIDE_LOOKUPS, NUMBER, "wide_lookups", "  wide lookups",
	  "wide_lookups_total", "Packets that skipped the filter, being near a wide entry." },
	{ BLOOMNF_A_STATS_PROBES, NUMBER, "probes", "filter probes", "probes_total",
	  "Filter probes made for unlisted sources." },
	{ BLOOMNF_A_STATS_FALSE_POSITIVES, NUMBER, "false_positives", "  false positives",
	  "false_positives_total", "Probes for unlisted sources that said maybe." },
	{ BLOOMNF_A_STATS_FP_TARGET_PPM, PPM, "fp_target_ppm", "  target rate", "fp_target_ratio",
	  "The false-positive target." },
	{ BLOOMNF_A_STATS_FP_MEASURED_PPM, PPM, "fp_measured_ppm", "  measured rate",
	  "fp_measured_ratio", "False positives a probe since the last rebuild." },
	{ BLOOMNF_A_STATS_FP_PREDICTED_PPM, PPM, "fp_predicted_ppm", "  predicted rate",
	  "fp_predicted_ratio", "The false-positive rate that the filter's bits predict." },
	{ BLOOMNF_A_STATS_FILTER_BITS, BITS, "filter_bits", "filter size", "filter_size_bytes",
	  "The size of the filter." },
	{ BLOOMNF_A_STATS_FILL_PPM, PPM, "fill_ppm", "  fill", "filter_fill_ratio",
	  "The share of the filter's bits that are set." },
	{ BLOOMNF_A_STATS_HASHES, NUMBER, "hashes", "  hashes", "filter_hashes",
	  "Bits that stand for a key." },
	{ BLOOMNF_A_STATS_FILTER_KEYS, NUMBER, "filter_keys", "  keys", "filter_keys",
	  "Insertions that set a new bit." },
	{ BLOOMNF_A_STATS_STALE_KEYS, NUMBER, "stale_keys", "  stale keys", "filter_stale_keys",
	  "Keys whose entry has gone." },
	{ BLOOMNF_A_STATS_REBUILDS, NUMBER, "rebuilds", "  rebuilds", "rebuilds_total",
	  "Filters built." },
	{ BLOOMNF_A_STATS_REBUILD_FAILURES, NUMBER, "rebuild_failures", "  failed rebuilds",
	  "rebuild_failures_total", "Filters for which there was no memory." },
	{ BLOOMNF_A_STATS_SEARCHES, NUMBER, "searches", "exact searches", "searches",
	  "Arrays that an exact look-up searches." },
	{ BLOOMNF_A_STATS_AUTOBANS, NUMBER, "autobans", "automatic bans", "autobans_total",
	  "Bans that rules have made." },
	{ BLOOMNF_A_STATS_AUTOBANS_REFUSED, NUMBER, "autobans_refused", "  refused",
	  "autobans_refused_total", "Bans for which a list or the memory had no space." },
	{ BLOOMNF_A_STATS_SKETCH_FILL_PPM, PPM, "sketch_fill_ppm", "  sketch fill",
	  "sketch_fill_ratio", "The share of a rule's counters that are in use, at most." },
	{ BLOOMNF_A_STATS_SKETCH_FP_MEASURED_PPM, PPM, "sketch_fp_measured_ppm", "  measured rate",
	  "sketch_fp_measured_ratio", "Candidates that sent only one packet, for each packet." },
	{ BLOOMNF_A_STATS_SKETCH_FP_PREDICTED_PPM, PPM, "sketch_fp_predicted_ppm",
	  "  predicted rate", "sketch_fp_predicted_ratio",
	  "The chance that a source's first packet pushes out a candidate." },
};

typedef void statistic_fn(const struct statistic *statistic, uint64_t value);

static void walk_statistics(const struct stats *stats, statistic_fn *fn)
{
	for (size_t i = 0; i < ARRAY_SIZE(statistics); i++)
		if (stats->known[statistics[i].id])
			fn(&statistics[i], stats->value[statistics[i].id]);
}

static void print_statistic(const struct statistic *statistic, uint64_t value)
{
	char text[SIZE_TEXT_SIZE];

	printf("%-19s", statistic->label);
	if (statistic->unit == BYTES)
		printf("%s\n", size_text(value, text));
	else if (statistic->unit == BITS)
		printf("%s (%" PRIu64 " bits)\n", size_text(value / 8, text), value);
	else if (statistic->unit == PPM)
		printf("%g%%\n", (double)value / 1e4);
	else
		printf("%" PRIu64 "\n", value);
}

static void json_statistic(const struct statistic *statistic, uint64_t value)
{
	json_number(statistic->key, value);
}

static void print_metric(const struct statistic *statistic, uint64_t value)
{
	print_metric_header(statistic->metric, statistic->help);
	printf("bloomnf_%s ", statistic->metric);
	if (statistic->unit == PPM)
		printf("%.6f\n", (double)value / 1e6);
	else
		printf("%" PRIu64 "\n", statistic->unit == BITS ? value / 8 : value);
}

enum list_metric {
	ENTRIES,
	MEMORY,
	MATCHED_PACKETS,
	MATCHED_BYTES,
	UNIQUE_PACKETS,
	AGE,
	LOADED_AT,
	NR_LIST_METRICS
};

static const struct {
	const char *metric, *help;
} list_metrics[NR_LIST_METRICS] = {
	[ENTRIES] = { "list_entries", "Loaded ranges plus added entries." },
	[MEMORY] = { "list_memory_bytes", "Kernel memory held for the list." },
	[MATCHED_PACKETS] = { "list_packets_total", "Packets that the list has matched." },
	[MATCHED_BYTES] = { "list_bytes_total", "Bytes in the packets that the list has matched." },
	[UNIQUE_PACKETS] = { "list_unique_packets_total",
			     "Packets that only this list has matched." },
	[AGE] = { "list_age_seconds", "Time since the list was loaded." },
	[LOADED_AT] = { "list_loaded_timestamp_seconds", "When the list was loaded, since 1970." },
};

static void print_list_metric(enum list_metric id, const struct list_info *list)
{
	const uint64_t now_ms = clock_ms(CLOCK_REALTIME);
	const uint64_t values[NR_LIST_METRICS] = {
		[ENTRIES] = list->loaded + list->added,
		[MEMORY] = list->memory_bytes,
		[MATCHED_PACKETS] = list->packets,
		[MATCHED_BYTES] = list->bytes,
		[UNIQUE_PACKETS] = list->unique_packets,
		[AGE] = list->age_ms / 1000,
		[LOADED_AT] = now_ms > list->age_ms ? (now_ms - list->age_ms) / 1000 : 0,
	};

	/* The module accepts no name that would need escaping. */
	if (id < AGE ? values[id] != NOT_COUNTED : list->age_ms != NEVER_LOADED)
		printf("bloomnf_%s{list=\"%s\",action=\"%s\"} %" PRIu64 "\n",
		       list_metrics[id].metric, list->name, action_name(list->policy.action),
		       values[id]);
}

void print_metrics(const struct stats *stats, const struct lists *lists)
{
	walk_statistics(stats, print_metric);
	for (enum list_metric id = 0; id < NR_LIST_METRICS; id++) {
		print_metric_header(list_metrics[id].metric, list_metrics[id].help);
		for (size_t i = 0; i < lists->count; i++)
			print_list_metric(id, &lists->at[i]);
	}
}

static int fetch_and_print_metrics(struct client *client, const struct stats *stats)
{
	struct lists lists;
	int err = client_get_lists(client, &lists);

	if (!err)
		print_metrics(stats, &lists);
	free(lists.at);
	return err;
}

int cmd_stats(struct client *client, const struct options *options)
{
	struct stats stats;

	if (client_get_stats(client, &stats))
		return -1;
	if (given(options, OPT_PROMETHEUS))
		return fetch_and_print_metrics(client, &stats);
	if (given(options, OPT_JSON)) {
		json_begin();
		walk_statistics(&stats, json_statistic);
		json_end();
	} else {
		walk_statistics(&stats, print_statistic);
	}
	return 0;
}

int cmd_zero(struct client *client, const struct options *options)
{
	if (zero_counters(client, options->nr_words ? options->words[0] : NULL,
			  given(options, OPT_DRY_RUN)))
		return -1;
	json_changed(true);
	return 0;
}

int cmd_rebuild(struct client *client, const struct options *options)
{
	if (rebuild_filter(client, options->fp_target_ppm, given(options, OPT_DRY_RUN)))
		return -1;
	json_changed(true);
	return 0;
}
