// SPDX-License-Identifier: GPL-2.0
/* A report as one page. So that it survives being mailed, it is ASCII in short lines, and its
 * charts are tables: mail programs drop scripts, and many drop SVG.
 */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "bloomnfctl/past/times.h"
#include "bloomnfctl/report/sections.h"
#include "cli/print.h"
#include "cli/utf8.h"

#define CHART_PX 160
#define COURSE_PX 22
#define MAX_COURSES 12
#define MAX_LINE 400

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\"\n"
	" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta name=\"color-scheme\" content=\"light dark\">\n"
	"<style>\n"
	"body{margin:0;padding:12px;font:15px/1.4 system-ui,sans-serif;"
	"background:#f3f4f6;color:#1b2027}\n"
	".page{max-width:1040px;margin:auto}\n"
	"h1{font-size:22px;margin:8px 0 0}h2{font-size:16px;margin:0 0 8px}\n"
	"h1,p,li,td{overflow-wrap:anywhere}p{margin:4px 0}\n"
	".card{background:#fff;border-radius:10px;padding:14px;margin:0 0 12px;"
	"break-inside:avoid;overflow-x:auto}\n"
	".soft,th{color:#59626e;font-size:13px;font-weight:400}\n"
	".tiles{display:flex;flex-wrap:wrap;gap:0 12px;margin-top:12px}\n"
	".tiles .card{flex:1 1 110px}.tiles b{display:block;font-size:24px}\n"
	".alert{border-left:4px solid #c2410c}ul{margin:0;padding-left:20px}\n"
	"table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
	"th{text-align:left}.rows>*>tr>*{padding:4px 8px 4px 0}\n"
	".rows>tbody>tr>td{border-top:1px solid #8883;font-size:14px}\n"
	".rows>tbody>tr>td:first-child{min-width:6em}\n"
	".n{text-align:right;white-space:nowrap}.w{width:26%}\n"
	".chart{table-layout:fixed;border-bottom:1px solid #8886}\n"
	".chart td{padding:0 1px 0 0;vertical-align:bottom}\n"
	"i{display:block;background:#2f6fde}.out{background:#e07b1a}\n"
	".gap{background:#8883}.share{height:8px;border-radius:2px}\n"
	".key{display:inline-block;width:10px;height:10px;margin-right:4px}.key~.key{margin-left:10px}\n"
	"@media(min-width:900px){.columns{columns:2;column-gap:12px}}\n"
	"@media(max-width:520px){.bar{display:none}.card{padding:10px}"
	".rows>tbody>tr>td,th{font-size:12px}.w .chart td{padding:0}}\n"
	"@media(prefers-color-scheme:dark){body{background:#12151a;color:#e4e7ec}\n"
	".card{background:#1d222a}.soft,th{color:#9da7b4}i{background:#5c97f5}}\n"
	"</style>\n";

/* As in the terminal, a byte that is no character, or one of a control character, becomes \xNN.
 * A comment lets a long line end without adding a blank.
 */
static void put_text(FILE *out, const char *text)
{
	int column = 0;

	for (size_t len; *text; text += len) {
		wchar_t code;

		len = utf8_decode(text, strnlen(text, 4), &code);
		if (!len || utf8_is_control(code)) {
			len = 1;
			column += fprintf(out, "\\x%02x", (unsigned char)*text);
		} else if (code > '~' || strchr("<>&\"'", code)) {
			column += fprintf(out, "&#%u;", (unsigned int)code);
		} else {
			column += fprintf(out, "%c", *text);
		}
		if (column > MAX_LINE) {
			fputs("<!--\n-->", out);
			column = 0;
		}
	}
}

static void put_time(FILE *out, int64_t time, const char *format)
{
	char text[TIME_TEXT_SIZE];

	put_text(out, time_text(time, format, text));
}

/* A copy of a history may be of any host. */
static void put_title(FILE *out, const struct report *report)
{
	char host[HOST_NAME_MAX + 1] = "";

	fputs("bloomnf report", out);
	if (!report->health || gethostname(host, sizeof(host) - 1))
		return;
	fputs(" for ", out);
	put_text(out, host);
}

