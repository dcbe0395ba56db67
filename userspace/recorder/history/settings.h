/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_RECORDER_SETTINGS_H
#define BLOOMNF_RECORDER_SETTINGS_H

#include <stdint.h>

#define SETTINGS_FILE "/etc/bloomnf/history.conf"

struct settings {
	uint64_t days; /* 0 turns the history off */
	uint64_t max_mb;
};

/* Returns 0, or less with a message in library_error. There need be no file. */
int settings_read(struct settings *settings);

#endif
