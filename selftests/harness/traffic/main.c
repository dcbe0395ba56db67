// SPDX-License-Identifier: GPL-2.0
/* Sends packets from chosen sources over a veth pair, and counts how many get past the hook. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "traffic.h"

#define BATCH 64

static const char usage[] =
	"Usage: traffic [OPTION...] SOURCE...\n"
	"\n"
	"Prints how many packets it sent, and how many passed the hook of the caller's\n"
	"namespace. A SOURCE is an address, or a prefix to draw addresses from.\n"
	"\n"
	"  -f FILE      more sources, an address a line\n"
	"  -N NETNS     send from its interface eth0 (wan)\n"
	"  -n COUNT     packets in all (one for each source)\n"
	"  -t SECONDS   time limit (120)\n"
	"  -s SEED      for addresses drawn from prefixes\n"
	"  -c COUNTER   the counter that stands for passing (passed)\n"
	"  -q           count nothing, and end quietly at the time limit\n"
	"  -D           deliver: send past the counters, to the stack\n"
	"  -d ADDRESS   destination for its family\n"
	"  -u FROM:TO   UDP ports (9:9)\n"
	"  -p PROTOCOL  another protocol number\n"
	"  -x HEX       the bytes after the IP headers, in place of the UDP header\n"
	"  -T TTL       time to live or hop limit (64)\n"
	"  -R           add IPv6's router alert option\n"
	"  -F OFFSET    make each packet a fragment at this offset\n";

static struct shape shape = { .protocol = IPPROTO_UDP, .ttl = 64 };
static const char *netns = "wan", *passed_counter = "passed";
static uint64_t count, seconds = 120;
static bool quiet;

static uint64_t number(const char *text, int base, uint64_t max)
{
	char *end;
	uint64_t value = strtoull(text, &end, base);

	if (end == text || *end || value > max)
		errx(2, "'%s' is not a number up to %" PRIu64, text, max);
	return value;
}

static void set_ports(uint16_t from, uint16_t to)
{
	struct udphdr udp = { .source = htons(from), .dest = htons(to), .len = htons(sizeof(udp)) };

	shape.length = sizeof(udp);
	memcpy(shape.payload, &udp, sizeof(udp));
}

static void parse_ports(char *text)
{
	const char *from = strsep(&text, ":");

	set_ports(number(from, 10, UINT16_MAX), number(text ? text : "", 10, UINT16_MAX));
}

static void parse_payload(const char *hex)
{
	if (strlen(hex) % 2 || strlen(hex) / 2 > MAX_PAYLOAD)
		errx(2, "-x takes up to %d pairs of digits", MAX_PAYLOAD);
	for (shape.length = 0; *hex; hex += 2)
		shape.payload[shape.length++] = number((char[]){ hex[0], hex[1], 0 }, 16, 255);
}

static void parse_destination(const char *text)
{
	address_parse(strchr(text, ':') ? &shape.to6 : &shape.to4, text);
}

static void parse_option(int option, char *value)
{
	switch (option) {
	case 'f':
		sources_add_file(value);
		break;
	case 'N':
		netns = value;
		break;
	case 'n':
		count = number(value, 10, UINT64_MAX);
		break;
	case 't':
		seconds = number(value, 10, 3600);
		break;
	case 's':
		srand48((long)number(value, 10, INT_MAX));
		break;
	case 'c':
		passed_counter = value;
		break;
	case 'q':
		quiet = true;
		break;
	case 'D':
		shape.deliver = true;
		quiet = true;
		break;
	case 'd':
		parse_destination(value);
		break;
	case 'u':
		parse_ports(value);
		break;
	case 'p':
		shape.protocol = number(value, 10, UINT8_MAX);
		break;
	case 'x':
		parse_payload(value);
		break;
	case 'T':
		shape.ttl = number(value, 10, UINT8_MAX);
		break;
	case 'R':
		shape.router_alert = true;
		break;
	case 'F':
		shape.fragment = true;
		shape.fragment_offset = number(value, 10, UINT16_MAX);
		break;
	default:
		fputs(usage, stderr);
		exit(2);
	}
}

static int open_sender(void)
{
	struct sockaddr_ll link = { .sll_family = AF_PACKET };
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "/run/netns/%s", netns);
	fd = open(path, O_RDONLY);
	if (fd < 0 || setns(fd, CLONE_NEWNET))
		err(2, "cannot enter %s", path);
	close(fd);

	link.sll_ifindex = (int)if_nametoindex("eth0");
	fd = socket(AF_PACKET, SOCK_RAW, 0);
	if (!link.sll_ifindex || fd < 0 || bind(fd, (struct sockaddr *)&link, sizeof(link)))
		err(2, "cannot send from eth0 in %s", netns);
	return fd;
}

/* On one CPU, packets are handled in order, and none is half way while we read the counters. */
static void stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "cannot stay on one CPU");
}

static bool is_late(void)
{
	static time_t deadline;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	if (!deadline)
		deadline = now.tv_sec + (time_t)seconds;
	return now.tv_sec > deadline;
}

static void send_batch(int fd, unsigned int size)
{
	static struct mmsghdr messages[BATCH];
	static uint8_t frames[BATCH][MAX_FRAME];
	static struct iovec parts[BATCH];
	struct address source;

	for (unsigned int i = 0; i < size; i++) {
		sources_next(&source);
		parts[i] = (struct iovec){ frames[i], frame_build(frames[i], &shape, &source) };
		messages[i].msg_hdr.msg_iov = &parts[i];
		messages[i].msg_hdr.msg_iovlen = 1;
	}
	for (unsigned int done = 0; done < size;) {
		int sent = sendmmsg(fd, messages + done, size - done, 0);

		/* ENOBUFS: the receiver's queue is full, or its link is not up yet. */
		if (sent >= 0)
			done += sent;
		else if (errno == ENOBUFS && !is_late())
			usleep(1000);
		else
			err(2, "cannot send");
	}
}

static void send_all(int fd)
{
	for (uint64_t sent = 0; sent < count && !is_late(); sent += BATCH)
		send_batch(fd, count - sent < BATCH ? count - sent : BATCH);
}

/* A packet that the stack loses on its way to the hook must not look like a drop. */
static void send_and_count(int fd)
{
	uint64_t offered = packets_offered(), passed = counter_read(passed_counter), arrived;

	send_all(fd);
	while ((arrived = packets_offered() - offered) < count && !is_late())
		usleep(1000);
	if (arrived != count)
		errx(2, "%" PRIu64 " packets reached the hook, not %" PRIu64, arrived, count);
	printf("%" PRIu64 " %" PRIu64 "\n", count, counter_read(passed_counter) - passed);
}

int main(int argc, char **argv)
{
	int option;

	set_ports(9, 9);
	parse_destination("198.18.0.1");
	parse_destination("2001:2::1");
	while ((option = getopt(argc, argv, "f:N:n:t:s:c:qDd:u:p:x:T:RF:")) != -1)
		parse_option(option, optarg);
	while (optind < argc)
		sources_add(argv[optind++]);
	if (!sources_count())
		errx(2, "no sources");
	if (!count)
		count = sources_count();

	if (quiet) {
		send_all(open_sender());
	} else {
		stay_on_this_cpu();
		counters_open();
		send_and_count(open_sender());
	}
	return 0;
}
