// SPDX-License-Identifier: GPL-2.0
/* Defects within one message. */
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

#include "defects.h"

#define MAX_TIMEOUT_MS (BLOOMNF_MAX_TIMEOUT_DAYS * 86400000ULL)

static const uint8_t with_policy[] = { BLOOMNF_CMD_ADD, BLOOMNF_CMD_LIST_SET,
				       BLOOMNF_CMD_LOAD_BEGIN };
static const uint8_t with_entries[] = { BLOOMNF_CMD_ADD, BLOOMNF_CMD_DEL };
static const uint8_t with_target[] = { BLOOMNF_CMD_REBUILD, BLOOMNF_CMD_RESTORE };

void put_random_bytes(struct nlmsghdr *message, uint16_t type, size_t length)
{
	uint8_t bytes[256];

	ASSERT(length <= sizeof(bytes));
	for (size_t i = 0; i < length; i++)
		bytes[i] = random_between(1, 255);
	mnl_attr_put(message, type, length, bytes);
}

/* Mostly just past the limit. */
static uint32_t above(uint32_t limit)
{
	return random_between(limit + 1, random_below(2) ? limit + 3 : UINT32_MAX);
}

static struct nlmsghdr *policy_request(struct link *link)
{
	return request_for(link, PICK(with_policy), random_below(2) ? PRESENT_LIST : ABSENT_LIST);
}

/* The good entries before a bad one must not take effect. */
static struct nlmsghdr *entries_request(struct link *link, uint8_t command)
{
	request_for(link, command, PRESENT_LIST);
	for (unsigned int left = random_below(3); left; left--)
		put_entries(link->request, LISTED + random_below(NR_LISTED), random_below(4),
			    FOREVER);
	return link->request;
}

void build_sound_request(struct link *link)
{
	uint8_t command = random_between(1, BLOOMNF_CMD_MAX);

	switch (command) {
	case BLOOMNF_CMD_ADD:
	case BLOOMNF_CMD_DEL:
		put_entries(entries_request(link, command), LISTED, 1, command == BLOOMNF_CMD_ADD);
		break;
	case BLOOMNF_CMD_QUERY:
		put_random_bytes(request(link, command), BLOOMNF_A_ADDRESS,
				 random_below(2) ? 4 : 16);
		break;
	case BLOOMNF_CMD_LIST_SET:
	case BLOOMNF_CMD_LOAD_BEGIN:
		put_action(request_for(link, command, PRESENT_LIST), (int)random_below(4));
		mnl_attr_put_strz(link->request, BLOOMNF_A_INTERFACE, "wan0");
		break;
	case BLOOMNF_CMD_LOAD_DATA:
	case BLOOMNF_CMD_LOAD_COMMIT:
	case BLOOMNF_CMD_LOAD_ABORT:
		request_load(link, command, random_below(100));
		break;
	case BLOOMNF_CMD_RESTORE:
	case BLOOMNF_CMD_REBUILD:
		mnl_attr_put_u32(request(link, command), BLOOMNF_A_FP_TARGET_PPM, 5000);
		break;
	case BLOOMNF_CMD_STATS:
	case BLOOMNF_CMD_WATCH:
		request(link, command);
		break;
	default:
		request_for(link, command, PRESENT_LIST);
	}
}

static void unknown_attribute(struct link *link)
{
	static const uint16_t only_in_replies[] = { 0, BLOOMNF_A_CREATED, BLOOMNF_A_CUT,
						    BLOOMNF_A_MATCH, BLOOMNF_A_SAMPLE };

	build_sound_request(link);
	put_random_bytes(link->request,
			 random_below(2) ? PICK(only_in_replies) : random_between(1000, 0x3fff),
			 random_below(20));
}

/* Its length is less than its header, or reaches past the message. */
static void broken_attribute(struct link *link)
{
	struct nlattr *attr;

	build_sound_request(link);
	attr = mnl_nlmsg_get_payload_tail(link->request);
	put_random_bytes(link->request, random_between(1, BLOOMNF_A_MAX), 4);
	attr->nla_len = random_below(2) ? random_below(4) : random_between(9, UINT16_MAX);
}

static void broken_header(struct link *link)
{
	static const uint16_t flags[] = { NLM_F_MULTI, NLM_F_CREATE, NLM_F_APPEND };

	build_sound_request(link);
	if (random_below(2))
		link->request->nlmsg_flags |= PICK(flags);
	else
		((struct genlmsghdr *)mnl_nlmsg_get_payload(link->request))->reserved =
			random_between(1, UINT16_MAX);
}

