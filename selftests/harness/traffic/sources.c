// SPDX-License-Identifier: GPL-2.0
/* The source addresses of a run, which take turns. */
#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "traffic.h"

struct source {
	struct address address;
	unsigned int random_bits;
};

static struct source *sources;
static size_t count, capacity, turn;

void address_parse(struct address *address, const char *text)
{
	address->family = strchr(text, ':') ? AF_INET6 : AF_INET;
	if (inet_pton(address->family, text, address->bytes) != 1)
		errx(2, "'%s' is not an address", text);
}

static unsigned int width(const struct address *address)
{
	return address->family == AF_INET ? 32 : 128;
}

static struct source *append(const char *address)
{
	if (count == capacity) {
		capacity = capacity * 2 + 64;
		sources = reallocarray(sources, capacity, sizeof(*sources));
		if (!sources)
			err(2, "cannot hold the sources");
	}
	sources[count] = (struct source){ 0 };
	address_parse(&sources[count].address, address);
	return &sources[count++];
}

void sources_add(const char *text)
{
	const char *slash = strchrnul(text, '/');
	char address[INET6_ADDRSTRLEN], *end;
	struct source *source;
	unsigned long length;

	snprintf(address, sizeof(address), "%.*s", (int)(slash - text), text);
	source = append(address);
	if (!*slash)
		return;
	length = strtoul(slash + 1, &end, 10);
	if (*end || end == slash + 1 || length > width(&source->address))
		errx(2, "'%s' is not a prefix", text);
	source->random_bits = width(&source->address) - length;
}

void sources_add_file(const char *path)
{
	FILE *file = fopen(path, "r");
	char line[64];

	if (!file)
		err(2, "%s", path);
	while (fgets_unlocked(line, sizeof(line), file)) {
		*strchrnul(line, '\n') = '\0';
		append(line);
	}
	fclose(file);
}

size_t sources_count(void)
{
	return count;
}

void sources_next(struct address *address)
{
	const struct source *source = &sources[turn++ % count];
	uint8_t *byte = address->bytes + width(&source->address) / 8;

	*address = source->address;
	for (int left = (int)source->random_bits; left > 0; left -= 8)
		*--byte ^= (lrand48() >> 16) & (left < 8 ? (1 << left) - 1 : 0xff);
}
