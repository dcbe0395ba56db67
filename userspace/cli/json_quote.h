/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_JSON_QUOTE_H
#define BLOOMNF_JSON_QUOTE_H

/* Returns any bytes as a JSON string, quotes included. It is good until the next call. */
const char *json_quote(const char *text);

#endif
