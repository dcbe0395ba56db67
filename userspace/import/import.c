// SPDX-License-Identifier: GPL-2.0
/* Unpacks a file down to its documents, and hands each to the format that it is in. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/format.h"
#include "import/io/unpack.h"
#include "lib/state/state.h"

/* The first to recognise a sample reads the document. */
static const struct format *const formats[] = {
	&json_format,  &rir_format, &dshield_format, &emule_format, &p2p_format,
	&ipset_format, &nft_format, &table_format,   &text_format,
};

struct job {
	struct origin origin;
	const struct read_options *options;
	const struct format *format; /* if the user named one */
	struct addrset *set;
	struct read_totals *totals;
	unsigned int nr_lists;
	bool in_archive;
};

const char *read_format_name(size_t index)
{
	return index < ARRAY_SIZE(formats) ? formats[index]->name : NULL;
}

static int find_format(struct job *job, const char *name)
{
	char known[128];
	size_t len = 0;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(name, formats[i]->name)) {
			job->format = formats[i];
			return 0;
		}
		len += snprintf(known + len, sizeof(known) - len, " %s", formats[i]->name);
	}
	return fail("unknown format \"%s\"; --format takes one of:%s", name, known);
}

static const struct format *detect_format(struct parser *parser, const struct sample *sample)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const struct format *format = formats[i];

		if (parser->options->column && !format->takes_column)
			continue;
		if (format->detect ? format->detect(parser, sample) :
				     sample_mostly(sample, format->is_record))
			return format;
	}
	return &text_format;
}

static void read_records(struct parser *parser, const struct sample *sample,
			 const struct format *format)
{
	uint64_t titles = sample_titles(sample, format->is_record);
	struct span line;

	while (parser_line(parser, &line)) {
		line = span_trim(line);
		if (parser->line > titles && !is_comment(line))
			format->read_record(parser, line);
	}
}

static int check_format(struct parser *parser, const struct sample *sample,
			const struct format *format)
{
	if (sample->nr_lines && span_starts(sample->lines[0].text, STATE_MAGIC))
		return refuse(
			parser->origin,
			"it is a saved state, which holds every list, allow lists too; use 'bloomnfctl restore'");
	/* A page begins where the list should; further down it may be a note or a name. */
	for (size_t i = 0; format != &json_format && i < sample->nr_lines && i <= MAX_TITLES; i++) {
		struct span line = sample->lines[i].text;
		bool has_entry = count_entries(line);

		if ((!has_entry || *line.p == '<') && refuse_markup(parser, line))
			return -1;
		if (has_entry)
			break;
	}
	if (!parser->options->format && format == &text_format)
		refuse_complaint(parser, sample);
	if (!parser->options->format && (format == &text_format || format == &table_format))
		refuse_stray_json(parser, sample);
	if (parser->options->set && !format->takes_set)
		return refuse(parser->origin,
			      "--set is for ipset and nftables dumps, and this is %s; leave it out",
			      format->name);
	if (parser->options->column && !format->takes_column)
		return refuse(parser->origin,
			      "--column is for tables and JSON, and this is %s; leave it out",
			      format->name);
	return parser->origin->refused ? -1 : 0;
}

static void parse_document(struct parser *parser, const struct format *format)
{
	struct sample *sample = sample_take(parser);

	if (!format)
		format = detect_format(parser, sample);
	if (!check_format(parser, sample, format)) {
		if (format->read)
			format->read(parser, sample);
		else
			read_records(parser, sample, format);
	}
	free(sample);
	if (parser->progress_shown)
		fputs("\033[K", stderr);
}

static int read_document(struct job *job, struct stream *stream)
{
	struct stream *wide = stream_open_wide(stream);
	struct parser parser = {
		.options = job->options,
		.origin = &job->origin,
		.stream = wide ? wide : stream,
		.set = job->set,
		.earlier_entries = job->totals->entries,
	};

	parse_document(&parser, job->format);
	stream_close(wide);
	if (job->in_archive && !job->origin.refused && !parser.tally.entries) {
		notice("%s: passed over, as it holds no address", job->origin.name);
		return 0;
	}
	if (parser_conclude(&parser))
		return -1;
	job->totals->entries += parser.tally.entries;
	job->totals->skipped += parser.tally.skipped;
	job->nr_lists++;
	return 0;
}

/* Prose may mention an address, so here alone a name decides. */
static bool is_paperwork(const char *path)
{
	const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
	const char *dot = strrchr(base, '.');

	return *base == '.' ||
	       span_contains_any(span_of(base), "readme licen copying copyright changelog") ||
	       (dot && span_in(span_of(dot), ".md .pdf .url .nfo .asc .sig .md5 .sha1 .sha256"));
}

static int read_stream(struct job *job, struct stream *stream, int depth);

/* These three call each other; MAX_PACKING_DEPTH bounds it. */
static int read_member(struct job *job, struct stream *stream, const char *path, int depth)
{
	const char *archive = job->origin.name;
	char name[512];
	int result;

	if (span_in(span_of(path), "[Content_Types].xml mimetype") ||
	    span_starts(span_of(path), "xl/"))
		return refuse(&job->origin,
			      "it is a spreadsheet or a document; save it as CSV or plain text");
	if (is_paperwork(path))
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
	const struct packing *packing;
	struct stream *inner;
	int result;

	if (stream_fill(stream))
		return -1;
	packing = packing_of(stream);
	if (!packing && !stream_has_magic(stream, 0, "\x1f\x8b", 2))
		return read_document(job, stream);
	if (depth == MAX_PACKING_DEPTH)
		return refuse(&job->origin,
			      "it is packed more than the limit of %d times over; unpack it first",
			      MAX_PACKING_DEPTH);

	inner = packing ? unpack_open(stream, packing) : stream_open_gzip(stream);
	if (!inner)
		return -1;
	result = packing ? read_members(job, inner, depth + 1) : read_stream(job, inner, depth + 1);
	stream_close(inner);
	return result;
}

int read_list(const char *path, const struct read_options *options, struct addrset *set,
	      struct read_totals *totals)
{
	struct job job = {
		.origin.name = strcmp(path, "-") ? path : "standard input",
		.options = options,
		.set = set,
		.totals = totals,
	};
	struct stream *file;
	int result;

	if (options->format && find_format(&job, options->format))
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
