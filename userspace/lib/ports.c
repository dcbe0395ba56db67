// SPDX-License-Identifier: GPL-2.0
/* Ports, as administrators and fail2ban's jails write them. */
#include <netdb.h>
#include <stdio.h>

#include "lib/list.h"
#include "lib/policy.h"

#define ITEM_SIZE 80

static const struct {
	const char *name;
	uint8_t number;
} protocols[] = { { "tcp", IPPROTO_TCP }, { "udp", IPPROTO_UDP }, { "sctp", IPPROTO_SCTP } };

static bool port_parse(const char *text, uint16_t *port)
{
	const struct servent *service;
	uint64_t number;

	if (decimal_parse(text, UINT16_MAX, &number)) {
		*port = number;
		return true;
	}
	/* Of any protocol: the file has many a service only for the one that it mostly uses. */
	service = getservbyname(text, NULL);
	if (service)
		*port = ntohs(service->s_port);
	return service;
}

/* Names have dashes too, so the whole is tried first. */
static const char *range_of_ports(char *text, struct bloomnf_ports *ports)
{
	char *last = strchr(text, ':') ?: strchr(text, '-');

	if (port_parse(text, &ports->first)) {
		ports->last = ports->first;
		return NULL;
	}
	if (last)
		*last++ = '\0';
	if (!last || !port_parse(text, &ports->first) || !port_parse(last, &ports->last))
		return "a port is a number up to 65535, a name from /etc/services, or FIRST-LAST";
	return ports->first > ports->last ? "a range of ports must ascend" : NULL;
}

static bool ends_before(const struct bloomnf_ports *a, const struct bloomnf_ports *b)
{
	return a->protocol != b->protocol ? a->protocol < b->protocol : a->last + 1 < b->first;
}

static const char *insert(struct bloomnf_ports *set, uint32_t *size, struct bloomnf_ports new)
{
	struct bloomnf_ports all[BLOOMNF_MAX_PORTS + 1] = { 0 };
	const struct bloomnf_ports *old = set, *end = old + *size;
	unsigned int count = 0;

	while (old < end && ends_before(old, &new))
		all[count++] = *old++;
	for (; old < end && !ends_before(&new, old); old++) {
		new.first = old->first < new.first ? old->first : new.first;
		new.last = old->last > new.last ? old->last : new.last;
	}
	all[count++] = new;
	while (old < end)
		all[count++] = *old++;

	if (count > BLOOMNF_MAX_PORTS)
		return "a list has at most 32 ranges of ports";
	memcpy(set, all, BLOOMNF_MAX_PORTS * sizeof(*set));
	*size = count;
	return NULL;
}

/* Copies what comes before the next comma or @end, without blanks around it, and moves on. */
static void next_item(const char **text, const char *end, char item[ITEM_SIZE])
{
	const char *start = *text, *stop = memchr(start, ',', end - start) ?: end;

	*text = stop + 1;
	while (start < stop && *start == ' ')
		start++;
	while (start < stop && stop[-1] == ' ')
		stop--;
	snprintf(item, ITEM_SIZE, "%.*s", stop - start < ITEM_SIZE ? (int)(stop - start) : 0,
		 start);
}

static const char *add_for_protocol(struct bloomnf_ports *set, uint32_t *size, uint8_t protocol,
				    const char *text)
{
	struct bloomnf_ports ports = { .protocol = protocol };
	const char *why = NULL;
	char item[ITEM_SIZE];

	for (const char *end = text + strlen(text); !why && text <= end;) {
		next_item(&text, end, item);
		why = range_of_ports(item, &ports) ?: insert(set, size, ports);
	}
	return why;
}

const char *ports_add(struct bloomnf_ports *set, uint32_t *size, const char *spec)
{
	const char *slash = strchr(spec, '/'), *why = NULL;
	char item[ITEM_SIZE];

	if (!slash || strchr(slash + 1, '/'))
		return "write protocols, a slash and ports, as tcp/22 or tcp,udp/53,5060-5070";
	while (!why && spec <= slash) {
		bool known = false;

		next_item(&spec, slash, item);
		for (size_t i = 0; !why && i < ARRAY_SIZE(protocols); i++) {
			if (strcasecmp(item, protocols[i].name) != 0 &&
			    strcasecmp(item, "all") != 0)
				continue;
			known = true;
			why = add_for_protocol(set, size, protocols[i].number, slash + 1);
		}
		if (!known)
			why = "the protocols with ports are tcp, udp and sctp, or 'all' three";
	}
	return why;
}

const char *ports_format(const struct bloomnf_ports *ports, char text[PORTS_SIZE])
{
	const char *name = "?";

	for (size_t i = 0; i < ARRAY_SIZE(protocols); i++)
		if (protocols[i].number == ports->protocol)
			name = protocols[i].name;
	if (ports->first == ports->last)
		snprintf(text, PORTS_SIZE, "%s/%u", name, ports->first);
	else
		snprintf(text, PORTS_SIZE, "%s/%u-%u", name, ports->first, ports->last);
	return text;
}
