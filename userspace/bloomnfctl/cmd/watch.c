// SPDX-License-Identifier: GPL-2.0
/* watch */
#include <inttypes.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/utf8.h"

#define POLL_MS 1000
#define MAX_VICTIMS 4
#define MAX_VICTIM_PORTS 4

struct watcher {
	bool json;
	uint64_t to_show; /* packets, until --count is reached */
	uint64_t accounted; /* of the module's count: shown, left out, or before us */
	time_t now;
};

static void print_time(time_t now)
{
	char text[16];

	strftime(text, sizeof(text), "%T", localtime(&now));
	printf("%s  ", text);
}

static void print_endpoint(const struct range *address, int port)
{
	char text[RANGE_TEXT_SIZE];

	range_format(address, text);
	if (port == ABSENT)
		fputs(text, stdout);
	else
		printf(address->family == IPV4 ? "%s:%d" : "[%s]:%d", text, port);
}

static void json_event(const struct watcher *watcher, const char *event, uint64_t packets)
{
	json_begin();
	json_number("time", watcher->now);
	json_string("event", event);
	json_number("packets", packets);
}

static void json_port(const char *key, int port)
{
	json_number_or_null(key, port != ABSENT, port);
}

static void json_destination(const struct range *address, int protocol, int port)
{
	char text[PROTOCOL_TEXT_SIZE];

	json_range("destination", address);
	json_string_or_null("protocol", protocol == ABSENT ? NULL : protocol_text(protocol, text));
	json_port("destination_port", port);
}

static void json_sample(const struct watcher *watcher, const struct sample *sample,
			unsigned int packets)
{
	json_event(watcher, action_name(sample->action), packets);
	json_range("address", &sample->address);
	json_string("direction", sample->outbound ? "out" : "in");
	json_string("interface", sample->interface);
	json_array("lists");
	for (unsigned int i = 0; i < sample->nr_lists; i++)
		json_string(NULL, sample->lists[i]);
	json_array_end();
	json_range("source", &sample->source);
	json_port("source_port", sample->source_port);
	json_destination(&sample->destination, sample->protocol, sample->destination_port);
	json_end();
}

static void print_sample(const struct watcher *watcher, const struct sample *sample,
			 unsigned int packets)
{
	char text[RANGE_TEXT_SIZE], interface[QUOTED_SIZE(IF_NAMESIZE)];

	print_time(watcher->now);
	printf("%s%-15s  on %s  by ", sample->outbound ? "to " : "",
	       range_text(&sample->address, text), utf8_escape(sample->interface, interface));
	for (unsigned int i = 0; i < sample->nr_lists; i++)
		printf("%s%s", i ? "," : "", sample->lists[i]);
	printf("  %s %s ", action_name(sample->action), protocol_text(sample->protocol, text));
	print_endpoint(&sample->source, sample->source_port);
	printf(" > ");
	print_endpoint(&sample->destination, sample->destination_port);
	if (packets > 1)
		printf("  (%u packets)", packets);
	putchar('\n');
}

static void report_victim(const struct watcher *watcher, const struct hitter *victim)
{
	char text[PROTOCOL_TEXT_SIZE];

	if (watcher->json) {
		json_object();
		json_destination(&victim->address, victim->protocol, victim->port);
		json_number("packets", victim->packets);
		json_number("error", victim->error);
		json_object_end();
		return;
	}
	printf("          %s%" PRIu64 " to ", victim->error ? "about " : "", victim->packets);
	print_endpoint(&victim->address, victim->port);
	printf(" %s\n", victim->protocol == ABSENT ? "on scattered ports" :
						     protocol_text(victim->protocol, text));
}

/* The ports that stand out, and then what remains of the victim's @total. */
static void report_ports(const struct watcher *watcher, const struct hitters *victims,
			 struct hitter total)
{
	unsigned int shown = 0;

