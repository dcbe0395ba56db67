// SPDX-License-Identifier: GPL-2.0
/* The socket: finding the family, sending a request, and making sense of a refusal. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/client/transport.h"

#define BASE_SPACE 4096
#define REQUEST_SPACE (BASE_SPACE + BLOOMNF_MAX_PROTECTED * ENTRY_SPACE)
#define MAX_REQUEST (REQUEST_SPACE + BLOOMNF_MAX_BATCH * (ENTRY_SPACE + COMMENT_SPACE))
/* The longest reply is to a query that every list matches at every prefix length.
 * Pages that no reply reaches cost nothing, but count against a limit on data.
 */
#define MAX_REPLY \
	(MAX_LISTS * (BASE_SPACE + 129 * (ENTRY_SPACE + COMMENT_SPACE + 3 * MNL_ATTR_HDRLEN)))
#define MAX_OTHER_REPLY (256 << 10)

struct client {
	struct mnl_socket *socket;
	uint16_t family;
	uint32_t seq;
	bool even_if_frozen;
	struct nlmsghdr *request;
	size_t request_size;
	void *reply;
	size_t reply_size;
	struct error *error;
	char reason[256]; /* the last extended ACK */
};

struct error *client_error(struct client *client)
{
	return client->error;
}

void client_pass_freeze(struct client *client)
{
	client->even_if_frozen = true;
}

static struct nlmsghdr *start(struct client *client, uint16_t family, uint8_t command)
{
	struct genlmsghdr *header;

	mnl_nlmsg_put_header(client->request);
	client->request->nlmsg_type = family;
	client->request->nlmsg_seq = ++client->seq;
	header = mnl_nlmsg_put_extra_header(client->request, sizeof(*header));
	header->cmd = command;
	header->version = BLOOMNF_FAMILY_VERSION;
	return client->request;
}

struct nlmsghdr *request_start(struct client *client, uint8_t command)
{
	return start(client, client->family, command);
}

struct nlmsghdr *request_start_list(struct client *client, uint8_t command, const char *list)
{
	struct nlmsghdr *request = request_start(client, command);

	put_list(request, list);
	return request;
}

struct nlmsghdr *request_start_for_service(struct client *client, uint8_t command)
{
	struct nlmsghdr *request = request_start(client, command);

	if (client->even_if_frozen)
		mnl_attr_put(request, BLOOMNF_A_EVEN_IF_FROZEN, 0, "");
	return request;
}

static int make_room(struct client *client, size_t space)
{
	void *request;

	if (client->request_size >= REQUEST_SPACE + space)
		return 0;
	request = calloc(1, REQUEST_SPACE + space);
	if (!request)
		return error_set(client->error, -ENOMEM, OUT_OF_MEMORY);
	free(client->request);
	client->request = request;
	client->request_size = REQUEST_SPACE + space;
	return 0;
}

static int make_room_for_reply(struct client *client, size_t size)
{
	void *reply;

	if (client->reply_size >= size)
		return 0;
	reply = realloc(client->reply, size);
	if (!reply)
		return -ENOMEM;
	client->reply = reply;
	client->reply_size = size;
	return 0;
}

struct nlmsghdr *request_start_batch(struct client *client, uint8_t command,
				     const struct entries *entries, size_t *next)
{
	size_t end = entries->count, space = 0;

	if (end - *next > BLOOMNF_MAX_BATCH)
		end = *next + BLOOMNF_MAX_BATCH;
	for (const struct entry *entry = entries->at + *next; entry < entries->at + end; entry++)
		space += ENTRY_SPACE +
			 (entry->comment ? MNL_ATTR_HDRLEN + MNL_ALIGN(strlen(entry->comment) + 1) :
					   0);
	if (make_room(client, space))
		return NULL;
	request_start(client, command);
	for (; *next < end; ++*next)
		put_entry(client->request, BLOOMNF_A_ENTRY, &entries->at[*next]);
	return client->request;
}

/* Both NLMSG_ERROR and NLMSG_DONE start with an errno, and may end with a text. */
static int take_status(struct client *client, const struct nlmsghdr *last)
{
	size_t offset = last->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const struct nlattr *attr;

	if (mnl_nlmsg_get_payload_len(last) < offset)
		return -EBADMSG;
	if (last->nlmsg_flags & NLM_F_ACK_TLVS) {
		mnl_attr_for_each(attr, last, offset)
			if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_MSG)
				get_string(attr, client->reason, sizeof(client->reason));
	}
	return *(const int *)mnl_nlmsg_get_payload(last);
}

/* mnl_cb_run() would leave an interrupted dump half read, and miss a dump's errno. */
static int receive(struct client *client, const struct mnl_socket *socket, uint32_t seq,
		   reply_fn fn, void *arg)
{
	int fn_err = 0;

	client->reason[0] = '\0';
	for (;;) {
		int len = (int)mnl_socket_recvfrom(socket, client->reply, client->reply_size);
		const struct nlmsghdr *message = client->reply;

		if (len < 0 && errno != EINTR)
			return -errno;
		for (; mnl_nlmsg_ok(message, len); message = mnl_nlmsg_next(message, &len)) {
			if (message->nlmsg_seq != seq)
				continue;
			if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE)
				return take_status(client, message) ?: fn_err;
			if (fn && !fn_err && message->nlmsg_type >= NLMSG_MIN_TYPE)
				fn_err = fn(message, arg);
		}
	}
}

static int send_request(struct client *client, const struct mnl_socket *socket, uint16_t flags)
{
	client->reason[0] = '\0';
	client->request->nlmsg_flags = NLM_F_REQUEST | flags;
	return mnl_socket_sendto(socket, client->request, client->request->nlmsg_len) < 0 ? -errno :
											    0;
}

