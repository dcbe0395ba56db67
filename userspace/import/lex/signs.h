/* SPDX-License-Identifier: GPL-2.0 */
/* The words which show that an address is there to be allowed, ignored or reached. */
#ifndef BLOOMNF_SIGNS_H
#define BLOOMNF_SIGNS_H

#include "import/lex/verdict.h"

/* Such as "allow", "ignoreip", "trusted_proxies" or "DST". */
bool is_sign(struct span word);
/* Whether one stands before an entry of @line or anywhere in a line without one, or is
 * a field's value. Behind the last entry, only its first word counts.
 */
bool has_sign(struct span line);
/* The verdict of a line that is entries and one word, such as "allow 192.0.2.1". */
enum verdict lone_verdict(struct span line);

#endif
