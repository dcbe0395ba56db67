// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <string.h>

#include "sources.h"

static const struct shape shape = {
	.to4 = { AF_INET, { 198, 18, 0, 1 } },
	.to6 = { AF_INET6, { 0x20, 1, 0, 2, [15] = 1 } },
	.protocol = IPPROTO_UDP,
	.ttl = 64,
	.length = 8,
	.payload = { 0, 9, 0, 9, 0, 8 },
};

static uint64_t offered, passed, offered_at_start;
static int sender;

struct address source(int family, uint32_t number)
{
	if (family == AF_INET)
		return (struct address){ family,
					 { number >> 24, number >> 16, number >> 8, number } };
	return (struct address){ family,
				 { 0x20 | number >> 28, number >> 20, [5] = number >> 16 & 0xf,
				   number >> 8, number, [15] = 1 } };
}

static struct address range_edge(int family, uint32_t number, bool is_host, uint8_t low_bytes)
{
	struct address edge = source(family, number);

	if (family == AF_INET6 && !is_host)
		memset(edge.bytes + 8, low_bytes, 8);
	return edge;
}

struct address range_start(int family, uint32_t first, uint32_t last)
{
	return range_edge(family, first, first == last, 0);
}

struct address range_end(int family, uint32_t first, uint32_t last)
{
	return range_edge(family, last, first == last, 0xff);
}

void packets_open(int cpu)
{
	int home = open("/proc/thread-self/ns/net", O_RDONLY);
	int wan = open("/run/netns/wan", O_RDONLY);
	struct sockaddr_ll device = { .sll_family = AF_PACKET };

	ASSERT(!setns(wan, CLONE_NEWNET));
	device.sll_ifindex = (int)if_nametoindex("eth0");
	sender = socket(AF_PACKET, SOCK_RAW, 0);
	ASSERT(!bind(sender, (struct sockaddr *)&device, sizeof(device)));
	ASSERT(!setns(home, CLONE_NEWNET));
	close(home);
	close(wan);

	run_on_cpu(cpu);
	counters_open();
	offered = offered_at_start = counter_read("offered");
	passed = counter_read("passed");
}

static void send_frame(const struct shape *kind, struct address source)
{
	uint8_t frame[MAX_FRAME];
	size_t length = frame_build(frame, kind, &source);

	/* This fails while the link is still coming up. */
	EVENTUALLY(send(sender, frame, length, 0) > 0);
}

static void send_from(struct address source)
{
	send_frame(&shape, source);
	offered++;
}

void deliver(struct address source)
{
	struct shape delivered = shape;

	delivered.deliver = true;
	send_frame(&delivered, source);
}

/* A packet that never reached the hook must not look like a drop. */
static unsigned int newly_passed(void)
{
	uint64_t before = passed;

	EVENTUALLY(counter_read("offered") == offered);
	passed = counter_read("passed");
	return passed - before;
}

unsigned int count_passed(const struct address *sources, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		send_from(sources[i]);
	return newly_passed();
}

unsigned int count_passed_of(const uint32_t *numbers, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		send_from(source(AF_INET, numbers[i]));
		send_from(source(AF_INET6, numbers[i]));
	}
	return newly_passed();
}

uint64_t packets_sent(void)
{
	return offered - offered_at_start;
}
