// SPDX-License-Identifier: GPL-2.0
/* Unpacks a file down to its documents, and reads each. */
#include <stdio.h>
#include <string.h>

#include "import/format.h"
#include "import/io/unpack.h"

struct job {
	struct origin origin;
	const struct read_options *options;
	const struct format *format; /* if the user named one */
	struct addrset *set;
	struct read_totals *totals;
	unsigned int nr_lists;
	bool in_archive;
};

static int read_document(struct job *job, struct stream *stream)
{
	struct stream *decoded = stream_open_decoder(stream);
	struct parser parser = {
		.options = job->options,
		.origin = &job->origin,
		.stream = decoded ?: stream,
		.set = job->set,
		.earlier_entries = job->totals->entries,
	};

	parse_document(&parser, job->format);
	stream_close(decoded);
	if (job->in_archive && !job->origin.refused && !parser.tally.entries) {
		notice("%s: passed over, as it holds no address", job->origin.name);
		return 0;
	}
	if (parser_finish(&parser))
		return -1;
	job->totals->entries += parser.tally.entries;
	job->totals->skipped += parser.tally.skipped;
	job->nr_lists++;
	return 0;
}

/* Prose may mention an address, so here alone a name decides. */
static bool is_documentation(const char *path)
{
	const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
	const char *dot = strrchr(base, '.');

	return *base == '.' ||
	       span_contains_any(span_of(base), "readme licen copying copyright changelog") ||
	       (dot && span_in(span_of(dot), ".md .pdf .url .nfo .asc .sig .md5 .sha1 .sha256"));
}

static int read_stream(struct job *job, struct stream *stream, int depth);

/* These three call each other; MAX_LAYERS bounds it. */
static int read_member(struct job *job, struct stream *stream, const char *path, int depth)
{
	const char *archive = job->origin.name;
	char name[512];
	int result;

	if (span_in(span_of(path), "[Content_Types].xml mimetype") ||
	    span_starts(span_of(path), "xl/"))
		return refuse(&job->origin,
			      "it is a spreadsheet or a document; save it as CSV or plain text");
	if (is_documentation(path))
		return 0;
	if (span_contains_any(span_of(path), "whitelist allowlist"))
		return refuse(
			&job->origin,
			"%s in it may be an allow list; unpack it and name the files that you mean",
			path);

	snprintf(name, sizeof(name), "%s(%s)", archive, path);
	job->origin.name = name;
	job->in_archive = true;
	result = read_stream(job, stream, depth);
	job->origin.name = archive;
	return result;
}

static int read_members(struct job *job, struct stream *stream, int depth)
{
	const char *path;
	int more;

	while ((more = unpack_next(stream, &path)) > 0)
		if (path ? read_member(job, stream, path, depth) : read_stream(job, stream, depth))
			return -1;
	return more;
}

static int read_stream(struct job *job, struct stream *stream, int depth)
{
	struct stream *inner;
	int result;
	bool gzip;

	if (stream_fill(stream))
		return -1;
	gzip = stream_has_magic(stream, "\x1f\x8b", 2);
	inner = gzip ? stream_open_gzip(stream) : unpack_open(stream);
	if (!inner)
		return job->origin.refused ? -1 : read_document(job, stream);

	depth += gzip ? 1 : unpack_layers(inner);
	if (depth > MAX_LAYERS)
		result = refuse(
			&job->origin,
			"it is compressed or archived more than the limit of %d times over; unpack it first",
			MAX_LAYERS);
	else
		result = gzip ? read_stream(job, inner, depth) : read_members(job, inner, depth);
	stream_close(inner);
	return result;
}

int read_list(const char *path, const struct read_options *options, struct addrset *set,
	      struct read_totals *totals)
{
	struct job job = {
		.origin.name = strcmp(path, "-") ? path : "standard input",
		.options = options,
		.format = options->format ? find_format(options->format) : NULL,
		.set = set,
		.totals = totals,
	};
	struct stream *file;
	int result;

	if (options->format && !job.format)
		return -1;
	file = stream_open_file(&job.origin, path);
	if (!file)
		return -1;
	result = read_stream(&job, file, 0);
	stream_close(file);
	if (!result && !job.nr_lists)
		return refuse(
			&job.origin,
			"it is empty, or nothing in it is an address list; check the download");
	return result;
}
