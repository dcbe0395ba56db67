// SPDX-License-Identifier: GPL-2.0
#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/program.h"
#include "feeds/text.h"
#include "feeds/url.h"

/* Appends @mark and the part, if the URL has that. */
static void add_part(char **text, CURLU *parsed, const char *mark, CURLUPart which)
{
	char *old = *text, *part = NULL;

	curl_url_get(parsed, which, &part, 0);
	*text = xasprintf("%s%s%s", old ?: "", part ? mark : "", part ?: "");
	curl_free(part);
	free(old);
}

struct url url_split(const char *text)
{
	CURLU *parsed = curl_url();
	struct url url = { 0 };
	bool is_sound;

	or_exit(parsed ? 0 : -ENOMEM);
	is_sound = !curl_url_set(parsed, CURLUPART_URL, text, CURLU_PATH_AS_IS);
	add_part(&url.server, parsed, "", CURLUPART_HOST);
	add_part(&url.server, parsed, ":", CURLUPART_PORT);
	add_part(&url.login, parsed, "", CURLUPART_USER);
	add_part(&url.login, parsed, ":", CURLUPART_PASSWORD);
	add_part(&url.rest, parsed, "", CURLUPART_PATH);
	add_part(&url.rest, parsed, "?", CURLUPART_QUERY);
	add_part(&url.rest, parsed, "#", CURLUPART_FRAGMENT);
	curl_url_cleanup(parsed);

	/* A password may hold a / ? or # that was not escaped, and so look like a server. */
	if (!is_sound || (strchr(url.rest, '@') && (*url.login || strchr(url.server, ':')))) {
		*url.server = '\0';
		free(url.login);
		url.login = xasprintf("%s", strchr(text, '/'));
	}
	return url;
}

void url_free(struct url *url)
{
	free(url->server);
	free(url->login);
	free(url->rest);
}
