// SPDX-License-Identifier: GPL-2.0
/* gzip goes to zlib itself: libarchive ignores the checksum, and would hand out wrong addresses. */
#include <zlib.h>

#include "import/io/lazy.h"

#define FUNCTIONS(X) X(inflateInit2_) X(inflate) X(inflateReset) X(inflateEnd)
#define GZIP_ONLY (MAX_WBITS + 16)

static struct {
	FUNCTIONS(LAZY_POINTER)
} lib;

static const struct lazy_symbol symbols[] = { FUNCTIONS(LAZY_SYMBOL) };

struct gzip_stream {
	struct stream stream;
	struct stream *from;
	z_stream zlib;
	bool between_members;
};

static int inflate_some(struct gzip_stream *gzip)
{
	struct stream *from = gzip->from;
	int status;

	/* Tapes and some servers pad with zeros. */
	while (gzip->between_members && stream_unread(from) && !*from->pos)
		from->pos++;
	if (!stream_unread(from))
		return 0;

	gzip->zlib.next_in = (Bytef *)from->pos;
	gzip->zlib.avail_in = stream_unread(from);
	status = lib.inflate(&gzip->zlib, Z_NO_FLUSH);
	from->pos = (char *)gzip->zlib.next_in;
	gzip->between_members = status == Z_STREAM_END;
	if (gzip->between_members)
		status = lib.inflateReset(&gzip->zlib);
	if (status != Z_OK)
		return refuse(from->origin, "the gzip data is damaged (%s); download it again",
			      gzip->zlib.msg ? gzip->zlib.msg : "cannot inflate it");
	return 0;
}

static ssize_t produce_gzip(struct stream *stream, char *to, size_t room)
{
	struct gzip_stream *gzip = (struct gzip_stream *)stream;

	gzip->zlib.next_out = (Bytef *)to;
	gzip->zlib.avail_out = room;
	while (gzip->zlib.avail_out == room) {
		if (!stream_unread(gzip->from) && stream_fill(gzip->from))
			return -1;
		if (!stream_unread(gzip->from) && gzip->between_members)
			return 0;
		if (!stream_unread(gzip->from))
			return refuse(stream->origin,
				      "the gzip data is truncated; download it again");
		if (inflate_some(gzip))
			return -1;
	}
	return stream_unpacked(stream, room - gzip->zlib.avail_out);
}

static void release_gzip(struct stream *stream)
{
	lib.inflateEnd(&((struct gzip_stream *)stream)->zlib);
}

struct stream *stream_open_gzip(struct stream *from)
{
	struct gzip_stream *gzip;

	if (lazy_load(from->origin, "libz.so.1", symbols, ARRAY_SIZE(symbols)))
		return NULL;
	gzip = stream_new(sizeof(*gzip), from->origin, produce_gzip);
	gzip->from = from;
	if (lib.inflateInit2_(&gzip->zlib, GZIP_ONLY, ZLIB_VERSION, sizeof(z_stream)) != Z_OK) {
		refuse(from->origin, "cannot start zlib; unpack it first");
		stream_close(&gzip->stream);
		return NULL;
	}
	gzip->stream.release = release_gzip;
	return &gzip->stream;
}
