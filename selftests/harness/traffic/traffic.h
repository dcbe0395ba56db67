/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TRAFFIC_H
#define TRAFFIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_PAYLOAD 256
#define MAX_FRAME 512

struct address {
	int family;
	uint8_t bytes[16];
};

/* What all packets of a run have in common */
struct shape {
	struct address to4, to6;
	uint8_t protocol;
	uint8_t ttl;
	bool router_alert;
	bool fragment;
	uint16_t fragment_offset;
	bool deliver;
	size_t length;
	uint8_t payload[MAX_PAYLOAD];
};

size_t frame_build(uint8_t *frame, const struct shape *shape, const struct address *source);

void address_parse(struct address *address, const char *text);
void sources_add(const char *text);
void sources_add_file(const char *path);
size_t sources_count(void);
void sources_next(struct address *address);

void counters_open(void);
uint64_t counter_read(const char *name);
uint64_t packets_offered(void);

#endif
