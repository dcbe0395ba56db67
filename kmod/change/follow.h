/* SPDX-License-Identifier: GPL-2.0 */
/* Following the namespace's own networks, which no widened or automatic ban may cover. */
#ifndef _BLOOMNF_FOLLOW_H
#define _BLOOMNF_FOLLOW_H

#include "state/pernet.h"

/* In a transaction, before a list gets @policy. */
int bloomnf_follow_networks(struct bloomnf_pernet *pernet, const struct bloomnf_policy *policy);
void bloomnf_networks_work(struct work_struct *work);
void bloomnf_stop_following(struct bloomnf_pernet *pernet);

int bloomnf_follow_register(void);
void bloomnf_follow_unregister(void);

#endif /* _BLOOMNF_FOLLOW_H */
