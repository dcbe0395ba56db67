/* SPDX-License-Identifier: GPL-2.0 */
/* The recorder commits only now and then, so a reader first asks it to: it connects to a socket,
 * which the recorder closes when the history is up to date.
 */
#ifndef BLOOMNF_HISTORY_CATCH_UP_H
#define BLOOMNF_HISTORY_CATCH_UP_H

/* Returns a socket that does not block, or -1 with errno set. */
int catch_up_listen(void);
/* Without a recorder that answers, the history simply ends earlier. */
void catch_up(void);

#endif