static void put_tile(FILE *out, uint64_t amount, const char *label)
{
	char text[AMOUNT_TEXT_SIZE];

	fprintf(out, "<div class=\"card\"><b>%s</b><span class=\"soft\">%s</span></div>\n",
		grouped(amount, text), label);
}

static void put_summary(FILE *out, const struct report *report)
{
	char length[DURATION_TEXT_SIZE];

	fputs("<h1>", out);
	put_title(out, report);
	fputs("</h1>\n<p class=\"soft\">", out);
	put_time(out, report->span.began, DATE_AND_TIME " to ");
	put_time(out, report->span.ended, DATE_AND_TIME " %Z");
	if (report->unwatched_ms)
		fprintf(out, "; %s of it was not recorded",
			duration_format(report->unwatched_ms / 1000, length));
	fputs("</p>\n<div class=\"tiles\">\n", out);
	put_tile(out, report->all_inbound, "inbound drops");
	put_tile(out, report->all_outbound, "outbound drops");
	put_tile(out, report->all_bans, plural(report->all_bans, "ban made", "bans made"));
	if (report->health)
		put_tile(out, count_problems(report->health),
			 plural(count_problems(report->health), "problem now", "problems now"));
	fputs("</div>\n", out);
}

static void put_problems(FILE *out, const struct health *health)
{
	fputs("<div class=\"card alert\"><h2>Needs attention</h2><ul>\n", out);
	for (enum subject subject = 0; subject < NR_SUBJECTS; subject++) {
		for (size_t i = 0; i < health->problems[subject].count; i++) {
			fputs("<li>", out);
			put_text(out, health->problems[subject].at[i].message);
			fputs("<br>\n<code>", out);
			put_text(out, health->problems[subject].at[i].advice);
			fputs("</code></li>\n", out);
		}
	}
	fputs("</ul></div>\n", out);
}

static void put_bar(FILE *out, const char *attributes, unsigned int pixels)
{
	if (pixels)
		fprintf(out, "<i%s style=\"height:%upx\"></i>", attributes, pixels);
}

static void put_step(FILE *out, const struct report *report, size_t step, uint64_t peak)
{
	uint64_t inbound = report->inbound[step], outbound = report->outbound[step];
	char text[2][AMOUNT_TEXT_SIZE];

	fputs(report->watched_ms[step] ? "<td title=\"" : "<td class=\"gap\" title=\"", out);
	put_time(out, report->span.began + (int64_t)step * report->step_ms, step_format(report));
	if (report->watched_ms[step])
		fprintf(out, ": %s in, %s out\">", grouped(inbound, text[0]),
			grouped(outbound, text[1]));
	else
		fputs(": not recorded\">", out);
	put_bar(out, " class=\"out\"", scaled(outbound, peak, CHART_PX));
	put_bar(out, "", scaled(inbound, peak, CHART_PX));
	fputs("</td>\n", out);
}

static void put_drops(FILE *out, const struct report *report)
{
	uint64_t peak = peak_of(report, report->inbound, report->outbound);
	char amount[AMOUNT_TEXT_SIZE], length[DURATION_TEXT_SIZE];

	fprintf(out,
		"<div class=\"card\"><h2>Drops over time</h2>\n"
		"<p class=\"soft\">A bar is %s, and the tallest is %s %s.</p>\n<p class=\"soft\">"
		"<i class=\"key\"></i>inbound <i class=\"key out\"></i>outbound%s</p>\n"
		"<table class=\"chart\" role=\"img\" aria-label=\"Drops over time\">"
		"<tr style=\"height:%dpx\">\n",
		duration_format(report->step_ms / 1000, length), grouped(peak, amount),
		plural(peak, "packet", "packets"),
		report->unwatched_ms ? " <i class=\"key gap\"></i>not recorded" : "", CHART_PX + 2);
	for (size_t i = 0; i < report->nr_steps; i++)
		put_step(out, report, i, peak);
	fputs("</tr></table>\n<table class=\"soft\"><tr><td>", out);
	put_time(out, report->span.began, step_format(report));
	fputs("</td><td style=\"text-align:center\">", out);
	put_time(out, report->span.began + (int64_t)report->nr_steps * report->step_ms / 2,
		 step_format(report));
	fputs("</td><td class=\"n\">", out);
	put_time(out, report->span.ended, step_format(report));
	fputs("</td></tr></table></div>\n", out);
}