static void number_of_wrong_length(struct link *link)
{
	static const uint8_t lengths[] = { 0, 1, 2, 3, 5, 8, 12, 200 };

	if (random_below(2))
		put_random_bytes(policy_request(link), BLOOMNF_A_MARK, PICK(lengths));
	else
		put_random_bytes(request(link, PICK(with_target)), BLOOMNF_A_FP_TARGET_PPM,
				 PICK(lengths));
}

static void unterminated_string(struct link *link)
{
	put_random_bytes(policy_request(link),
			 random_below(2) ? BLOOMNF_A_LIST : BLOOMNF_A_INTERFACE, random_below(100));
}

/* Empty, too long, or with one of the @forbidden characters. */
static const char *bad_name(size_t max_length, const char *forbidden)
{
	static char name[256];
	size_t length = random_below(4) ? random_below(max_length + 1) :
					  random_between(max_length + 1, max_length + 3);

	memset(name, 'a', length);
	name[length] = '\0';
	if (length && length <= max_length)
		name[random_below(length)] = forbidden[random_below(strlen(forbidden))];
	return name;
}

static void bad_list_name(struct link *link)
{
	static const char *const bad_starts[] = { "-a", ".", "..", "_a" };

	request_for(link, PICK(with_policy),
		    random_below(8) ?
			    bad_name(BLOOMNF_MAX_NAME_LEN, " \t\n/:%\"\\*\x01\x7f\xe9\xff") :
			    PICK(bad_starts));
}

static void bad_interface_name(struct link *link)
{
	mnl_attr_put_strz(policy_request(link), BLOOMNF_A_INTERFACE,
			  bad_name(15, " \t\n/:\x01\x7f\xe9"));
}

static void any_and_named_interfaces(struct link *link)
{
	mnl_attr_put_strz(policy_request(link), BLOOMNF_A_INTERFACE, "wan0");
	mnl_attr_put(link->request, BLOOMNF_A_ANY_INTERFACE, 0, "");
}

static void unknown_action(struct link *link)
{
	mnl_attr_put_u32(policy_request(link), BLOOMNF_A_ACTION, above(BLOOMNF_ACTION_COUNT));
}

static void mark_action_without_mark(struct link *link)
{
	mnl_attr_put_u32(entries_request(link, BLOOMNF_CMD_ADD), BLOOMNF_A_ACTION,
			 BLOOMNF_ACTION_MARK);
}

static void allow_list_that_drops(struct link *link)
{
	put_action(request_for(link, BLOOMNF_CMD_ADD, "allow"), BLOOMNF_ACTION_DROP);
	put_entries(link->request, LISTED, 0, FOREVER);
}

static size_t bad_address_length(void)
{
	size_t length = random_below(40);

	return length == 4 || length == 16 ? length + 1 : length;
}

static void query_of_wrong_length(struct link *link)
{
	request(link, BLOOMNF_CMD_QUERY);
	if (random_below(20))
		put_random_bytes(link->request, BLOOMNF_A_ADDRESS, bad_address_length());
}

static void entry_of_wrong_length(struct link *link)
{
	struct nlattr *nest =
		random_below(4) ?
			mnl_attr_nest_start(entries_request(link, PICK(with_entries)),
					    BLOOMNF_A_ENTRY) :
			mnl_attr_nest_start(request_for(link, BLOOMNF_CMD_LIST_SHOW, PRESENT_LIST),
					    BLOOMNF_A_WITHIN);

	if (random_below(20))
		put_random_bytes(link->request, BLOOMNF_A_ENTRY_ADDRESS, bad_address_length());
	mnl_attr_nest_end(link->request, nest);
}

/* No byte is zero, so the first field is longer than the nest. */
static void garbage_for_an_entry(struct link *link)
{
	put_random_bytes(entries_request(link, PICK(with_entries)),
			 BLOOMNF_A_ENTRY | (random_below(4) ? NLA_F_NESTED : 0),
			 random_between(1, 200));
}

static void prefix_too_long(struct link *link)
{
	int family = random_below(2) ? AF_INET : AF_INET6;

	put_prefix(entries_request(link, PICK(with_entries)), source(family, LISTED),
		   above(8 * address_size(family)), FOREVER);
}

static void timeout_of_zero(struct link *link)
{
	put_entries(entries_request(link, BLOOMNF_CMD_ADD), LISTED, 0, 1);
	memset((char *)mnl_nlmsg_get_payload_tail(link->request) - sizeof(uint64_t), 0,
	       sizeof(uint64_t));
}

static void timeout_too_long(struct link *link)
{
	put_entries(entries_request(link, BLOOMNF_CMD_ADD), LISTED, 0,
		    MAX_TIMEOUT_MS + (1ULL << random_below(64)));
}

static void timeout_in_a_deletion(struct link *link)
{
	put_entries(entries_request(link, BLOOMNF_CMD_DEL), LISTED, 0, above(0));
}

