// SPDX-License-Identifier: GPL-2.0
/* MaxMind's binary databases: the networks whose records --where picks. */
#include <errno.h>
#include <maxminddb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "import/parser/format.h"
#include "import/select/where.h"

#define METADATA_MARKER "\xab\xcd\xefMaxMind.com"
#define MAX_PATH_PARTS 8
#define CACHE_SIZE 4096

struct database {
	struct parser *parser;
	MMDB_s mmdb;
	uint64_t visits_left;
	uint32_t ipv4_root; /* in an IPv6 tree, or 0 */
	/* Most networks share their record with many others. */
	struct {
		uint32_t offset;
		bool is_known, is_picked;
	} cache[CACHE_SIZE];
};

/* The metadata is at the end. At the start, the root's first record points to node 1. */
static bool has_magic(const struct stream *stream)
{
	return stream_has_magic(stream, "\0\0\1", 3) || stream_has_magic(stream, "\0\0\0\1", 4) ||
	       (memchr(stream->pos, 0, stream_unread(stream) < 8 ? stream_unread(stream) : 8) &&
		memmem(stream->pos, stream_unread(stream), METADATA_MARKER,
		       strlen(METADATA_MARKER)));
}

static void refuse_damaged(struct parser *parser, int status)
{
	refuse(parser->origin, "the MMDB database is truncated or damaged (%s); download it again",
	       MMDB_strerror(status));
}

/* @path has dots between its parts. */
static bool look_up(MMDB_entry_s *entry, struct span path, char *value, size_t size)
{
	const char *parts[MAX_PATH_PARTS + 1] = { 0 };
	char copy[128], *rest = copy;
	MMDB_entry_data_s data;

	span_copy(path, copy, sizeof(copy));
	for (int i = 0; i < MAX_PATH_PARTS; i++)
		parts[i] = strsep(&rest, ".");
	if (MMDB_aget_value(entry, &data, parts) != MMDB_SUCCESS || !data.has_data)
		return false;
	if (data.type == MMDB_DATA_TYPE_UTF8_STRING)
		span_copy((struct span){ data.utf8_string, data.utf8_string + data.data_size },
			  value, size);
	else if (data.type == MMDB_DATA_TYPE_UINT16 || data.type == MMDB_DATA_TYPE_UINT32)
		snprintf(value, size, "%u",
			 data.type == MMDB_DATA_TYPE_UINT16 ? data.uint16 : data.uint32);
	else if (data.type == MMDB_DATA_TYPE_BOOLEAN)
		snprintf(value, size, "%s", data.boolean ? "true" : "false");
	else
		return false;
	return true;
}

/* Each publisher has its own name for it. */
static unsigned int test_column(struct where *where, MMDB_entry_s *entry, struct span column,
				struct span paths)
{
	char value[256];

	while (span_len(paths))
		if (look_up(entry, span_cut_word(&paths), value, sizeof(value)))
			return where_test(where, where_column(where, column), span_of(value));
	return 0;
}

static bool is_picked(struct database *database, MMDB_entry_s *entry)
{
	typeof(&database->cache[0]) slot = &database->cache[entry->offset % CACHE_SIZE];
	struct where *where = database->parser->where;
	unsigned int met;

	if (slot->is_known && slot->offset == entry->offset)
		return slot->is_picked;
	met = test_column(where, entry, span_of("country"),
			  span_of("country.iso_code country_code country")) |
	      test_column(where, entry, span_of("asn"), span_of("autonomous_system_number asn"));
	for (unsigned int i = 0; where_all(where) >> i; i++)
		if (!span_in(where_name(where, i), "country asn"))
			met |= test_column(where, entry, where_name(where, i),
					   where_name(where, i));
	*slot = (typeof(*slot)){ entry->offset, true, met == where_all(where) };
	return slot->is_picked;
}

static void read_network(struct database *database, MMDB_entry_s *entry, struct u128 address,
			 unsigned int len)
{
	bool in_ipv6_tree = database->mmdb.depth == 128;
	struct range range;

	if (!is_picked(database, entry)) {
		database->parser->left_out[LEFT_UNPICKED]++;
		return;
	}
	if (in_ipv6_tree && (len < 96 || address.hi || address.lo >> 32))
		range = range_from_prefix(IPV6, address, len);
	else
		range = range_from_prefix(IPV4, address, in_ipv6_tree ? len - 96 : len);
	parser_add(database->parser, &range);
}

