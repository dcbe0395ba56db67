// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "reader/reader.h"

const char *read_format_name(size_t index)
{
	return index ? NULL : "text";
}

int read_list(const char *path, const struct read_options *options, struct addrset *set,
	      struct read_totals *totals)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	uint64_t entries = 0, skipped = 0;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return fail("%s: %s", path, strerror(errno));
	for (unsigned long number = 1; getline(&line, &size, file) > 0; number++) {
		size_t len = strcspn(line, "#; \t\r\n");
		struct range range;
		const char *error;

		if (!len)
			continue;
		error = range_parse(line, len, &range);
		if (error) {
			notice("%s:%lu: %s", path, number, error);
			skipped++;
		} else {
			addrset_add(set, &range);
			entries++;
		}
	}
	free(line);
	if (file != stdin)
		fclose(file);
	totals->entries += entries;
	totals->skipped += skipped;
	if (!entries || skipped > (options->strict ? 0 : entries))
		return fail("%s: not an address list", path);
	return 0;
}