	for (size_t i = 0; i < victims->count && shown < MAX_VICTIM_PORTS; i++) {
		const struct hitter *port = &victims->at[i];

		if (port->protocol == ABSENT || range_cmp(&port->address, &total.address) ||
		    port->packets <= port->error)
			continue;
		report_victim(watcher, port);
		total.packets -= port->packets < total.packets ? port->packets : total.packets;
		shown++;
	}
	if (total.packets)
		report_victim(watcher, &total);
}

static void report_left_out(const struct watcher *watcher, const struct watch *watch,
			    uint64_t packets)
{
	const struct hitters *victims = &watch->victims;
	unsigned int shown = 0;

	if (watcher->json) {
		json_event(watcher, "omitted", packets);
		json_array("victims");
	} else {
		print_time(watcher->now);
		printf("%" PRIu64 " more %s%s left out\n", packets, watch->list ? "packet" : "drop",
		       plural(packets, "", "s"));
	}
	for (size_t i = 0; i < victims->count; i++)
		if (victims->at[i].protocol == ABSENT && shown++ < MAX_VICTIMS)
			report_ports(watcher, victims, victims->at[i]);
	if (watcher->json) {
		json_array_end();
		json_end();
	}
}

static bool same_packet(const struct sample *a, const struct sample *b)
{
	return !range_cmp(&a->address, &b->address) && !range_cmp(&a->source, &b->source) &&
	       !range_cmp(&a->destination, &b->destination) && a->protocol == b->protocol &&
	       a->source_port == b->source_port && a->destination_port == b->destination_port &&
	       !strcmp(a->interface, b->interface) && a->outbound == b->outbound &&
	       a->action == b->action && !memcmp(a->lists, b->lists, sizeof(a->lists));
}

static unsigned int count_same(const struct sample *sample, const struct sample *first,
			       const struct sample *end)
{
	unsigned int count = 0;

	for (; first < end; first++)
		count += same_packet(sample, first);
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
			json_sample(watcher, sample, count_same(sample, sample, end));
		else
			print_sample(watcher, sample, count_same(sample, sample, end));
	}
	watcher->to_show -= shown;
	/* A drop may be sampled just before it is counted, so this can run ahead. */
	watcher->accounted += shown;
	if (watch->dropped > watcher->accounted) {
		report_left_out(watcher, watch, watch->dropped - watcher->accounted);
		watcher->accounted = watch->dropped;
	}
}

static int follow(struct client *client, const struct options *options, struct watch *watch)
{
	struct watcher watcher = { .json = given(options, OPT_JSON), .to_show = options->count };
	uint64_t start = clock_ms(CLOCK_MONOTONIC), elapsed = 0;

	if (client_watch(client, watch))
		return -1;
	watcher.accounted = watch->dropped;
	notice("watching: up to %d %s a second are shown, and the rest counted", MAX_SAMPLES,
	       watch->list ? "packets" : "drops");

	while (watcher.to_show && elapsed < options->duration_ms && !ferror(stdout)) {
		uint64_t left = options->duration_ms - elapsed;

		sleep_ms(left < POLL_MS ? left : POLL_MS);
		if (client_watch(client, watch))
			return -1;
		report(&watcher, watch);
		fflush(stdout);
		elapsed = clock_ms(CLOCK_MONOTONIC) - start;
	}
	return 0;
}

int cmd_watch(struct client *client, const struct options *options)
{
	struct watch watch = { .list = options->list };
	struct list_info list;
	struct range within;
	int err;

	if (options->nr_words) {
		const char *word = options->words[0];
		const char *why = range_parse(word, strlen(word), &within);

		if (why || range_prefix_len(&within) < 0)
			return fail("'%s': %s; give an address or a prefix", word,
				    why ?: "a range");
		watch.within = &within;
	}
	if (watch.list && explain_missing(client_get_list(client, watch.list, &list), watch.list))
		return -1;
	err = follow(client, options, &watch);
	free(watch.victims.at);
	return err;
}
