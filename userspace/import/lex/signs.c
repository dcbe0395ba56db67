// SPDX-License-Identifier: GPL-2.0
#include "import/lex/heading.h"
#include "import/lex/signs.h"
#include "import/lex/words.h"

#define SIGN_MAX 48

static bool is_not_alnum(char c)
{
	return !is_letter(c) && !is_digit(c);
}

static bool has_allowing_part(struct span word)
{
	while (span_len(word)) {
		struct span part = { word.p, skip_while(word, is_letter) };

		if (span_in(part, "not no never dis un non"))
			return false;
		if (verdict_of(part) > VERDICT_OTHER || heading_verdict(part) == VERDICT_ALLOW)
			return true;
		word.p = part.end + (part.end < word.end);
	}
	return false;
}

bool is_sign(struct span word)
{
	word.p = skip_while(word, is_not_alnum);
	if (span_len(word) < 2 || span_len(word) > SIGN_MAX || is_host_name(word) ||
	    span_has(word, '/'))
		return false;
	return has_allowing_part(word) || heading_verdict(word) ||
	       span_contains_any(word, "whitelist allowlist") ||
	       span_in(word, "via listen listenaddress bind bind-address mynetworks forwarders "
			     "endpoint set_real_ip_from proxy_pass relayhost unbanip delignoreip "
			     "addignoreip nomatch");
}

static bool is_capitalised(struct span word)
{
	return span_at(word, 0) >= 'A' && *word.p <= 'Z' && !span_is_upper_case(word);
}

/* "Never allow" says the opposite, and "Acme Permit Office" is a name. */
static bool is_sign_after(struct span previous, struct span word)
{
	return is_sign(word) && !span_in(previous, "not never no don't") &&
	       !(is_capitalised(previous) && is_capitalised(word));
}

/* "DST=192.0.2.1" or "nameserver 192.0.2.1", but "C2 server 192.0.2.1" describes it. */
static bool names_other_party(struct span word, bool is_key)
{
	return span_len(word) && heading_of(word) == HEADS_OTHER_PARTY && !is_address_type(word) &&
	       (is_key || !span_in(word, "server target dns"));
}

/* Behind an entry, most words are a note. These begin none. */
static bool undoes_entry(const struct word *word)
{
	return !word->quoted &&
	       span_in(word->text,
		       "allow allowed whitelist whitelisted allowlisted trusted removed unbanned unblocked delisted");
}

static bool is_verdict_field(struct span key, struct span value)
{
	return (verdict_of(value) || span_in(value, "true false yes no 0 1")) &&
	       field_verdict(heading_of(key), heading_verdict(key), value) > VERDICT_DENY;
}

static const char *last_entry(struct span line)
{
	const char *last = line.end;
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word))
		if (is_value(&word))
			last = word.text.p;
	return last;
}

bool has_sign(struct span line)
{
	bool assigns = false, leads = false, after_entry = false;
	struct span previous = { line.p, line.p };
	const char *last = last_entry(line);
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word)) {
		struct span text = word.text;

		if (word.kind == WORD_MARK) {
			assigns = *text.p == '=' || *text.p == ':';
			continue;
		}
		if (is_value(&word) ?
			    !after_entry && names_other_party(previous, assigns || leads) :
			    (text.p < last && is_sign_after(previous, text)) ||
				    (after_entry && undoes_entry(&word)) ||
				    (assigns && is_verdict_field(previous, text)))
			return true;
		after_entry = is_value(&word);
		leads = !span_len(previous);
		previous = text;
		assigns = false;
	}
	return last == line.end && leads && names_other_party(previous, false);
}

enum verdict lone_verdict(struct span line)
{
	struct span only = { line.p, line.p };
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next_text(&words, &word)) {
		if (is_value(&word) || !span_has_alnum(word.text))
			continue;
		if (span_len(only) || word.quoted)
			return VERDICT_NONE;
		only = word.text;
	}
	return verdict_of(only);
}
