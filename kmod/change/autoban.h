/* SPDX-License-Identifier: GPL-2.0 */
/* Automatic bans: from the convictions of a list's meter to its entries. */
#ifndef _BLOOMNF_AUTOBAN_H
#define _BLOOMNF_AUTOBAN_H

#include "state/pernet.h"

int bloomnf_update_meters(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *next);
void bloomnf_lift_own_bans(struct bloomnf_pernet *pernet, const struct bloomnf_list *list);
void bloomnf_ban_work(struct work_struct *work);

#endif /* _BLOOMNF_AUTOBAN_H */
