// SPDX-License-Identifier: GPL-2.0
/* Ethernet frames with any source address. */
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <string.h>

#include "traffic.h"

/* lib.sh gives every receiving interface the first address, and counts frames from the second. */
static const uint8_t receiver[ETH_ALEN] = { 2, 0, 0, 0, 0, 1 };
static const uint8_t counted_sender[ETH_ALEN] = { 2, 0, 0, 0, 0, 2 };
static const uint8_t delivered_sender[ETH_ALEN] = { 2, 0, 0, 0, 0, 3 };

static uint8_t *put(uint8_t *at, const void *data, size_t length)
{
	memcpy(at, data, length);
	return at + length;
}

static uint32_t add_words(uint32_t sum, const void *data, size_t length)
{
	const uint8_t *bytes = data;

	for (size_t i = 0; i < length; i++)
		sum += i % 2 ? bytes[i] : bytes[i] << 8;
	return sum;
}

static uint16_t checksum(uint32_t sum)
{
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return htons(~sum);
}

static uint8_t *put_ipv4(uint8_t *at, const struct shape *shape, const struct address *source)
{
	struct iphdr ip = {
		.version = 4,
		.ihl = sizeof(ip) / 4,
		.tot_len = htons(sizeof(ip) + shape->length),
		.frag_off = shape->fragment ? htons(IP_MF | shape->fragment_offset / 8) : 0,
		.ttl = shape->ttl,
		.protocol = shape->protocol,
	};

	memcpy(&ip.saddr, source->bytes, sizeof(ip.saddr));
	memcpy(&ip.daddr, shape->to4.bytes, sizeof(ip.daddr));
	/* clang-tidy takes a byte of bit-fields for uninitialised, so we sum a copy. */
	put(at, &ip, sizeof(ip));
	ip.check = checksum(add_words(0, at, sizeof(ip)));
	return put(put(at, &ip, sizeof(ip)), shape->payload, shape->length);
}

/* IPv6 insists on checksums, in the packets that are delivered. */
static void set_checksum6(uint8_t *payload, const struct shape *shape, const struct address *source)
{
	uint32_t sum = shape->protocol + shape->length;
	uint16_t result;

	sum = add_words(sum, source->bytes, sizeof(source->bytes));
	sum = add_words(sum, shape->to6.bytes, sizeof(shape->to6.bytes));
	result = checksum(add_words(sum, payload, shape->length));
	put(payload + (shape->protocol == IPPROTO_UDP ? 6 : 2), &result, sizeof(result));
}

static uint8_t *put_ipv6(uint8_t *start, const struct shape *shape, const struct address *source)
{
	struct ip6_frag fragment = {
		.ip6f_nxt = shape->protocol,
		.ip6f_offlg = htons(shape->fragment_offset) | IP6F_MORE_FRAG,
	};
	uint8_t after_options = shape->fragment ? IPPROTO_FRAGMENT : shape->protocol;
	uint8_t options[8] = { after_options, 0, IP6OPT_ROUTER_ALERT, 2, 0, 0, IP6OPT_PADN };
	struct ip6_hdr ip = { .ip6_flow = htonl(6 << 28) };
	uint8_t *at = start + sizeof(ip);

	if (shape->router_alert)
		at = put(at, options, sizeof(options));
	if (shape->fragment)
		at = put(at, &fragment, sizeof(fragment));
	put(at, shape->payload, shape->length);
	if (shape->deliver)
		set_checksum6(at, shape, source);
	at += shape->length;

	ip.ip6_plen = htons(at - start - sizeof(ip));
	ip.ip6_nxt = shape->router_alert ? IPPROTO_HOPOPTS : after_options;
	ip.ip6_hlim = shape->ttl;
	memcpy(&ip.ip6_src, source->bytes, sizeof(ip.ip6_src));
	memcpy(&ip.ip6_dst, shape->to6.bytes, sizeof(ip.ip6_dst));
	put(start, &ip, sizeof(ip));
	return at;
}

size_t frame_build(uint8_t *frame, const struct shape *shape, const struct address *source)
{
	bool is_ipv4 = source->family == AF_INET;
	uint16_t type = htons(is_ipv4 ? ETHERTYPE_IP : ETHERTYPE_IPV6);
	uint8_t *at = frame;

	at = put(at, receiver, ETH_ALEN);
	at = put(at, shape->deliver ? delivered_sender : counted_sender, ETH_ALEN);
	at = put(at, &type, sizeof(type));
	return (is_ipv4 ? put_ipv4 : put_ipv6)(at, shape, source) - frame;
}
