// SPDX-License-Identifier: GPL-2.0
/* UTF-16 and UTF-32 as UTF-8. Unlike iconv(), it needs no gconv modules and no valid input. */
#include "import/io/stream.h"
#include "import/lex/span.h"

#define UTF8_MAX 3

struct wide_stream {
	struct stream stream;
	struct stream *from;
	size_t width;
	bool big_endian;
	/* A character's bytes, last first, that have not been handed out. */
	char pending[UTF8_MAX];
	int nr_pending;
	/* Of what may be an address in another encoding. */
	int separators;
	char previous;
};

/* In 8-bit text or the other byte order, an address would pass for a few Chinese characters. */
static bool hides_address(struct wide_stream *wide, uint32_t unit)
{
	const char *bytes = wide->from->pos - wide->width;

	if (unit <= 0xff) {
		wide->separators = 0;
		wide->previous = '\0';
		return false;
	}
	for (size_t i = 0; i < wide->width; i++) {
		char c = bytes[i];

		if (!c)
			continue;
		if (c == '.' || c == ':')
			wide->separators++;
		else if (!is_hex(c))
			wide->separators = 0;
		if (wide->separators == 3 || (c == ':' && wide->previous == ':'))
			return true;
		wide->previous = c;
	}
	return false;
}

static uint32_t take_unit(struct wide_stream *wide)
{
	const unsigned char *bytes = (unsigned char *)wide->from->pos;
	uint32_t unit = 0;

	for (size_t i = 0; i < wide->width; i++)
		unit = unit << 8 | bytes[wide->big_endian ? i : wide->width - 1 - i];
	wide->from->pos += wide->width;
	return unit;
}

static void encode(struct wide_stream *wide, uint32_t unit)
{
	static const unsigned char lead[UTF8_MAX] = { 0x00, 0xc0, 0xe0 };
	int trailing;

	/* Nothing beyond the basic plane has a meaning in a list. */
	if (unit > 0xffff || (unit >= 0xd800 && unit <= 0xdfff))
		unit = 0xfffd;
	trailing = (unit >= 0x80) + (unit >= 0x800);
	for (int i = 0; i < trailing; i++, unit >>= 6)
		wide->pending[i] = (char)(0x80 | (unit & 0x3f));
	wide->pending[trailing] = (char)(lead[trailing] | unit);
	wide->nr_pending = trailing + 1;
}

int refuse_mixed_encodings(struct origin *origin)
{
	return refuse(
		origin,
		"it mixes encodings, such as UTF-8 and the UTF-16 that Windows appends; save all of it in one, or give the parts as separate files");
}

static ssize_t produce_wide(struct stream *stream, char *to, size_t room)
{
	struct wide_stream *wide = (struct wide_stream *)stream;
	struct stream *from = wide->from;
	size_t len = 0;

	if (stream_unread(from) < wide->width && stream_fill(from))
		return -1;
	while (len < room && (wide->nr_pending || stream_unread(from) >= wide->width)) {
		if (!wide->nr_pending) {
			uint32_t unit = take_unit(wide);

			if (hides_address(wide, unit))
				return refuse_mixed_encodings(stream->origin);
			encode(wide, unit);
		}
		to[len++] = wide->pending[--wide->nr_pending];
	}
	/* A lone line feed is what a Unix tool appends; anything else is half a character. */
	if (!len && stream_unread(from) && *from->pos != '\n')
		return refuse(stream->origin,
			      "the UTF-%zu text is truncated; download or save it again",
			      wide->width * 8);
	return (ssize_t)len;
}

/* Without a byte-order mark, UTF-16 shows as a zero in every other byte. */
static bool zeros_alternate(const struct stream *from, size_t first)
{
	size_t units = stream_unread(from) < 512 ? stream_unread(from) / 2 : 256, matches = 0;

	for (size_t i = 0; i < units; i++)
		matches += !from->pos[2 * i + first] && from->pos[2 * i + !first];
	return matches * 2 > units;
}

static struct stream *open_wide(struct stream *from, size_t width, bool big_endian)
{
	struct wide_stream *wide = stream_new(sizeof(*wide), from->origin, produce_wide);

	wide->from = from;
	wide->width = width;
	wide->big_endian = big_endian;
	return &wide->stream;
}

struct stream *stream_open_wide(struct stream *from)
{
	if (stream_has_magic(from, 0, "\xff\xfe\0\0", 4))
		return open_wide(from, 4, false);
	if (stream_has_magic(from, 0, "\0\0\xfe\xff", 4))
		return open_wide(from, 4, true);
	if (stream_has_magic(from, 0, "\xff\xfe", 2) || zeros_alternate(from, 1))
		return open_wide(from, 2, false);
	if (stream_has_magic(from, 0, "\xfe\xff", 2) || zeros_alternate(from, 0))
		return open_wide(from, 2, true);
	return NULL;
}
