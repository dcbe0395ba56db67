// SPDX-License-Identifier: GPL-2.0
/* Apart from json_writer.c, because json-c has types named like its functions. */
#include <errno.h>
#include <json-c/json.h>
#include <stdlib.h>

#include "cli/json_quote.h"
#include "cli/program.h"
#include "cli/utf8.h"

const char *json_quote(const char *text)
{
	static struct json_object *string;
	char *repaired = utf8_repair(text);
	const char *quoted;

	json_object_put(string);
	string = json_object_new_string(repaired);
	free(repaired);
	quoted = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
	or_exit(string && quoted ? 0 : -ENOMEM);
	return quoted;
}
