// SPDX-License-Identifier: GPL-2.0
/* top */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "bloomnfctl/cmd/commands.h"
#include "cli/json_writer.h"
#include "cli/print.h"
#include "cli/table.h"

#define DEFAULT_ROWS 20
#define REFRESH_MS 1000
#define MAX_PRINTED_HOSTS 3
#define CLEAR_SCREEN "\033[H\033[J"

/* The module counts an outbound address for each host. A row is their sum. */
struct table {
	struct hitters parts, rows;
};

static bool is_part_of(const struct hitter *part, const struct hitter *row)
{
	return part->outbound == row->outbound && !range_cmp(&part->address, &row->address);
}

static void add_part(struct hitter *row, const struct hitter *part)
{
	row->packets += part->packets;
	row->error += part->error;
	for (unsigned int i = 0; i < part->nr_lists && row->nr_lists < MAX_HITTER_LISTS; i++) {
		unsigned int known = 0;

		while (known < row->nr_lists && strcmp(row->lists[known], part->lists[i]) != 0)
			known++;
		if (known == row->nr_lists)
			memcpy(row->lists[row->nr_lists++], part->lists[i], LIST_NAME_SIZE);
	}
}

static void make_rows(struct table *table)
{
	struct hitters *rows = &table->rows;

	rows->at = xcalloc(table->parts.count, sizeof(*rows->at));
	for (size_t i = 0; i < table->parts.count; i++) {
		const struct hitter *part = &table->parts.at[i];
		size_t row = 0;

		while (row < rows->count && !is_part_of(part, &rows->at[row]))
			row++;
		if (row == rows->count)
			rows->at[rows->count++] = *part;
		else if (part->outbound)
			add_part(&rows->at[row], part);
	}
	hitters_sort(rows);
}

static void json_count(const struct range *address, const struct hitter *hitter)
{
	json_range("address", address);
	json_number("packets", hitter->packets);
	json_number("error", hitter->error);
}

static void json_row(const struct table *table, const struct hitter *row)
{
	json_object();
	json_count(&row->address, row);
	json_string("direction", row->outbound ? "out" : "in");
	json_array("lists");
	for (unsigned int i = 0; i < row->nr_lists; i++)
		json_string(NULL, row->lists[i]);
	json_array_end();
	json_array("hosts");
	for (size_t i = 0; row->outbound && i < table->parts.count; i++) {
		if (!is_part_of(&table->parts.at[i], row))
			continue;
		json_object();
		json_count(&table->parts.at[i].host, &table->parts.at[i]);
		json_object_end();
	}
	json_array_end();
	json_object_end();
}

static void json_table(const struct table *table)
{
	json_begin();
	json_array("top");
	for (size_t i = 0; i < table->rows.count; i++)
		json_row(table, &table->rows.at[i]);
	json_array_end();
	json_end();
}

static void append_hosts(const struct table *table, const struct hitter *row)
{
	char text[RANGE_TEXT_SIZE];
	unsigned int hosts = 0;

	for (size_t i = 0; i < table->parts.count; i++) {
		const struct hitter *part = &table->parts.at[i];

		if (is_part_of(part, row) && hosts++ < MAX_PRINTED_HOSTS)
			table_append("%s %s (%" PRIu64 ")", hosts > 1 ? "," : "  from",
				     range_text(&part->host, text), part->packets);
	}
	if (hosts > MAX_PRINTED_HOSTS)
		table_append(" and %u more", hosts - MAX_PRINTED_HOSTS);
}

static void print_table(const struct table *table)
{
	char text[RANGE_TEXT_SIZE];

	table_begin("ADDRESS|DIR|>PACKETS|>ERROR|LISTS");
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct hitter *row = &table->rows.at[i];

		table_cell("%s", range_text(&row->address, text));
		table_cell("%s", row->outbound ? "out" : "in");
		table_cell("%" PRIu64, row->packets);
		table_cell("%" PRIu64, row->error);
		table_cell("%s", row->nr_lists ? row->lists[0] : "");
		for (unsigned int list = 1; list < row->nr_lists; list++)
			table_append(",%s", row->lists[list]);
		if (row->outbound)
			append_hosts(table, row);
	}
	table_end();
}

static uint64_t max_rows(const struct options *options, bool live)
{
	struct winsize window;

	if (given(options, OPT_COUNT))
		return options->count;
	if (live && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_row > 2)
		return window.ws_row - 2;
	return DEFAULT_ROWS;
}

static int show_top(struct client *client, const struct options *options, bool live)
{
	uint64_t rows = max_rows(options, live);
	struct table table = { 0 };
	int err = client_get_top(client, options->list, &table.parts);

	make_rows(&table);
	if (table.rows.count > rows)
		table.rows.count = rows;
	if (!err && live)
		fputs(CLEAR_SCREEN, stdout);
	if (!err && given(options, OPT_JSON))
		json_table(&table);
	else if (!err)
		print_table(&table);
	free(table.parts.at);
	free(table.rows.at);
	return explain_missing(err, options->list);
}

int cmd_top(struct client *client, const struct options *options)
{
	bool live = isatty(STDOUT_FILENO) && !given(options, OPT_JSON);
	uint64_t start = clock_ms(CLOCK_MONOTONIC);

	for (;;) {
		int err = show_top(client, options, live);
		uint64_t elapsed = clock_ms(CLOCK_MONOTONIC) - start;
		uint64_t left = options->duration_ms - elapsed;

		if (err || !live || fflush(stdout) || elapsed >= options->duration_ms)
			return err;
		sleep_ms(left < REFRESH_MS ? left : REFRESH_MS);
	}
}
