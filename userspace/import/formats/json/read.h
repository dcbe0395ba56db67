/* SPDX-License-Identifier: GPL-2.0 */
/* For the formats that are written in JSON. */
#ifndef BLOOMNF_JSON_READ_H
#define BLOOMNF_JSON_READ_H

#include "import/formats/json/walk.h"
#include "import/parser/format.h"

extern const struct format json_format;

/* Whether the document is JSON, and has one of the words of @marks near its start. */
bool json_shows(const struct preview *preview, const char *marks);
/* With a @dialect, only that lists anything. */
void json_read(struct parser *parser, json_dialect_fn *dialect, void *state);

#endif