static void target_out_of_range(struct link *link)
{
	mnl_attr_put_u32(request(link, PICK(with_target)), BLOOMNF_A_FP_TARGET_PPM,
			 random_below(4) ? above(BLOOMNF_MAX_FP_TARGET_PPM) : 0);
}

static void put_ports(struct nlmsghdr *message, uint32_t protocol, uint32_t first, uint32_t last)
{
	struct nlattr *nest = mnl_attr_nest_start(message, BLOOMNF_A_PORTS);

	mnl_attr_put_u32(message, BLOOMNF_A_PORTS_PROTOCOL, protocol);
	mnl_attr_put_u32(message, BLOOMNF_A_PORTS_FIRST, first);
	mnl_attr_put_u32(message, BLOOMNF_A_PORTS_LAST, last);
	mnl_attr_nest_end(message, nest);
}

static void ports_out_of_range(struct link *link)
{
	put_ports(policy_request(link), IPPROTO_TCP, 100,
		  random_below(2) ? random_below(100) : above(UINT16_MAX));
}

static void ports_of_another_protocol(struct link *link)
{
	put_ports(policy_request(link), random_below(2) ? IPPROTO_ICMP : 256 + IPPROTO_TCP, 1, 1);
}

static void too_many_ports(struct link *link)
{
	policy_request(link);
	for (uint32_t port = 0; port <= BLOOMNF_MAX_PORTS; port++)
		put_ports(link->request, IPPROTO_UDP, port, port);
}

static void empty_nest(struct link *link)
{
	uint16_t type = random_below(2) ? BLOOMNF_A_PORTS : BLOOMNF_A_INTERFACE_PATTERN;

	policy_request(link);
	mnl_attr_nest_end(link->request, mnl_attr_nest_start(link->request, type));
}

static void unknown_direction_or_replies(struct link *link)
{
	mnl_attr_put_u32(policy_request(link),
			 random_below(2) ? BLOOMNF_A_DIRECTION : BLOOMNF_A_REPLIES,
			 above(BLOOMNF_DIRECTION_BOTH));
}

static void missing_attribute(struct link *link)
{
	request(link, random_between(BLOOMNF_CMD_LIST_GET, BLOOMNF_CMD_LOAD_ABORT));
}

static void absent_list(struct link *link)
{
	static const uint8_t commands[] = { BLOOMNF_CMD_DEL, BLOOMNF_CMD_LIST_GET,
					    BLOOMNF_CMD_LIST_SHOW, BLOOMNF_CMD_LIST_FLUSH,
					    BLOOMNF_CMD_LIST_DESTROY };

	request_for(link, PICK(commands), random_below(2) ? ABSENT_LIST : bad_name(200, "/ \xff"));
}

const struct defect attribute_defects[] = {
	DEFECT(unknown_attribute, 10, EINVAL, ""),
	DEFECT(broken_attribute, 10, EINVAL, ""),
	DEFECT(broken_header, 5, EINVAL, ""),
	DEFECT(number_of_wrong_length, 10, 0, ""),
	DEFECT(unterminated_string, 5, 0, ""),
	DEFECT(bad_list_name, 5, EINVAL, "list name"),
	DEFECT(bad_interface_name, 3, EINVAL, "interface name"),
	DEFECT(any_and_named_interfaces, 1, EINVAL, "not both"),
	DEFECT(unknown_action, 5, ERANGE, ""),
	DEFECT(mark_action_without_mark, 1, EINVAL, "needs a mark"),
	DEFECT(allow_list_that_drops, 1, EINVAL, "action allow"),
	DEFECT(query_of_wrong_length, 5, EINVAL, "4 or 16 bytes"),
	DEFECT(entry_of_wrong_length, 5, EINVAL, "4 or 16 bytes"),
	DEFECT(garbage_for_an_entry, 10, 0, ""),
	DEFECT(prefix_too_long, 5, ERANGE, "longer than the address"),
	DEFECT(timeout_of_zero, 1, ERANGE, "timeout of 0"),
	DEFECT(timeout_too_long, 2, ERANGE, "days"),
	DEFECT(timeout_in_a_deletion, 1, EINVAL, "no timeout"),
	DEFECT(target_out_of_range, 5, ERANGE, "target"),
	DEFECT(ports_out_of_range, 2, ERANGE, "range of ports"),
	DEFECT(ports_of_another_protocol, 1, EINVAL, "TCP, UDP or SCTP"),
	DEFECT(too_many_ports, 1, ENOSPC, "32 ranges"),
	DEFECT(empty_nest, 1, EINVAL, ""),
	DEFECT(unknown_direction_or_replies, 1, ERANGE, ""),
	DEFECT(missing_attribute, 3, EINVAL, "missing"),
	DEFECT(absent_list, 5, ENOENT, "no such list"),
	{ 0 },
};
