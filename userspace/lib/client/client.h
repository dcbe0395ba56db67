/* SPDX-License-Identifier: GPL-2.0 */
/* The module's operations, over generic netlink.
 *
 * A call returns 0, or a negative errno with a message in the client's error. One
 * result is often no error, and so comes without one: -ENOENT, there is no such
 * list. After -ENODEV the module has gone, and only a new client can reach its
 * successor. -EOPNOTSUPP is from a module that has run since before an upgrade,
 * and does not know all of the request.
 *
 * Pointers to a policy change or to a result may be NULL. Callbacks must not use
 * the client.
 */
#ifndef BLOOMNF_CLIENT_H
#define BLOOMNF_CLIENT_H

#include "lib/attachment.h"
#include "lib/error.h"
#include "lib/list.h"

#define MODULE_TOO_OLD \
	"the loaded module is too old for this; restart the service: 'systemctl restart bloomnf'"

struct client;

/* Returns NULL if the module or the privilege is lacking. @error must outlive the client. */
struct client *client_open(struct error *error);
void client_close(struct client *client);
struct error *client_error(struct client *client);
/* Lets it restore, attach and detach while the module is frozen. */
void client_pass_freeze(struct client *client);

/* Changes. Each takes effect whole or not at all. Unless @revert_ms is 0, the module undoes
 * it after that time, if it has not been confirmed.
 */

struct change_result {
	bool created;
	struct bloomnf_policy policy; /* without the protected addresses */
};

struct del_result {
	uint64_t removed; /* added entries */
	unsigned int nr_cut; /* lists whose loaded part lost addresses */
	char cut[BLOOMNF_MAX_LISTS][LIST_NAME_SIZE];
};

int client_add(struct client *client, const char *list, const struct bloomnf_policy_change *policy,
	       const struct entries *entries, uint64_t revert_ms, struct change_result *result);
int client_confirm(struct client *client, const char *list);
/* Without a @list: on every list but allow lists. */
int client_del(struct client *client, const char *list, const struct entries *entries,
	       struct del_result *result);
int client_set(struct client *client, const char *list, const struct bloomnf_policy_change *policy,
	       uint64_t revert_ms, struct change_result *result);
int client_flush(struct client *client, const char *list);
int client_destroy(struct client *client, const char *list);
/* Without a @list: all counters. */
int client_zero(struct client *client, const char *list);
/* A target of 0 keeps the present one. */
int client_rebuild(struct client *client, uint32_t fp_target_ppm);

/* Loads. What is staged takes effect on a commit or a restore, or goes with the client. An
 * older module goes without the owner.
 */

int client_stage(struct client *client, const char *list,
		 const struct bloomnf_policy_change *policy, const struct addrset *set,
		 uint64_t age_ms, const struct owner *owner, uint32_t *load_id);
int client_stage_entries(struct client *client, uint32_t load_id, const struct entries *entries);
int client_stage_counters(struct client *client, uint32_t load_id, const struct list_info *list);
int client_commit(struct client *client, uint32_t load_id, uint64_t revert_ms,
		  struct change_result *result);
int client_restore(struct client *client, const uint32_t *load_ids, size_t count,
		   uint32_t fp_target_ppm);

/* Attachments. These are only the module's part, which is the ingress hook. */

int client_attach(struct client *client, const struct attachment *attachment);
int client_detach(struct client *client, const char *interface);
/* An older module has none. */
int client_get_attachments(struct client *client, struct attachments *attachments);

/* Reading. What an older module does not send is 0. */

struct lists {
	struct list_info *at;
	size_t count;
};

int client_get_list(struct client *client, const char *list, struct list_info *info);
/* Allow lists come first. The caller frees @lists->at, after a failure too. */
int client_get_lists(struct client *client, struct lists *lists);
/* Likewise, as they would be without their unconfirmed changes. */
int client_get_confirmed_lists(struct client *client, struct lists *lists);

/* Each function may be NULL. They return 0 or -ENOMEM. @summary comes first, and is of the same
 * moment as the loaded part. An entry's comment lasts only for the call.
 */
struct list_visitor {
	range_fn loaded;
	int (*added)(const struct entry *entry, void *arg);
	void *arg;
	void (*summary)(const struct list_info *info, void *arg);
};

/* Visits a list; only what overlaps the prefix @within, unless that is NULL. An entry that comes
 * or goes meanwhile may be missed.
 */
int client_show(struct client *client, const char *list, const struct range *within,
		const struct list_visitor *visitor);
/* Appends all that to @contents. */
int client_get_contents(struct client *client, const char *list, const struct range *within,
			struct contents *contents);
