// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "common/program.h"
#include "import/lex/keyword.h"

/* In lower case, but for one-letter options, whose case is their meaning. */
static const char *const vocabulary[] = {
	[KEY_COMMAND] =
		"sudo iptables ip6tables ipset nft ufw ipfw pfctl firewall-cmd netsh route ip ipv6 "
		"access-list rule add fail2ban-client cscli new-netfirewallrule /ip /ipv6 -I -N -P",
	[KEY_FRAME] =
		"exitnode published laststatus downloaded order satisfy commit create flush geo "
		"map table acl ranges end exit status options rewriteengine http_access target num pkts to",
	[KEY_ALLOW] = "allow accept permit pass whitelist allowlist ignoreip set_real_ip_from",
	[KEY_BLOCK] = "deny drop reject block blackhole",
	[KEY_DELETE] = "del delete remove unban unbanip -D --delete --remove-source --remove-entry "
		       "--remove-rich-rule",
	[KEY_REQUIRE] = "require",
	[KEY_ACTION] = "-j --jump action -action policy",
	[KEY_NAME] = "-A --append list name chain prefix-list --log-prefix --match-set",
	[KEY_VERSION] = "version ver rv",
	[KEY_REMARK] = "remark description rem",
	[KEY_SOURCE] = "-s --source --src --src-range saddr src-address",
	[KEY_DESTINATION] = "-d --destination --dst --dst-range daddr dst-address --to-destination "
			    "--to-source --to to-addresses",
	[KEY_NEGATION] = "!",
	[KEY_EXCEPT] = "except",
	[KEY_NOMATCH] = "nomatch",
	[KEY_DISABLED] = "disabled allowed",
	[KEY_DEFAULT] = "default",
};

/* The vocabulary, sorted on first use. */
static struct term {
	struct span word;
	enum keyword keyword;
} * terms;
static size_t nr_terms;

/* Only the case of a one-letter option counts. */
static int compare_terms(const void *left, const void *right)
{
	struct span a = ((const struct term *)left)->word, b = ((const struct term *)right)->word;

	if (span_len(a) != span_len(b))
		return span_len(a) < span_len(b) ? -1 : 1;
	return strncasecmp(a.p, b.p, span_len(a))      ?:
		       span_len(a) == 2 && *a.p == '-' ? a.p[1] - b.p[1] :
							 0;
}

static void sort_terms(void)
{
	for (enum keyword keyword = KEY_NONE + 1; keyword < ARRAY_SIZE(vocabulary); keyword++) {
		for (struct span rest = span_of(vocabulary[keyword]); span_len(rest);) {
			terms = xreallocarray(terms, nr_terms + 1, sizeof(*terms));
			terms[nr_terms++] = (struct term){ span_cut_word(&rest), keyword };
		}
	}
	qsort(terms, nr_terms, sizeof(*terms), compare_terms);
}

enum keyword keyword_of(struct span word)
{
	const struct term *term;

	if (!terms)
		sort_terms();
	term = bsearch(&(struct term){ .word = word }, terms, nr_terms, sizeof(*terms),
		       compare_terms);
	return term ? term->keyword : KEY_NONE;
}
