// SPDX-License-Identifier: GPL-2.0
/* Bad text for the sysfs files: good text with a few characters changed, checked against libc. */
#include <arpa/inet.h>
#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"

#define WRITES_PER_FILE scaled(2000)
#define MAX_TEXT 5000

struct text {
	size_t length;
	char at[MAX_TEXT + 1];
};

static bool is_number(const char *text, unsigned long low, unsigned long high)
{
	unsigned long number = strtoul(text, NULL, 10);

	return *text && !text[strspn(text, "0123456789")] && low <= number && number <= high;
}

/* libc refuses them. The module reads past them, as bloomnfctl does. */
static char *without_leading_zeros(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++)
		if (*from != '0' || !isxdigit((unsigned char)from[1]) ||
		    (to > text && isxdigit((unsigned char)to[-1])))
			*to++ = *from;
	*to = '\0';
	return text;
}

static bool is_prefix_from(char *text, bool hosts_only)
{
	const char *address = without_leading_zeros(strsep(&text, "/"));
	int family = strchr(address, ':') ? AF_INET6 : AF_INET;
	unsigned int bits = 8 * address_size(family);
	struct in6_addr parsed;

	return inet_pton(family, address, &parsed) == 1 &&
	       (!text || is_number(text, hosts_only ? bits : 0, bits));
}

static bool is_prefix(char *text)
{
	return is_prefix_from(text, false);
}

static bool is_address(char *text)
{
	return is_prefix_from(text, true);
}

/* kstrtou32() takes a plus sign, as it does all over sysfs. */
static bool is_target(char *text)
{
	return is_number(text + (*text == '+'), 1, BLOOMNF_MAX_FP_TARGET_PPM);
}

static bool is_one(char *text)
{
	return !strcmp(text, "1");
}

static const char *const prefixes[] = {
	"10.0.0.0",	 "10.0.0.0/8",	    "255.255.255.255/32",  "2001:db8::1",
	"2001:db8::/32", "::ffff:10.0.0.0", "1:2:3:4:5:6:7:8/128", "::",
};

static const char *const numbers[] = { "1", "0", "500000", "10000", "4294967297" };

/* The kernel takes a no-break space for a blank too. */
static bool is_blank(char c)
{
	return isspace((unsigned char)c) || c == '\xa0';
}

static bool is_good(struct text text, bool (*fits)(char *text))
{
	char *start = text.at;

	if (memchr(text.at, '\0', text.length))
		return false;
	while (text.length && is_blank(text.at[text.length - 1]))
		text.length--;
	text.at[text.length] = '\0';
	while (is_blank(*start))
		start++;
	return fits(start);
}

static void damage(struct text *text)
{
	static const char likely[] = "0123456789abcfx.:/-+,%# \t\n";
	size_t at = random_below(text->length + 1), removed = at < text->length && random_below(2);
	size_t added = random_below(200) ? random_below(2) : random_below(MAX_TEXT - text->length);

	if (text->length + added > MAX_TEXT)
		return;
	memmove(text->at + at + added, text->at + at + removed, text->length - at - removed);
	memset(text->at + at, random_below(8) ? PICK(likely) : (int)random_below(256), added);
	text->length += added - removed;
}

static void write_bad_text(const char *path, bool (*fits)(char *text))
{
	int fd = open(path, O_WRONLY);
	static struct text text;

	ASSERT(fd >= 0);
	for (unsigned int written = 0; written < WRITES_PER_FILE;) {
		bool numeric = fits == is_target || fits == is_one;

		text.length = snprintf(text.at, MAX_TEXT, "%s",
				       numeric ? PICK(numbers) : PICK(prefixes));
		for (unsigned int left = random_between(1, 3); left; left--)
			damage(&text);
		if (!text.length || is_good(text, fits))
			continue;

		errno = 0;
		if (write(fd, text.at, text.length) >= 0 || (errno != EINVAL && errno != ERANGE))
			FAIL("%s did not refuse '%.*s' (%m)", path, (int)text.length, text.at);
		written++;
	}
	close(fd);
}

CASE(bad_text_in_sysfs_is_refused)
{
	struct link *link = link_open();
	uint64_t before, rebuilds;

	ACCEPTED(link, add(link, "manual", NET(10), 0, FOREVER));
	before = digest(link);
	rebuilds = STAT(link, REBUILDS);

	write_bad_text(SYSFS "add", is_prefix);
	write_bad_text(SYSFS "del", is_prefix);
	write_bad_text(SYSFS "query", is_address);
	write_bad_text(SYSFS "fp_target_ppm", is_target);
	write_bad_text(SYSFS "rebuild", is_one);
	ASSERT(digest(link) == before);
	ASSERT_EQ(STAT(link, REBUILDS), rebuilds);
	note("%u writes to each of five files", WRITES_PER_FILE);
}
