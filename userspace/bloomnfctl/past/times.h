/* SPDX-License-Identifier: GPL-2.0 */
/* Points in time, in milliseconds since 1970, to and from text. */
#ifndef BLOOMNF_PAST_TIMES_H
#define BLOOMNF_PAST_TIMES_H

#include <stdint.h>

#define TIME_TEXT_SIZE 48
#define DATE_AND_TIME "%F %T"

/* The same throughout a run. */
int64_t time_now(void);
/* Returns NULL, or what is wrong. */
const char *time_parse(const char *text, int64_t *time);

/* Rounded up, so that a second that is shown as the beginning of a period lies in it, and one that
 * is shown as its end does not.
 */
static inline int64_t time_seconds(int64_t time)
{
	return time / 1000 + (time % 1000 > 0);
}

/* Likewise, in local time and by a @format of strftime(). Returns @text. */
const char *time_text(int64_t time, const char *format, char text[TIME_TEXT_SIZE]);

#endif
