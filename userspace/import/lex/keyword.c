// SPDX-License-Identifier: GPL-2.0
#include "import/lex/keyword.h"
#include "lib/util.h"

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

/* Every word of a log is looked up, so the vocabulary is hashed on first use. */
static struct slot {
	struct span word;
	enum keyword keyword;
} slots[512];

static bool is_short_option(struct span word)
{
	return span_len(word) == 2 && *word.p == '-';
}

static struct slot *find_slot(struct span word)
{
	unsigned int hash = 0;

	for (const char *p = word.p; p < word.end; p++)
		hash = hash * 31 + (unsigned char)(*p | 0x20);
	for (;; hash++) {
		struct slot *slot = &slots[hash % ARRAY_SIZE(slots)];

		if (!slot->keyword || (span_equal(slot->word, word) &&
				       (!is_short_option(word) || slot->word.p[1] == word.p[1])))
			return slot;
	}
}

static void fill_slots(void)
{
	for (enum keyword keyword = KEY_NONE + 1; keyword < ARRAY_SIZE(vocabulary); keyword++) {
		struct span rest = span_of(vocabulary[keyword]);

		while (span_len(rest)) {
			struct span word = span_cut_word(&rest);

			*find_slot(word) = (struct slot){ word, keyword };
		}
	}
}

enum keyword keyword_of(struct span word)
{
	static bool filled;

	if (!filled)
		fill_slots();
	filled = true;
	return find_slot(word)->keyword;
}