static int exchange(struct client *client, uint16_t flags, reply_fn fn, void *arg)
{
	return send_request(client, client->socket, flags) ?:
		       receive(client, client->socket, client->seq, fn, arg);
}

static int take_family(const struct nlmsghdr *reply, void *arg)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
			*(uint16_t *)arg = mnl_attr_get_u16(attr);
	return 0;
}

static int find_family(struct client *client, uint16_t *family)
{
	struct nlmsghdr *request = start(client, GENL_ID_CTRL, CTRL_CMD_GETFAMILY);
	int err;

	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, BLOOMNF_FAMILY_NAME);
	err = exchange(client, NLM_F_ACK, take_family, family);
	return err == -ENOENT ? -ENODEV : err;
}

static bool module_has_gone(struct client *client)
{
	uint16_t family = 0;

	return find_family(client, &family) || family != client->family;
}

/* An attribute that is newer than the module is refused by the kernel's parser, in these words. */
static bool is_too_new(const struct client *client, int err)
{
	if (err == -EOPNOTSUPP)
		return !client->reason[0];
	return !strcmp(client->reason, "Unknown attribute type") ||
	       !strcmp(client->reason, "Unsupported attribute");
}

static int explain(struct client *client, int err)
{
	struct error *error = client->error;

	if (err == -ENOENT && !client->reason[0] && module_has_gone(client))
		err = -ENODEV;
	if (!err || err == -ENOENT)
		return err;

	if (is_too_new(client, err))
		return error_set(error, -EOPNOTSUPP, MODULE_TOO_OLD);
	if (client->reason[0])
		return error_set(error, err, "the module refused: %s", client->reason);
	if (err == -ENODEV)
		return error_set(
			error, err,
			"the bloomnf module is not loaded; run 'systemctl start bloomnf' "
			"(with only 'modprobe bloomnf', or 'insmod bloomnf.ko' in a build tree, "
			"lists are neither restored nor saved)");
	if (err == -EPERM)
		return error_set(error, err,
				 "permission denied: this needs root (CAP_NET_ADMIN, and not in a "
				 "user namespace); try sudo");
	if (err == -ENOMEM)
		return error_set(error, err, OUT_OF_MEMORY);
	return error_set(error, err, "cannot talk to the module: %s", strerror(-err));
}

int request_do(struct client *client, reply_fn fn, void *arg)
{
	uint8_t command = ((struct genlmsghdr *)mnl_nlmsg_get_payload(client->request))->cmd;
	int err = command == BLOOMNF_CMD_QUERY ? make_room_for_reply(client, MAX_REPLY) : 0;
	bool names_list = command == BLOOMNF_CMD_DEL || command == BLOOMNF_CMD_LIST_GET ||
			  command == BLOOMNF_CMD_LIST_FLUSH ||
			  command == BLOOMNF_CMD_LIST_DESTROY || command == BLOOMNF_CMD_ZERO;

	err = explain(client, err ?: exchange(client, NLM_F_ACK, fn, arg));
	/* Only where the caller expects it may an error pass in silence. */
	if (err == -ENOENT && !names_list)
		return error_set(client->error, -EIO, "the module refused: %s",
				 client->reason[0] ? client->reason : strerror(-err));
	return err;
}

int request_dump(struct client *client, reply_fn fn, void *arg)
{
	return explain(client, exchange(client, NLM_F_DUMP, fn, arg));
}

/* The caller closes *@socket unless that is NULL, after a failure too. */
static int open_socket(struct mnl_socket **socket)
{
	int on = 1;

	*socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
	if (!*socket || mnl_socket_bind(*socket, 0, MNL_SOCKET_AUTOPID) ||
	    mnl_socket_setsockopt(*socket, NETLINK_CAP_ACK, &on, sizeof(on)) ||
	    mnl_socket_setsockopt(*socket, NETLINK_EXT_ACK, &on, sizeof(on)))
		return -errno;
	return 0;
}

int request_begin_dump(struct client *client, struct dump *dump)
{
	int err = open_socket(&dump->socket) ?: send_request(client, dump->socket, NLM_F_DUMP);

	dump->seq = client->seq;
	if (err && dump->socket)
		client_end_dump(dump);
	return explain(client, err);
}

int request_read_dump(struct client *client, const struct dump *dump, reply_fn fn, void *arg)
{
	return explain(client, receive(client, dump->socket, dump->seq, fn, arg));
}

void client_end_dump(struct dump *dump)
{
	mnl_socket_close(dump->socket);
}

/* Forcing a size needs the same privilege as the family does. */
static int force_buffer(struct client *client, int option, int size)
{
	int fd = mnl_socket_get_fd(client->socket);

	return setsockopt(fd, SOL_SOCKET, option, &size, sizeof(size)) ? -errno : 0;
}

static int connect_to_module(struct client *client)
{
	int err = make_room_for_reply(client, MAX_OTHER_REPLY) ?: open_socket(&client->socket);

	err = err ?: find_family(client, &client->family);
	if (err)
		return err;
	err = force_buffer(client, SO_SNDBUFFORCE, MAX_REQUEST);
	return err ? err : force_buffer(client, SO_RCVBUFFORCE, 2 * MAX_REPLY);
}

struct client *client_open(struct error *error)
{
	struct client *client = calloc(1, sizeof(*client));

	if (!client)
		return error_set(error, NULL, OUT_OF_MEMORY);
	client->error = error;
	if (!explain(client, make_room(client, CHUNK_BYTES) ?: connect_to_module(client)))
		return client;
	client_close(client);
	return NULL;
}

void client_close(struct client *client)
{
	if (!client)
		return;
	if (client->socket)
		mnl_socket_close(client->socket);
	free(client->request);
	free(client->reply);
	free(client);
}
