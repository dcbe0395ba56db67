// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "feeds/catalogue.h"
#include "feeds/keys.h"
#include "feeds/secrets.h"

/* Shorter words meet by chance. A longer one is compared in pieces, as it may be cut or joined. */
#define SHORTEST_SECRET 4
#define PIECE 8
/* The last group of a UUID. */
#define SHORTEST_TOKEN 12

/* Publishers also take a key as a part of the path. */
static bool shows_key(const char *rest)
{
	static const char *const names[] = { "key", "token", "secret", "pass", "auth" };
	size_t len;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strcasestr(strchrnul(rest, '?'), names[i]))
			return true;
	for (; *rest; rest += len ?: 1) {
		len = strspn(rest, LETTERS DIGITS);
		if (len >= SHORTEST_TOKEN && strspn(rest, LETTERS) < len)
			return true;
	}
	return false;
}

static bool seems_to_have_secrets(const struct feed *feed)
{
	for (size_t i = 0; i < feed->nr_sources; i++) {
		const struct source *source = &feed->sources[i];
		uint64_t ignored;

		if (source->kind == SOURCE_URL &&
		    (*source->url.login ||
		     (shows_key(source->url.rest) && !catalogue_has_url(source->text, &ignored))))
			return true;
	}
	return feed->headers.count;
}

static bool has_own_url(const struct feed *feed)
{
	uint64_t ignored;

	for (size_t i = 0; i < feed->nr_sources; i++)
		if (feed->sources[i].kind == SOURCE_URL &&
		    !catalogue_has_url(feed->sources[i].text, &ignored))
			return true;
	return false;
}

static bool may_have_secrets(const struct feed *feed)
{
	for (size_t i = 0; i < feed->nr_sources; i++)
		if (strchr(feed->sources[i].text, '?'))
			return true;
	return seems_to_have_secrets(feed) || (feed->is_unreadable_to_others && has_own_url(feed));
}

const char *source_label(const struct feed *feed, const struct source *source,
			 char label[LABEL_SIZE])
{
	if (source->kind != SOURCE_URL || !may_have_secrets(feed))
		snprintf(label, LABEL_SIZE, "%s", source->text);
	else
		snprintf(label, LABEL_SIZE, "source %td%s%s", source - feed->sources + 1,
			 *source->url.server ? ", at " : "", source->url.server);
	return label;
}

static bool is_in_request(const struct feed *feed, const char *piece, size_t len)
{
	for (size_t i = 0; i < feed->headers.count; i++) {
		const char *value = strchr(feed->headers.at[i], ':');

		if (memmem(value, strlen(value), piece, len))
			return true;
	}
	for (size_t i = 0; i < feed->nr_sources; i++) {
		const struct url *url = &feed->sources[i].url;

		if (feed->sources[i].kind == SOURCE_URL &&
		    (memmem(url->login, strlen(url->login), piece, len) ||
		     memmem(url->rest, strlen(url->rest), piece, len)))
			return true;
	}
	return false;
}

static bool is_secret(const struct feed *feed, const char *word, size_t len)
{
	size_t piece = len < PIECE ? len : PIECE;

	for (size_t i = 0; len >= SHORTEST_SECRET && i + piece <= len; i++)
		if (is_in_request(feed, word + i, piece))
			return true;
	return false;
}

char *mask_secrets(const struct feed *feed, char *text)
{
	const char *first_quote = strchrnul(text, '"');
	size_t len;

	if (!may_have_secrets(feed))
		return text;
	for (char *word = text; *word; word += len ?: 1) {
		/* A message's own words, such as "download", are in many URLs too. */
		bool is_prose = word < first_quote;

		for (len = 0; isalnum((unsigned char)word[len]); len++)
			is_prose &= islower((unsigned char)word[len]) && len < 12;
		if (!is_prose && is_secret(feed, word, len))
			memset(word, '*', len);
	}
	return text;
}

void protect_feed_file(const struct feed *feed)
{
	struct path path = make_path(FEED_FILE, feed->name);

	if (feed->is_unreadable_to_others || !seems_to_have_secrets(feed))
		return;
	if (chmod(path.text, 0600))
		notice("%s: anyone can read the key; run 'chmod 600 %s'", feed->name, path.text);
	else
		notice("%s: anyone could read the key in %s, so it now has mode 600", feed->name,
		       path.text);
}
