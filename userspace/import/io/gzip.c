// SPDX-License-Identifier: GPL-2.0
/* gzip goes to zlib itself: libarchive ignores the checksum, and would hand out wrong addresses. */
#include <errno.h>
#include <zlib.h>

#include "import/io/stream.h"

#define GZIP_ONLY (MAX_WBITS + 16)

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
	status = inflate(&gzip->zlib, Z_NO_FLUSH);
	from->pos = (char *)gzip->zlib.next_in;
	gzip->between_members = status == Z_STREAM_END;
	if (gzip->between_members)
		status = inflateReset(&gzip->zlib);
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
	inflateEnd(&((struct gzip_stream *)stream)->zlib);
}

struct stream *stream_open_gzip(struct stream *from)
{
	struct gzip_stream *gzip = stream_new(sizeof(*gzip), from->origin, produce_gzip);

	gzip->from = from;
	or_exit(inflateInit2(&gzip->zlib, GZIP_ONLY) == Z_OK ? 0 : -ENOMEM);
	gzip->stream.release = release_gzip;
	return &gzip->stream;
}
