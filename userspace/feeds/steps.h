/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of a refresh. Each returns 0, or -1 after job_fail(). */
#ifndef BLOOMNF_FEEDS_STEPS_H
#define BLOOMNF_FEEDS_STEPS_H

#include "feeds/sandbox.h"

/* The end of such a message. */
#define OLD_LIST(job) ((job)->mode == PROBE ? "" : "; the old list stays")

/* Gets the document of each source. A name that does not resolve fails the job, but not this
 * step: its old addresses stand in.
 */
int gather_documents(struct job *job);
/* That of the source in hand, which is a URL. */
int download(struct job *job);
/* Fails while the server wants no request. */
int check_hold(struct job *job);

/* Makes the list of them. The caller frees @set, after a failure too. */
int build_list(struct job *job, struct addrset *set);
/* Readies the parser for the source in hand, or without one for all URLs and files. */
struct helper parser_for(const struct job *job);

/* Puts @set in force, and keeps the documents. */
int load_list(struct job *job, const struct addrset *set);
/* The date of the oldest document that came from a server. */
time_t date_of_documents(const struct job *job);

/* All steps, side by side, for each of @reports. */
void refresh_feeds(const struct reports *reports, enum mode mode);

#endif