static void put_course(FILE *out, const struct report *report, const uint64_t *steps)
{
	uint64_t peak = peak_of(report, steps, NULL);

	fprintf(out, "<table class=\"chart\" aria-hidden=\"true\"><tr style=\"height:%dpx\">\n",
		COURSE_PX);
	for (size_t i = 0; i < report->nr_steps; i++) {
		fputs("<td>", out);
		put_bar(out, "", scaled(steps[i], peak, COURSE_PX));
		fputs("</td>\n", out);
	}
	fputs("</tr></table>", out);
}

/* Returns a bit for each column of numbers. */
static unsigned int put_headings(FILE *out, const struct section *section)
{
	char *rest = strdupa(section->headings), *heading;
	unsigned int numbers = 0;

	fputs("<thead><tr>", out);
	for (unsigned int bit = 1; (heading = strsep(&rest, "|")); bit <<= 1) {
		numbers |= *heading == '>' ? bit : 0;
		fprintf(out, "<th%s>%s</th>", numbers & bit ? " class=\"n\"" : "",
			heading + (*heading == '>'));
	}
	fputs(section->rows->steps ? "<th>Over time</th>" : "<th class=\"bar\"></th>", out);
	fputs("</tr></thead>\n", out);
	return numbers;
}

static void put_rows(FILE *out, const struct report *report, const struct section *section)
{
	const struct row *end = section->rows + section->nr_rows;
	unsigned int numbers = put_headings(out, section);
	uint64_t most = 0;

	for (const struct row *row = section->rows; row < end; row++)
		most = row->weight > most ? row->weight : most;
	for (const struct row *row = section->rows; row < end; row++) {
		fputs("<tr>", out);
		for (size_t i = 0; i < row->nr_cells; i++) {
			fputs(numbers & 1U << i ? "<td class=\"n\">" : "<td>", out);
			put_text(out, row->cells[i]);
			fputs("</td>\n", out);
		}
		fputs(row->steps ? "<td class=\"w\">" : "<td class=\"bar\" width=\"15%\">", out);
		if (!row->steps)
			fprintf(out, "<i class=\"share\" style=\"width:%u%%\"></i>",
				scaled(row->weight, most, 100));
		else if (row->weight && row - section->rows < MAX_COURSES)
			put_course(out, report, row->steps);
		fputs("</td></tr>\n", out);
	}
}

static void put_section(const struct report *report, const struct section *section, void *out)
{
	fprintf(out, "<div class=\"card\"><h2>%s</h2>\n", section->title);
	if (section->nr_rows) {
		fputs("<table class=\"rows\">", out);
		put_rows(out, report, section);
		fputs("</table>\n", out);
	}
	if (!section->nr_rows || section->note)
		fprintf(out, "<p class=\"soft\">%s</p>\n",
			section->nr_rows ? section->note : section->if_empty);
	fputs("</div>\n", out);
}

void report_write_html(const struct report *report, FILE *out)
{
	fprintf(out, "%s<title>", head);
	put_title(out, report);
	fputs("</title>\n</head>\n<body><div class=\"page\">\n", out);
	put_summary(out, report);
	if (report->health && count_problems(report->health))
		put_problems(out, report->health);
	put_drops(out, report);
	fputs("<div class=\"columns\">\n", out);
	walk_sections(report, put_section, out);
	fputs("</div>\n</div></body>\n</html>\n", out);
}
