// SPDX-License-Identifier: GPL-2.0
/* UTF-16 and UTF-32 as UTF-8. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "import/io/stream.h"
#include "import/lex/span.h"

#define REPLACEMENT "\xef\xbf\xbd"

struct decoder {
	struct stream stream;
	struct stream *from;
	iconv_t iconv;
	size_t width; /* of a code unit */
	bool big_endian;
	/* Dots and colons so far, and the last byte, of what hides_address() is looking at. */
	int separators;
	char previous;
};

/* In 8-bit text or the other byte order, an address would pass for a few Chinese characters. */
static bool hides_address(struct decoder *decoder, const char *unit)
{
	if (!memcmp(unit + !decoder->big_endian, "\0\0", decoder->width - 1)) {
		decoder->separators = 0;
		decoder->previous = '\0';
		return false;
	}
	for (const char *c = unit; c < unit + decoder->width; c++) {
		if (!*c)
			continue;
		if (*c == '.' || *c == ':')
			decoder->separators++;
		else if (!is_hex(*c))
			decoder->separators = 0;
		if (decoder->separators == 3 || (*c == ':' && decoder->previous == ':'))
			return true;
		decoder->previous = *c;
	}
	return false;
}

int refuse_mixed_encodings(struct origin *origin)
{
	return refuse(
		origin,
		"it mixes encodings, such as UTF-8 and the UTF-16 that Windows appends; save all of it in one, or give the parts as separate files");
}

static ssize_t produce_decoded(struct stream *stream, char *to, size_t room)
{
	struct decoder *decoder = (struct decoder *)stream;
	struct stream *from = decoder->from;
	char *out = to, *unit;
	size_t left;

	if (stream_unread(from) < 4 && stream_fill(from))
		return -1;
	unit = from->pos;
	left = stream_unread(from);
	/* A broken character in a comment must not cost the list. */
	if (iconv(decoder->iconv, &from->pos, &left, &out, &room) == (size_t)-1 &&
	    errno == EILSEQ && out == to) {
		out = mempcpy(out, REPLACEMENT, strlen(REPLACEMENT));
		from->pos += decoder->width;
	}
	for (; unit < from->pos; unit += decoder->width)
		if (hides_address(decoder, unit))
			return refuse_mixed_encodings(stream->origin);

	/* A lone line feed is what a Unix tool appends; anything else is half a character. */
	if (out == to && left && *from->pos != '\n')
		return refuse(stream->origin,
			      "the UTF-%zu text is truncated; download or save it again",
			      decoder->width * 8);
	return out - to;
}

static void release_decoder(struct stream *stream)
{
	iconv_close(((struct decoder *)stream)->iconv);
}

/* Without a byte-order mark, ASCII shows as code units that are zero but for one byte. */
static bool is_mostly_ascii(const struct stream *from, size_t width, bool big_endian)
{
	size_t units = (stream_unread(from) < 512 ? stream_unread(from) : 512) / width, matches = 0;

	for (const char *unit = from->pos; unit < from->pos + units * width; unit += width)
		matches += unit[big_endian ? width - 1 : 0] &&
			   !memcmp(unit + !big_endian, "\0\0", width - 1);
	return matches * 2 > units;
}

static struct stream *open_decoder(struct stream *from, const char *encoding)
{
	struct decoder *decoder;
	iconv_t to_utf8 = iconv_open("UTF-8", encoding);

	if ((intptr_t)to_utf8 == -1) {
		refuse(from->origin, "this system's iconv cannot read %s; save it as UTF-8",
		       encoding);
		return NULL;
	}
	decoder = stream_new(sizeof(*decoder), from->origin, produce_decoded);
	decoder->stream.release = release_decoder;
	decoder->from = from;
	decoder->iconv = to_utf8;
	decoder->width = strstr(encoding, "32") ? 4 : 2;
	decoder->big_endian = strstr(encoding, "BE");
	return &decoder->stream;
}

struct stream *stream_open_decoder(struct stream *from)
{
	if (stream_has_magic(from, "\xff\xfe\0\0", 4) || is_mostly_ascii(from, 4, false))
		return open_decoder(from, "UTF-32LE");
	if (stream_has_magic(from, "\0\0\xfe\xff", 4) || is_mostly_ascii(from, 4, true))
		return open_decoder(from, "UTF-32BE");
	if (stream_has_magic(from, "\xff\xfe", 2) || is_mostly_ascii(from, 2, false))
		return open_decoder(from, "UTF-16LE");
	if (stream_has_magic(from, "\xfe\xff", 2) || is_mostly_ascii(from, 2, true))
		return open_decoder(from, "UTF-16BE");
	return NULL;
}
