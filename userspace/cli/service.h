/* SPDX-License-Identifier: GPL-2.0 */
/* Getting along with bloomnf.service. systemd/bloomnf-service.in is the other side. */
#ifndef BLOOMNF_SERVICE_H
#define BLOOMNF_SERVICE_H

#include <stdbool.h>

#define RUN_DIR "/run/bloomnf"
/* While changes do not reach the disk, the recorder keeps the reason here. */
#define PROBLEM_FILE RUN_DIR "/problem"
/* Likewise while they do not reach the history. */
#define HISTORY_PROBLEM_FILE RUN_DIR "/history-problem"
/* There while its settings have turned it off. */
#define HISTORY_OFF_FILE RUN_DIR "/history-off"
#define DAMAGED_HISTORY_FILE "/var/lib/bloomnf/history.db.damaged"

/* As it is during a start and a stop, and after a stop that could not unload it. */
bool module_is_frozen(void);
bool is_run_by_service(void);

/* Waits while the service starts, stops or restarts, because the module would refuse a change or
 * be gone. Returns a descriptor that holds off a stop for some seconds, or -1 if there is no
 * service.
 */
int service_hold(void);
void service_release(int hold);
/* For a change that has been made. */
void service_warn_if_unsaved(void);

#endif
