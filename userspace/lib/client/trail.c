// SPDX-License-Identifier: GPL-2.0
/* Reading the audit trail. */
#include "lib/client/transport.h"

static void get_prefix(const struct nlattr *nest, struct trail_record *record)
{
	char comment[COMMENT_SIZE];
	struct entry entry;

	get_entry(nest, &entry, comment);
	record->prefix = entry.prefix;
	if (mnl_attr_get_type(nest) == BLOOMNF_A_DELETED)
		record->expiry_ms = DELETED;
}

static void get_record(const struct nlattr *nest, struct trail_record *record)
{
	const struct nlattr *attr;

	*record = (struct trail_record){ .expiry_ms = FOREVER };
	mnl_attr_for_each_nested(attr, nest) {
		uint16_t type = mnl_attr_get_type(attr);

		record->has_login |= type == BLOOMNF_A_LOGIN_UID;
		if (type == BLOOMNF_A_LIST)
			get_string(attr, record->list, sizeof(record->list));
		else if (type == BLOOMNF_A_TIME_MS)
			record->time_ms = get_number(attr);
		else if (type == BLOOMNF_A_AUTHOR)
			get_string(attr, record->author, sizeof(record->author));
		else if (type == BLOOMNF_A_LOGIN_UID)
			record->login_uid = get_number(attr);
		else if (type == BLOOMNF_A_PARTS)
			record->parts = get_number(attr);
		else if (type == BLOOMNF_A_ENTRY || type == BLOOMNF_A_DELETED)
			get_prefix(attr, record);
		else if (type == BLOOMNF_A_EXPIRY_MS)
			record->expiry_ms = get_number(attr);
		else if (type == BLOOMNF_A_COMMENT)
			get_string(attr, record->comment, sizeof(record->comment));
	}
}

/* Should a reply ever hold more records than fit, the next cursor shows that some were lost. */
static int take_records(const struct nlmsghdr *reply, void *arg)
{
	struct trail *trail = arg;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		uint16_t type = mnl_attr_get_type(attr);

		if (type == BLOOMNF_A_CURSOR)
			trail->cursor = get_number(attr);
		else if (type == BLOOMNF_A_RECORD && trail->count < MAX_TRAIL_RECORDS)
			get_record(attr, &trail->at[trail->count++]);
	}
	return 0;
}

int client_take_trail(struct client *client, struct trail *trail)
{
	trail->count = 0;
	request_start(client, BLOOMNF_CMD_TRAIL);
	return request_do(client, take_records, trail);
}