/* NOLINTNEXTLINE(misc-no-recursion): an address's bits bound it. */
static void walk(struct database *database, uint32_t number, struct u128 address, unsigned int len)
{
	unsigned int shift = database->mmdb.depth - 1 - len;
	MMDB_search_node_s node;
	int status;

	/* IPv4 lies at ::/96, and again behind the prefixes of tunnels. */
	if (len == 96 && !address.hi && !address.lo)
		database->ipv4_root = number;
	else if (len && number == database->ipv4_root)
		return;
	status = len >= database->mmdb.depth || !database->visits_left-- ?
			 MMDB_CORRUPT_SEARCH_TREE_ERROR :
			 MMDB_read_node(&database->mmdb, number, &node);
	if (status != MMDB_SUCCESS) {
		refuse_damaged(database->parser, status);
		return;
	}

	for (int right = 0; right < 2 && !parser_check_limits(database->parser); right++) {
		uint8_t type = right ? node.right_record_type : node.left_record_type;

		*(shift < 64 ? &address.lo : &address.hi) |= (uint64_t)right << shift % 64;
		if (type == MMDB_RECORD_TYPE_SEARCH_NODE)
			walk(database, right ? node.right_record : node.left_record, address,
			     len + 1);
		else if (type == MMDB_RECORD_TYPE_DATA)
			read_network(database,
				     right ? &node.right_record_entry : &node.left_record_entry,
				     address, len + 1);
		else if (type != MMDB_RECORD_TYPE_EMPTY)
			refuse_damaged(database->parser, MMDB_CORRUPT_SEARCH_TREE_ERROR);
	}
}

/* The library maps a file, and this one may come from a pipe or an archive. */
static int copy_stream(struct parser *parser, FILE *copy)
{
	struct stream *stream = parser->stream;
	uint64_t size = 0;

	while (stream_unread(stream)) {
		size += stream_unread(stream);
		if (size > (uint64_t)MAX_MMDB_GIB << 30)
			return refuse(parser->origin,
				      "the MMDB database is larger than the limit of %d GiB",
				      MAX_MMDB_GIB);
		if (!fwrite(stream->pos, stream_unread(stream), 1, copy) || fflush(copy))
			return refuse(parser->origin, "cannot hold it in memory: %s",
				      strerror(errno));
		stream->pos = stream->end;
		if (parser_refill(parser))
			return -1;
	}
	return 0;
}

static void read_file(struct parser *parser, int fd)
{
	struct database *database = xcalloc(1, sizeof(*database));
	char path[32];
	int status;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	status = MMDB_open(path, MMDB_MODE_MMAP, &database->mmdb);
	if (status == MMDB_SUCCESS) {
		database->parser = parser;
		/* A tree has each node once; a file that loops would never end. */
		database->visits_left = 4 * (uint64_t)database->mmdb.metadata.node_count;
		walk(database, 0, (struct u128){ 0 }, 0);
		MMDB_close(&database->mmdb);
	} else {
		refuse_damaged(parser, status);
	}
	free(database);
}

static void read_mmdb(struct parser *parser, const struct preview *preview __always_unused)
{
	FILE *copy;

	if (!parser->where) {
		refuse(parser->origin,
		       "it is an MMDB database, which describes every network; pick some with --where country=CODE or --where asn=NUMBER");
		return;
	}
	copy = fdopen(memfd_create("mmdb", MFD_CLOEXEC), "w");
	if (!copy) {
		refuse(parser->origin, "cannot hold it in memory: %s", strerror(errno));
		return;
	}
	parser->text = span_of("");
	if (!copy_stream(parser, copy))
		read_file(parser, fileno(copy));
	fclose(copy);
}

const struct format mmdb_format = {
	.name = "mmdb",
	.takes_where = true,
	.has_magic = has_magic,
	.read = read_mmdb,
};
