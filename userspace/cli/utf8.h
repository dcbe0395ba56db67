/* SPDX-License-Identifier: GPL-2.0 */
/* Decoding UTF-8, whatever the locale. */
#ifndef BLOOMNF_UTF8_H
#define BLOOMNF_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* Returns the length of the character that @text begins with, or 0 if that is not UTF-8. */
size_t utf8_decode(const char *text, size_t len, wchar_t *code);
/* With those that end a line or turn the direction of writing. */
bool utf8_is_control(wchar_t code);

/* Text that cannot steer a terminal or forge a line of a log: a byte of a control character, or
 * one that is not UTF-8, becomes \xNN. The second also puts it between quotes that it cannot end.
 * Both return @out.
 */
#define QUOTED_SIZE(len) (4 * (len) + 3)
const char *utf8_escape(const char *text, char *out);
const char *utf8_quote(const char *text, char *out);

#endif
