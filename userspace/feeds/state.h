/* SPDX-License-Identifier: GPL-2.0 */
/* How a feed's last refresh went, and so when the next is due. This only saves downloads: a file
 * or a key that is missing does no harm.
 */
#ifndef BLOOMNF_FEEDS_STATE_H
#define BLOOMNF_FEEDS_STATE_H

#include "feeds/feed.h"

#define STATE_FILE STATE_DIR "/%s.state"
#define VALIDATOR_SIZE 201
#define REASON_SIZE 1024

enum result { RESULT_NEW, RESULT_OK, RESULT_FAILED };

/* What lets a server answer that the kept download is still good. */
struct validators {
	char etag[VALIDATOR_SIZE], modified[VALIDATOR_SIZE];
};

struct state {
	enum result result;
	char reason[REASON_SIZE]; /* of a failure */
	time_t attempted, succeeded;
	uint64_t hold; /* the seconds after @attempted for which the server wants no request */
	bool is_running;
	bool would_lock_out; /* an SSH session, of which the timer knows nothing */
	uint64_t requests, settings; /* the feed's digests at the time, or 0 */
	struct validators *validators; /* one for each source */
};

void state_read(struct state *state, const struct feed *feed);
/* Returns 0 or a negative errno. */
int state_write(const struct state *state, const struct feed *feed);
void state_free(struct state *state);

/* Lets go of what was learnt under other settings, or about a list that has gone. */
void state_forget_stale(struct state *state, const struct feed *feed, bool list_is_loaded);
time_t state_next_due(const struct state *state, const struct feed *feed);
const char *result_name(enum result result);

/* Whether it is now @since or later, but before @until. So a clock that went back ends a wait. */
bool is_between(time_t since, time_t until);
/* Takes a pair that is an ETag or a date, if it is plain enough to be sent back. */
void validators_take(struct validators *validators, const char *key, const char *value);

#endif
