// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "feeds/catalogue.h"

#define PLACEHOLDER "{}"
#define COUNTRY_RULE "a country is two letters of ISO 3166, such as de or gb"

static char *normalise_country(const char *code)
{
	const unsigned char *letters = (const unsigned char *)code;

	if (strlen(code) != 2 || !isalpha(letters[0]) || !isalpha(letters[1]))
		return NULL;
	return xasprintf("%c%c", tolower(letters[0]), tolower(letters[1]));
}

static char *normalise_asn(const char *code)
{
	uint64_t number;

	if (!strncasecmp(code, "as", 2))
		code += 2;
	if (!decimal_parse(code, UINT32_MAX, &number) || !number)
		return NULL;
	return xasprintf("%" PRIu64, number);
}

const struct template templates[] = {
	{ "country", "CC", "de", normalise_country, COUNTRY_RULE, false },
	{ "only-country", "CC", "de", normalise_country, COUNTRY_RULE, true },
	{ "asn", "NUMBER", "3333", normalise_asn, "an AS is a number, such as 64500", false },
};

static struct choice *choose(struct choices *choices, const char *name)
{
	size_t i = 0;

	while (i < choices->names.count && strcmp(choices->names.at[i], name) != 0)
		i++;
	if (i == choices->names.count) {
		strings_add(&choices->names, "%s", name);
		choices->at = xreallocarray(choices->at, i + 1, sizeof(*choices->at));
		choices->at[i] = (struct choice){ 0 };
	}
	return &choices->at[i];
}

static int add_code(struct choices *choices, const struct template *template, const char *text)
{
	char *code = template->normalise(text);
	struct choice *choice;

	if (!code)
		return fail("%s:%s: %s", template->name, text, template->rule);
	choice = choose(choices, template->is_one_feed ? template->name :
							 PATH("%s-%s", template->name, code));
	choice->template = template;
	if (!strings_hold(&choice->codes, code))
		strings_add(&choice->codes, "%s", code);
	free(code);
	return 0;
}

int choices_add(struct choices *choices, const char *word)
{
	char *copy = xasprintf("%s", word), *codes = copy;
	const char *name = strsep(&codes, ":");
	const struct template *template = NULL;
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(templates); i++)
		if (!strcmp(templates[i].name, name))
			template = &templates[i];
	if (!codes || !template)
		choose(choices, word);
	while (!err && template && codes)
		err = add_code(choices, template, strsep(&codes, ","));
	free(copy);
	return err;
}

void choices_free(struct choices *choices)
{
	for (size_t i = 0; i < choices->names.count; i++)
		strings_free(&choices->at[i].codes);
	strings_free(&choices->names);
	free(choices->at);
}

struct path catalogue_path(const char *name)
{
	return make_path("%s/%s.feed", catalogue_dir, name);
}

static bool has_url(const struct feed *feed, const char *url)
{
	for (size_t i = 0; i < feed->nr_sources; i++)
		if (!strcmp(feed->sources[i].text, url))
			return true;
	return false;
}

bool catalogue_has_url(const char *url, uint64_t *min_interval)
{
	struct strings names = { 0 };
	bool found = false;

	*min_interval = 0;
	find_names(catalogue_dir, ".feed", &names);
	for (size_t i = 0; !found && i < names.count; i++) {
		struct error ignored;
		struct feed feed;

		found = !feed_read(&feed, names.at[i], catalogue_path(names.at[i]).text,
				   &ignored) &&
			has_url(&feed, url);
		if (found)
			*min_interval = feed.min_interval;
		feed_free(&feed);
	}
	strings_free(&names);
	return found;
}

/* A line with a placeholder stands once for each code. */
static char *fill_in(char *template, const struct strings *codes)
{
	struct strings lines = { 0 };
	char *line, *text;

	while ((line = strsep(&template, "\n")) && (template || *line)) {
		char *place = strstr(line, PLACEHOLDER);

		for (size_t i = 0; place && i < codes->count; i++)
			strings_add(&lines, "%.*s%s%s", (int)(place - line), line, codes->at[i],
				    place + strlen(PLACEHOLDER));
		if (!place)
			strings_add(&lines, "%s", line);
	}
	text = strings_join(&lines, "\n", "\n");
	strings_free(&lines);
	return text;
}

char *catalogue_text(const char *name, const struct choice *choice)
{
	char *template, *text;

	if (!choice->template)
		return read_text(catalogue_path(name).text);
	template = read_text(PATH("%s/%s.feed", template_dir, choice->template->name));
	if (!template)
		return NULL;
	text = fill_in(template, &choice->codes);
	free(template);
	return text;
}
