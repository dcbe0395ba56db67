/* SPDX-License-Identifier: GPL-2.0 */
/* Matches to netfilter's logger. */
#ifndef _BLOOMNF_LOG_H
#define _BLOOMNF_LOG_H

#include "datapath/packet.h"
#include "state/pernet.h"

bool bloomnf_log_is_due(const struct bloomnf_pernet *pernet, const struct bloomnf_list *list);
void bloomnf_log_request_backend(void);
void bloomnf_log(struct bloomnf_pernet *pernet, const struct bloomnf_list *list,
		 const struct bloomnf_packet *packet);

#endif /* _BLOOMNF_LOG_H */