/* Likewise, as the list would be without its unconfirmed changes. */
int client_get_confirmed(struct client *client, const char *list, const struct range *within,
			 struct bloomnf_policy *policy, struct contents *contents);

/* A dump that has begun, and holds on to its list until it is ended. */
struct dump {
	struct mnl_socket *socket;
	uint32_t seq;
};

/* @confirmed leaves out the unconfirmed changes. @since, unless it is NULL, leaves out what was
 * there before that revision. If there is no such list, it is reading that says so.
 */
int client_begin_dump(struct client *client, const char *list, bool confirmed,
		      const uint64_t *since, struct dump *dump);
int client_read_dump(struct client *client, const struct dump *dump,
		     const struct list_visitor *visitor);
void client_end_dump(struct dump *dump);

/* A list that holds an address, and what in it does. */
struct match {
	char list[LIST_NAME_SIZE];
	struct bloomnf_policy policy;
	bool has_protected, is_loaded, is_widened;
	struct range loaded;
	struct range widened; /* which the added entries in it stand for */
	struct entries added;
};

struct verdict {
	bool blocked;
	enum bloomnf_answer answer;
	struct match *matches;
	size_t nr_matches;
};

/* Of the first address of @address. @about may name one direction, interface, port and
 * protected address. The caller frees @verdict, after a failure too.
 */
int client_query(struct client *client, const struct range *address,
		 const struct bloomnf_policy_change *about, struct verdict *verdict);
void verdict_free(struct verdict *verdict);

/* Indexed by BLOOMNF_A_STATS_*. */
struct stats {
	uint64_t value[BLOOMNF_A_STATS_MAX + 1];
	bool known[BLOOMNF_A_STATS_MAX + 1];
};

int client_get_stats(struct client *client, struct stats *stats);

#define MAX_SAMPLES 16
#define MAX_SAMPLE_LISTS 4
#define MAX_HITTER_LISTS 32
/* For a protocol or a port. */
#define ABSENT (-1)

/* An estimated count of the packets from or to an address. */
struct hitter {
	struct range address;
	uint64_t packets, error;
	bool outbound;
	struct range host; /* their source, if they are outbound */
	int protocol, port; /* of a watch's victim */
	unsigned int nr_lists;
	char lists[MAX_HITTER_LISTS][LIST_NAME_SIZE];
};

struct hitters {
	struct hitter *at;
	size_t count;
};

/* The most packets first. */
void hitters_sort(struct hitters *hitters);
/* Sorted. @list may be NULL. The caller frees @top->at, after a failure too. */
int client_get_top(struct client *client, const char *list, struct hitters *top);

struct sample {
	struct range address;
	bool outbound;
	uint32_t action;
	char interface[IF_NAMESIZE];
	unsigned int nr_lists;
	char lists[MAX_SAMPLE_LISTS][LIST_NAME_SIZE];
	int protocol;
	struct range source, destination;
	int source_port, destination_port;
};

/* Before the first poll, set the filter and zero the rest. The caller frees both arrays. */
struct watch {
	const char *list; /* or NULL */
	const struct range *within; /* a prefix, or NULL */
	bool tallies; /* it takes no samples, and its victims are only ports */
	bool started;
	uint64_t cursor;
	uint64_t dropped; /* so far, sampled or not */
	unsigned int nr_samples; /* since the last poll */
	struct sample samples[MAX_SAMPLES];
	struct hitters victims; /* of the rest, the most packets first */
	struct hitters offenders; /* in a tally, likewise their listed addresses */
	uint64_t outbound; /* in a tally, the drops so far that were */
};

int client_watch(struct client *client, struct watch *watch);

/* A change in the audit trail. Its times are by the boot clock. */
struct trail_record {
	char list[LIST_NAME_SIZE];
	uint64_t time_ms;
	char author[LIST_NAME_SIZE];
	bool has_login;
	uint32_t login_uid;
	uint32_t parts; /* of enum bloomnf_list_part, or 0 if it is about one entry */
	struct range prefix;
	uint64_t expiry_ms; /* or FOREVER, or DELETED */
	char comment[BLOOMNF_MAX_COMMENT_LEN + 1];
};

#define MAX_TRAIL_RECORDS 256

struct trail {
	uint64_t cursor; /* the number of the first record, or of the next if there is none */
	size_t count;
	struct trail_record at[MAX_TRAIL_RECORDS];
};

/* Takes the oldest records away from the module. */
int client_take_trail(struct client *client, struct trail *trail);

#endif
