// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "import/io/bounds.h"
#include "import/io/unpack.h"

#define ZIP_END_SIGNATURE 0x504b0506
#define ZIP_END_REST 18
#define TAR_END_ZEROS 1024

struct unpack_stream {
	struct stream stream;
	struct stream *from;
	bool is_archive;
	struct archive *archive;
	/* libarchive stops short of an archive's end, so these show whether it has one. */
	uint32_t window;
	uint64_t offset, zip_end, zeros;
};

static int damaged(struct unpack_stream *unpack, const char *detail)
{
	return refuse(
		unpack->stream.origin,
		"the %s is truncated, damaged or encrypted (%s); download it again, or unpack it first",
		unpack->is_archive ? "archive" : "compressed data",
		detail ? detail : "it ends too soon");
}

static void watch_for_end(struct unpack_stream *unpack, const char *p, const char *end)
{
	for (uint64_t offset = unpack->offset + 1; p < end; p++, offset++) {
		unpack->zeros = *p ? 0 : unpack->zeros + 1;
		unpack->window = unpack->window << 8 | (unsigned char)*p;
		if (unpack->window == ZIP_END_SIGNATURE)
			unpack->zip_end = offset + ZIP_END_REST;
	}
}

static la_ssize_t supply(struct archive *archive, void *arg, const void **data)
{
	struct unpack_stream *unpack = arg;
	struct stream *from = unpack->from;
	size_t len;

	/* What passes between two layers of compression is limited too. */
	for (int i = 1; i < archive_filter_count(archive) - 1; i++)
		if (archive_filter_bytes(archive, i) > (int64_t)MAX_UNPACKED_GIB << 30)
			return stream_unpacked(&unpack->stream, (size_t)MAX_UNPACKED_GIB << 30 | 1);
	if (!stream_unread(from) && !from->ended && stream_fill(from))
		return -1;
	if (unpack->is_archive)
		watch_for_end(unpack, from->pos, from->end);
	*data = from->pos;
	len = stream_unread(from);
	from->pos = from->end;
	unpack->offset += len;
	return (la_ssize_t)len;
}

/* Reading on also makes the stream beneath verify its checksum. */
static int check_end(struct unpack_stream *unpack)
{
	int format = archive_format(unpack->archive) & ARCHIVE_FORMAT_BASE_MASK;
	const void *data;
	la_ssize_t len;

	do {
		len = supply(unpack->archive, unpack, &data);
	} while (len > 0);
	if (len < 0 || (format == ARCHIVE_FORMAT_TAR && unpack->zeros < TAR_END_ZEROS) ||
	    (format == ARCHIVE_FORMAT_ZIP &&
	     (!unpack->zip_end || unpack->zip_end > unpack->offset)))
		return damaged(unpack, NULL);
	return 0;
}

static ssize_t produce_unpacked(struct stream *stream, char *to, size_t room)
{
	struct unpack_stream *unpack = (struct unpack_stream *)stream;
	la_ssize_t got = archive_read_data(unpack->archive, to, room);

	if (got < 0)
		return damaged(unpack, archive_error_string(unpack->archive));
	return stream_unpacked(stream, got);
}

static void release_unpacked(struct stream *stream)
{
	archive_read_free(((struct unpack_stream *)stream)->archive);
}

/* Compression and archive are two steps. In one, libarchive would stop at the archive's
 * last file and never verify the checksum behind it.
 */
static int open_archive(struct unpack_stream *unpack)
{
	struct archive *archive = unpack->archive;

	if (unpack->is_archive) {
		archive_read_support_format_tar(archive);
		archive_read_support_format_zip_streamable(archive);
	} else {
		archive_read_support_filter_bzip2(archive);
		archive_read_support_filter_xz(archive);
		archive_read_support_filter_zstd(archive);
		archive_read_support_format_raw(archive);
		archive_read_support_format_empty(archive);
	}
	if (archive_read_open(archive, unpack, NULL, supply, NULL) != ARCHIVE_OK)
		return damaged(unpack, archive_error_string(archive));
	return 0;
}

/* libarchive alone would take a log that starts with zero bytes for an empty tar, text that
 * starts with "PK00" for zip, and a tar with a damaged header for text.
 */
static bool is_archive(const struct stream *from)
{
	return stream_has_magic(from, "PK\3\4", 4) ||
	       (stream_unread(from) > 265 && !memcmp(from->pos + 257, "ustar", 5) &&
		memchr(from->pos + 262, 0, 3));
}

struct stream *unpack_open(struct stream *from)
{
	struct unpack_stream *unpack = stream_new(sizeof(*unpack), from->origin, produce_unpacked);
	size_t buffered = stream_unread(from);
	char *start = from->pos;

	unpack->stream.release = release_unpacked;
	unpack->stream.ended = true;
	unpack->from = from;
	unpack->is_archive = is_archive(from);
	unpack->archive = archive_read_new();
	or_exit(unpack->archive ? 0 : -ENOMEM);
	if (!open_archive(unpack) &&
	    (unpack->is_archive || archive_filter_count(unpack->archive) > 1))
		return &unpack->stream;

	/* Give back what libarchive looked at, unless the buffer has moved on. */
	if (unpack->offset > buffered)
		damaged(unpack, NULL);
	else
		from->pos = start;
	stream_close(&unpack->stream);
	return NULL;
}

int unpack_layers(struct stream *stream)
{
	return archive_filter_count(((struct unpack_stream *)stream)->archive) - 1 ?: 1;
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
		status = archive_read_next_header(unpack->archive, &entry);
		if (status == ARCHIVE_EOF)
			return check_end(unpack);
		/* The warning is about a name that the locale cannot spell. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return damaged(unpack, archive_error_string(unpack->archive));
		if (++stream->origin->members > MAX_MEMBERS)
			return refuse(stream->origin,
				      "it holds more than the limit of %d files; unpack it first",
				      MAX_MEMBERS);
		stream->ended = false;
	} while (archive_entry_filetype(entry) != AE_IFREG);

	*name = unpack->is_archive ? archive_entry_pathname(entry) ?: "?" : NULL;
	return 1;
}
