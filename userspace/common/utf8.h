/* SPDX-License-Identifier: GPL-2.0 */
/* Decoding UTF-8, whatever the locale. */
#ifndef BLOOMNF_UTF8_H
#define BLOOMNF_UTF8_H

#include <stddef.h>

/* Returns the length of the character that @text begins with. If that is not UTF-8 it
 * returns 0, and @code is the first byte.
 */
size_t utf8_decode(const char *text, size_t len, wchar_t *code);

/* Returns a copy, for free(), with U+FFFD in the place of each byte that is not UTF-8. */
char *utf8_repair(const char *text);

#endif
