// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>

#include "import/bounds.h"
#include "import/io/lazy.h"
#include "import/io/unpack.h"

/* clang-format off */
#define FUNCTIONS(X)				\
	X(archive_entry_filetype)		\
	X(archive_entry_pathname)		\
	X(archive_error_string)			\
	X(archive_read_data)			\
	X(archive_read_free)			\
	X(archive_read_new)			\
	X(archive_read_next_header)		\
	X(archive_read_open)			\
	X(archive_read_support_filter_bzip2)	\
	X(archive_read_support_filter_xz)	\
	X(archive_read_support_filter_zstd)	\
	X(archive_read_support_format_empty)	\
	X(archive_read_support_format_raw)	\
	X(archive_read_support_format_tar)	\
	X(archive_read_support_format_zip_streamable)
/* clang-format on */

#define ZIP_END_SIGNATURE 0x504b0506
#define ZIP_END_REST 18
#define TAR_END_ZEROS 1024

static struct {
	FUNCTIONS(LAZY_POINTER)
} lib;

static const struct lazy_symbol symbols[] = { FUNCTIONS(LAZY_SYMBOL) };

enum container { BARE, ZIP, TAR };

struct packing {
	const char *name;
	size_t offset;
	const char *magic;
	size_t len;
	int (**support)(struct archive *archive);
	enum container container;
};

static const struct packing packings[] = {
	{ "bzip2", 4, "1AY&SY", 6, &lib.archive_read_support_filter_bzip2, BARE },
	{ "bzip2", 4, "\x17rE8P\x90", 6, &lib.archive_read_support_filter_bzip2, BARE },
	{ "xz", 0, "\3757zXZ\0", 6, &lib.archive_read_support_filter_xz, BARE },
	{ "zstd", 0, "\x28\xb5\x2f\xfd", 4, &lib.archive_read_support_filter_zstd, BARE },
	{ "zstd", 0, "P*M\x18", 4, &lib.archive_read_support_filter_zstd, BARE },
	{ "zip", 0, "PK\3\4", 4, &lib.archive_read_support_format_zip_streamable, ZIP },
	{ "tar", 257, "ustar\0", 6, &lib.archive_read_support_format_tar, TAR },
	{ "tar", 257, "ustar  \0", 8, &lib.archive_read_support_format_tar, TAR },
};

struct unpack_stream {
	struct stream stream;
	struct stream *from;
	const struct packing *packing;
	struct archive *archive;
	/* libarchive stops short of an archive's end, so these show whether it has one. */
	uint32_t window;
	uint64_t offset, zip_end, zeros;
};

const struct packing *packing_of(const struct stream *stream)
{
	for (const struct packing *p = packings; p < packings + ARRAY_SIZE(packings); p++)
		if (stream_has_magic(stream, p->offset, p->magic, p->len))
			return p;
	return NULL;
}

static int damaged(struct unpack_stream *unpack, const char *detail)
{
	return refuse(
		unpack->stream.origin,
		"the %s data is truncated, damaged or encrypted (%s); download it again, or unpack it first",
		unpack->packing->name, detail ? detail : "it ends too soon");
}

static void watch_for_end(struct unpack_stream *unpack, const char *p, const char *end)
{
	for (; p < end; p++) {
		unpack->offset++;
		unpack->zeros = *p ? 0 : unpack->zeros + 1;
		unpack->window = unpack->window << 8 | (unsigned char)*p;
		if (unpack->window == ZIP_END_SIGNATURE)
			unpack->zip_end = unpack->offset + ZIP_END_REST;
	}
}

static la_ssize_t supply(struct archive *archive, void *arg, const void **data)
{
	struct unpack_stream *unpack = arg;
	struct stream *from = unpack->from;
	size_t len;

	(void)archive;
	if (stream_fill(from))
		return -1;
	if (unpack->packing->container != BARE)
		watch_for_end(unpack, from->pos, from->end);
	*data = from->pos;
	len = stream_unread(from);
	from->pos = from->end;
	return (la_ssize_t)len;
}

/* Reading on also makes the stream beneath verify its checksum. */
static int check_end(struct unpack_stream *unpack)
{
	enum container container = unpack->packing->container;
	const void *data;
	la_ssize_t len;

	do {
		len = supply(unpack->archive, unpack, &data);
	} while (len > 0);
	if (len < 0 || (container == TAR && unpack->zeros < TAR_END_ZEROS) ||
	    (container == ZIP && (!unpack->zip_end || unpack->zip_end > unpack->offset)))
		return damaged(unpack, NULL);
	return 0;
}

static ssize_t produce_unpacked(struct stream *stream, char *to, size_t room)
{
	struct unpack_stream *unpack = (struct unpack_stream *)stream;
	la_ssize_t got = lib.archive_read_data(unpack->archive, to, room);

	if (got < 0)
		return damaged(unpack, lib.archive_error_string(unpack->archive));
	return stream_unpacked(stream, got);
}

static void release_unpacked(struct stream *stream)
{
	lib.archive_read_free(((struct unpack_stream *)stream)->archive);
}

static int start(struct unpack_stream *unpack)
{
	struct archive *archive = unpack->archive;

	/* A warning means that it would run an external program. */
	if (!archive || (*unpack->packing->support)(archive) != ARCHIVE_OK)
		return refuse(unpack->stream.origin,
			      "this libarchive cannot unpack %s; unpack it first",
			      unpack->packing->name);
	if (unpack->packing->container == BARE) {
		lib.archive_read_support_format_raw(archive);
		lib.archive_read_support_format_empty(archive);
	}
	if (lib.archive_read_open(archive, unpack, NULL, supply, NULL) != ARCHIVE_OK)
		return damaged(unpack, lib.archive_error_string(archive));
	return 0;
}

struct stream *unpack_open(struct stream *from, const struct packing *packing)
{
	struct unpack_stream *unpack;

	if (lazy_load(from->origin, "libarchive.so.13", symbols, ARRAY_SIZE(symbols)))
		return NULL;
	unpack = stream_new(sizeof(*unpack), from->origin, produce_unpacked);
	unpack->stream.release = release_unpacked;
	unpack->stream.ended = true;
	unpack->from = from;
	unpack->packing = packing;
	unpack->archive = lib.archive_read_new();
	if (start(unpack)) {
		stream_close(&unpack->stream);
		return NULL;
	}
	return &unpack->stream;
}

/* What is passed over is unpacked too, and has to count towards the limit. */
static int discard_rest(struct stream *stream)
{
	while (!stream->ended) {
		stream->pos = stream->end;
		if (stream_fill(stream))
			return -1;
	}
	stream->pos = stream->end;
	return 0;
}

int unpack_next(struct stream *stream, const char **name)
{
	struct unpack_stream *unpack = (struct unpack_stream *)stream;
	struct archive_entry *entry;

	do {
		int status;

		if (discard_rest(stream))
			return -1;
		status = lib.archive_read_next_header(unpack->archive, &entry);
		if (status == ARCHIVE_EOF)
			return check_end(unpack);
		/* The warning is about a name that the locale cannot spell. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return damaged(unpack, lib.archive_error_string(unpack->archive));
		if (++stream->origin->members > MAX_MEMBERS)
			return refuse(stream->origin,
				      "it holds more than the limit of %d files; unpack it first",
				      MAX_MEMBERS);
		stream->ended = false;
	} while (lib.archive_entry_filetype(entry) != AE_IFREG);

	*name = NULL;
	if (unpack->packing->container != BARE)
		*name = lib.archive_entry_pathname(entry) ?: "?";
	return 1;
}
