// SPDX-License-Identifier: GPL-2.0
/* Unpacks a file down to its documents, and reads each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/format.h"
#include "import/io/unpack.h"
#include "import/where.h"

struct job {
	const struct read_options *options;
	const struct format *format; /* if the user named one */
	struct where *where;
	struct intake listed;
	struct read_totals *totals;

	/* Of the current file. */
	struct origin origin;
	unsigned int nr_lists;
	const char *member; /* the path in an archive, or NULL */
};

static bool is_named_like_paperwork(const char *path)
{
	const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
	const char *dot = strrchr(base, '.');
	struct span stem = { base, skip_while(span_of(base), is_letter) };

	return span_in(stem,
		       "readme license licence licenses copying copyright changelog notice") ||
	       (*base == '.' && base[1]) ||
	       (dot && span_in(span_of(dot), ".md .pdf .url .nfo .asc .sig .md5 .sha1 .sha256"));
}

/* Prose may mention an address, and a list may have any name. So both have to agree. */
static bool is_paperwork(const struct job *job, const struct parser *parser,
			 const struct preview *preview)
{
	struct span name = span_of(job->member);

	if (!is_named_like_paperwork(job->member) || !preview)
		return false;
	if (span_contains(name, "__MACOSX/") || span_contains(name, ".git/"))
		return true;
	return !preview_mostly(preview, begins_with_entry) &&
	       !json_format.detect(parser, preview) &&
	       !(preview->nr_lines > MAX_TITLES && preview_mostly(preview, has_entry));
}

static bool holds_no_address(const struct parser *parser)
{
	return !parser->origin->refused && !parser->nr_read && !parser->malformed &&
	       !parser->left_out[LEFT_UNPICKED] && !parser->diagnosis;
}

static void hand_over(struct job *job, struct parser *parser)
{
	const struct read_options *options = job->options;
	struct intake *listed = &parser->listed;

	for (size_t i = 0; i < listed->nr_findings; i++) {
		struct finding *finding = &listed->findings[i];

		options->found(options->context, &finding->range, job->origin.name, finding->line,
			       finding->text, strlen(finding->text));
		free(finding->text);
	}
	listed->nr_findings = 0;
	job->totals->entries += listed->count;
	job->totals->skipped += parser->skipped;
	job->nr_lists++;
	intake_move(&job->listed, listed);
}

static void read_previewed(struct job *job, struct parser *parser, const struct preview *preview)
{
	if (job->member && is_paperwork(job, parser, preview)) {
		notice("%s: passed over as paperwork", job->origin.name);
		return;
	}
	parse_document(parser, preview);
	if (job->member && holds_no_address(parser))
		notice("%s: passed over, as it holds no address", job->origin.name);
	else if (!parser_finish(parser))
		hand_over(job, parser);
}

static int read_document(struct job *job, struct stream *stream)
{
	const struct format *format = detect_binary(stream) ?: job->format;
	bool binary = format && format->has_magic;
	struct stream *decoded = binary ? NULL : stream_open_decoder(stream);
	struct parser parser = {
		.options = job->options,
		.where = job->where,
		.origin = &job->origin,
		.stream = decoded ?: stream,
		.format = format,
		.into = &parser.listed,
		.earlier_entries = job->totals->entries,
	};
	struct preview *preview = binary ? NULL : preview_take(&parser);

	read_previewed(job, &parser, preview);
	free(preview);
	intake_free(&parser.listed);
	stream_close(decoded);
	return job->origin.refused ? -1 : 0;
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
	if (span_contains_any(span_of(path), "whitelist allowlist"))
		return refuse(
			&job->origin,
			"%s in it may be an allow list; unpack it and name the files that you mean",
			path);

	snprintf(name, sizeof(name), "%s(%s)", archive, path);
	job->origin.name = name;
	job->member = path;
	result = read_stream(job, stream, depth);
	job->origin.name = archive;
	job->member = NULL;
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

static int read_file(struct job *job, const char *path)
{
	struct stream *file;
	int result;

	job->origin = (struct origin){ .name = strcmp(path, "-") ? path : "standard input" };
	job->nr_lists = 0;
	file = stream_open_file(&job->origin, path);
	if (!file)
		return -1;
	result = read_stream(job, file, 0);
	stream_close(file);
	if (!result && !job->nr_lists)
		return refuse(
			&job->origin,
			"it is empty, or nothing in it is an address list; check the download");
	return result;
}

static int read_files(struct job *job, const char *const *paths, size_t count)
{
	bool needs_entries = !job->options->allow_empty;

	for (size_t i = 0; i < count; i++)
		if (read_file(job, paths[i]))
			return -1;
	if (job->where && where_check(job->where, needs_entries))
		return -1;
	if (job->where && needs_entries && !job->listed.count)
		return fail("--where: no address to list meets all the conditions; check them");
	return 0;
}

int read_lists(const char *const *paths, size_t count, const struct read_options *options,
	       struct addrset *set, struct read_totals *totals)
{
	struct job job = {
		.options = options,
		.format = options->format ? find_format(options->format) : NULL,
		.where = options->where[0] ? where_new(options->where) : NULL,
		.listed.set = *set,
		.totals = totals,
	};
	int result = -1;

	if ((job.format || !options->format) && (job.where || !options->where[0]))
		result = read_files(&job, paths, count);
	*set = job.listed.set;
	where_free(job.where);
	return result;
}
