// SPDX-License-Identifier: GPL-2.0
/* watch */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "bloomnfctl/output/json_writer.h"
#include "bloomnfctl/output/print.h"

#define POLL_MS 1000

struct watcher {
	bool json;
	uint64_t to_show; /* drops, until --count is reached */
	uint64_t accounted; /* of the module's count of drops: shown, left out, or before us */
	time_t now;
};

static void print_time(time_t now)
{
	char text[16];

	strftime(text, sizeof(text), "%T", localtime(&now));
	printf("%s  ", text);
}

static void json_event(const struct watcher *watcher, const char *event, uint64_t packets)
{
	json_begin();
	json_number("time", watcher->now);
	json_string("event", event);
	json_number("packets", packets);
}

static void json_drop(const struct watcher *watcher, const struct sample *sample,
		      unsigned int packets)
{
	json_event(watcher, "drop", packets);
	json_range("address", &sample->address);
	json_string("direction", sample->outbound ? "out" : "in");
	json_string("interface", sample->interface);
	json_array("lists");
	for (unsigned int i = 0; i < sample->nr_lists; i++)
		json_string(NULL, sample->lists[i]);
	json_array_end();
	json_end();
}

static void print_drop(const struct watcher *watcher, const struct sample *sample,
		       unsigned int packets)
{
	char text[RANGE_TEXT_SIZE];

	print_time(watcher->now);
	printf("%s%-15s  on %s  by ", sample->outbound ? "to " : "",
	       range_text(&sample->address, text), sample->interface);
	for (unsigned int i = 0; i < sample->nr_lists; i++)
		printf("%s%s", i ? "," : "", sample->lists[i]);
	if (packets > 1)
		printf("  (%u packets)", packets);
	putchar('\n');
}

static void report_left_out(const struct watcher *watcher, uint64_t packets)
{
	if (watcher->json) {
		json_event(watcher, "omitted", packets);
		json_end();
	} else {
		print_time(watcher->now);
		printf("%" PRIu64 " more %s left out\n", packets, plural(packets, "drop", "drops"));
	}
}

static bool same_drop(const struct sample *a, const struct sample *b)
{
	return range_overlaps(&a->address, &b->address) && !strcmp(a->interface, b->interface) &&
	       a->outbound == b->outbound && !memcmp(a->lists, b->lists, sizeof(a->lists));
}

static unsigned int count_same(const struct sample *sample, const struct sample *first,
			       const struct sample *end)
{
	unsigned int count = 0;

	for (; first < end; first++)
		count += same_drop(sample, first);
	return count;
}

static void report(struct watcher *watcher, const struct watch *watch)
{
	uint64_t shown = watch->nr_samples < watcher->to_show ? watch->nr_samples :
								watcher->to_show;
	const struct sample *end = watch->samples + shown;

	watcher->now = time(NULL);
	for (const struct sample *sample = watch->samples; sample < end; sample++) {
		if (count_same(sample, watch->samples, sample))
			continue;
		if (watcher->json)
			json_drop(watcher, sample, count_same(sample, sample, end));
		else
			print_drop(watcher, sample, count_same(sample, sample, end));
	}
	watcher->to_show -= shown;
	/* A drop may be sampled just before it is counted, so this can run ahead. */
	watcher->accounted += shown;
	if (watch->dropped > watcher->accounted) {
		report_left_out(watcher, watch->dropped - watcher->accounted);
		watcher->accounted = watch->dropped;
	}
}

int cmd_watch(struct client *client, const struct options *options)
{
	struct watcher watcher = { .json = given(options, OPT_JSON), .to_show = options->count };
	uint64_t start = clock_ms(CLOCK_MONOTONIC), elapsed = 0;
	struct watch watch = { 0 };

	if (client_watch(client, &watch))
		return -1;
	watcher.accounted = watch.dropped;
	notice("watching: up to %d drops a second are shown, and the rest counted", MAX_SAMPLES);

	while (watcher.to_show && elapsed < options->duration_ms && !ferror(stdout)) {
		uint64_t left = options->duration_ms - elapsed;

		sleep_ms(left < POLL_MS ? left : POLL_MS);
		if (client_watch(client, &watch))
			return -1;
		report(&watcher, &watch);
		fflush(stdout);
		elapsed = clock_ms(CLOCK_MONOTONIC) - start;
	}
	return 0;
}
