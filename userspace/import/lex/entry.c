// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/lex/entry.h"

/* A longer word is never taken apart, which would take quadratic time. */
#define WORD_MAX 512

bool ends_word(char c)
{
	static const bool ends[256] = {
		[' '] = true,  ['\t'] = true, [','] = true, [';'] = true,  ['|'] = true,
		['='] = true,  ['('] = true,  [')'] = true, ['{'] = true,  ['}'] = true,
		['<'] = true,  ['>'] = true,  ['['] = true, [']'] = true,  ['"'] = true,
		['\''] = true, ['`'] = true,  ['#'] = true, ['\\'] = true,
	};

	return ends[(unsigned char)c];
}

static struct span first_word(struct span text)
{
	const char *p = text.p;

	while (p < text.end && !ends_word(*p))
		p++;
	return (struct span){ text.p, p };
}

static size_t count_of(struct span text, char c)
{
	size_t count = 0;

	for (; text.p < text.end; text.p++)
		count += *text.p == c;
	return count;
}

static struct span leading(struct span text, bool (*test)(char c))
{
	return (struct span){ text.p, skip_while(text, test) };
}

static bool begins_dotted(struct span text)
{
	size_t digits = span_len(leading(text, is_digit));

	return digits && span_at(text, digits) == '.';
}

bool is_host_name(struct span text)
{
	const char *p;

	text.end -= span_last(text) == '.';
	for (p = text.end; p > text.p && is_letter(p[-1]);)
		p--;
	return text.end - p >= 2 && p > text.p && p[-1] == '.';
}

static bool resembles_ipv4(struct span text)
{
	long long first = span_number(leading(text, is_digit));
	size_t dots = count_of(text, '.');

	if (!begins_dotted(text) || is_host_name(text))
		return false;
	/* With three parts it may well be a date, a time or a version. */
	if (dots == 2 || (dots == 3 && span_last(text) == '.'))
		return first > 31 && first < 256;
	return dots >= 3;
}

static bool has_double_colon(struct span text)
{
	return memmem(text.p, span_len(text), "::", 2);
}

/* A long MAC address is eight pairs, which would be valid IPv6. */
static bool is_hex_pairs(struct span text)
{
	for (size_t i = 0; i < span_len(text); i++)
		if ((text.p[i] == ':') != (i % 3 == 2))
			return false;
	return true;
}

static bool resembles_ipv6(struct span text)
{
	size_t digits = span_len(leading(text, is_hex));
	size_t colons = count_of(text, ':');

	if (colons < 2 || colons == span_len(text) || span_at(text, digits) != ':' ||
	    is_hex_pairs(text))
		return false;
	if (!digits)
		return span_at(text, 1) == ':' &&
		       (is_hex(text.p[2]) || text.p[2] == '/' || text.p[2] == '-');
	return digits == 4 || colons >= 7 || has_double_colon(text);
}

static bool resembles_address(struct span text)
{
	return begins_dotted(text) ? resembles_ipv4(text) : resembles_ipv6(text);
}

/* Parts "192.0.2.1:80" and "192.0.2.1:deny" at the colon. Returns where the entry ends. */
static const char *cut_port(struct span *word)
{
	const char *colon = span_find(*word, ':'), *end = word->end;
	struct span port;

	if (colon == end || !begins_dotted(*word) || has_double_colon(*word))
		return end;
	port = (struct span){ colon + 1, end };
	if (!is_digit(span_at(port, 0))) {
		word->end = colon;
		return colon;
	}
	port.end = span_find(port, ':');
	if (span_number(port) >= 0 && span_number(port) <= UINT16_MAX)
		word->end = colon;
	return end;
}

static void parse(struct span text, struct word *word)
{
	word->error = range_parse(text.p, span_len(text), &word->range);
	word->kind = word->error ? WORD_MALFORMED : WORD_ENTRY;
	if (!word->error)
		word->host_bits = range_lost_host_bits(text.p, span_len(text), &word->range);
}

static void parse_joined(struct span left, char joint, struct span right, struct word *word)
{
	size_t len = span_len(left) + 1 + span_len(right);
	char text[RANGE_TEXT_SIZE];

	if (len > sizeof(text)) {
		word->kind = WORD_MALFORMED;
		word->error = "too long for an address";
		return;
	}
	memcpy(text, left.p, span_len(left));
	text[span_len(left)] = joint;
	memcpy(text + span_len(left) + 1, right.p, span_len(right));
	parse((struct span){ text, text + len }, word);
}

static bool form_range(struct span left, struct span right)
{
	if (resembles_address(left) && resembles_address(right))
		return true;
	/* One end has lost an octet; the other must not pass for a single address. */
	return (resembles_ipv4(left) || resembles_ipv4(right)) && begins_dotted(left) &&
	       begins_dotted(right) && !is_host_name(left) && !is_host_name(right) &&
	       span_equal(leading(left, is_digit), leading(right, is_digit));
}

/* Reads "A - B", "A ~ B", "A / 24" and "[A]/48", where @left is the first word. */
static bool scan_joint(struct span left, struct span rest, struct word *word)
{
	char joint = span_last(left);
	struct span right;

	if (joint == '-' || joint == '/') {
		left.end--;
	} else {
		rest.p += span_at(rest, 0) == ']';
		rest.p = skip_while(rest, is_blank);
		joint = span_at(rest, 0) == '~' ? '-' : span_at(rest, 0);
		if (joint != '-' && joint != '/')
			return false;
		rest.p++;
	}
	rest.p = skip_while(rest, is_blank);
	rest.p += joint == '-' && span_at(rest, 0) == '[';
	right = first_word(rest);
	right.end -= begins_dotted(right) && span_last(right) == ':';
	if (joint == '-' ? !form_range(left, right) :
			   !resembles_address(left) || !is_digit(span_at(right, 0)))
		return false;
	parse_joined(left, joint, right, word);
	if (word->host_bits && is_blank(right.p[-1])) {
		word->kind = WORD_MALFORMED;
		word->error = "the number may be a count, as it leaves host bits set";
	}
	word->text.end = right.end;
	return true;
}

static void apply_wildcard(uint32_t wildcard, struct word *word)
{
	word->wildcard = wildcard;
	if (wildcard & (wildcard + 1)) {
		word->kind = WORD_MALFORMED;
		word->error = "the wildcard mask has holes";
	} else if (word->kind == WORD_ENTRY) {
		word->range = range_from_prefix(IPV4, word->range.first,
						32 - __builtin_popcount(wildcard));
	}
}

/* Reads a mask that follows the address @left, which @word holds, after a blank. */
static void scan_mask(struct span left, struct span rest, struct word *word)
{
	struct span right = first_word(span_from(rest, skip_while(rest, is_blank)));
	struct range mask;
	uint32_t bits;

	if (span_is(right, "mask") || span_is(right, "netmask"))
		right = first_word(span_trim(span_from(rest, right.end)));
	if (!begins_dotted(right) || span_has(left, '/') || span_has(left, '-') ||
	    span_has(right, '/') || span_has(right, '-'))
		return;
	if (range_parse(right.p, span_len(right), &mask)) {
		if (!span_starts(right, "255.255."))
			return;
		mask.first.lo = UINT32_MAX;
	}
	bits = (uint32_t)mask.first.lo;

	/* A mask below /8, such as 224.0.0.0, is an address too: it has to fit. */
	if (bits >> 24 == 0)
		apply_wildcard(bits, word);
	else if (bits >> 24 == 255 || (!(~bits & (~bits + 1)) && !(word->range.first.lo & ~bits)))
		parse_joined(left, '/', right, word);
	else
		return;
	word->text.end = right.end;
}

/* In "sshd:192.0.2.1" and "sshd:" the word ends at the colon. */
static void cut_label(struct span *text)
{
	const char *colon = span_find(*text, ':');
	struct span value;

	if (colon == text->end || !is_letter(*text->p))
		return;
	value = span_from(*text, colon + 1);
	if (!span_len(value) || begins_dotted(value) ||
	    (span_len(leading(value, is_hex)) == 4 && resembles_ipv6(value)))
		text->end = colon;
}

/* Markdown's "**192.0.2.1**" */
static void scan_emphasised(struct span text, struct word *word)
{
	struct word inner = { .text = text };

	while (span_len(text) > 2 && *text.p == *word->text.p && span_last(text) == *text.p)
		text = (struct span){ text.p + 1, text.end - 1 };
	if (!resembles_address(text))
		return;
	parse(text, &inner);
	*word = inner;
}

void entry_scan(struct span text, struct word *word)
{
	struct span left = first_word(text), rest = span_from(text, left.end);

	*word = (struct word){ .kind = WORD_PLAIN, .text = left };
	if (!span_len(left))
		return;
	if (span_len(left) > WORD_MAX) {
		if (resembles_address(left))
			parse(left, word);
		return;
	}
	if (*left.p == '*' || *left.p == '_') {
		scan_emphasised(left, word);
		return;
	}
	if (!is_hex(*left.p) && *left.p != ':') {
		cut_label(&word->text);
		return;
	}
	if (scan_joint(left, rest, word))
		return;

	word->text.end = cut_port(&left);
	if (!resembles_address(left)) {
		word->text.end = rest.p;
		cut_label(&word->text);
		return;
	}
	/* BIRD's "192.0.2.0/24+" adds the longer prefixes, which hold no other address. */
	left.end -= span_last(left) == '+' && span_has(left, '/');
	parse(left, word);
	if (left.end == rest.p && is_blank(span_at(rest, 0)) && begins_dotted(left))
		scan_mask(left, rest, word);
}

static bool is_wrapping(char c)
{
	return is_blank(c) || c == '"' || c == '\'' || c == '`' || c == '=';
}

bool entry_whole(struct span text, struct word *word)
{
	struct span rest;
	bool bracketed;

	text.p = skip_while(text, is_wrapping);
	while (span_len(text) && is_wrapping(text.end[-1]))
		text.end--;
	/* CrowdSec's tables put the scope first. */
	if (span_starts(text, "Ip:") || span_starts(text, "Range:"))
		text.p = span_find(text, ':') + 1;
	bracketed = span_at(text, 0) == '[';
	entry_scan(span_from(text, text.p + bracketed), word);

	rest = span_from(text, word->text.end);
	if (bracketed && span_starts(rest, "]:") && span_number(span_from(rest, rest.p + 2)) >= 0)
		return is_value(word);
	if (span_len(rest) && !(bracketed && span_is(rest, "]")))
		word->kind = WORD_PLAIN;
	return is_value(word);
}

void entry_from_ends(struct span first, struct span last, struct word *word)
{
	*word = (struct word){ .text = first };
	parse_joined(first, '-', last, word);
}

bool resembles_mask(struct span text)
{
	if (span_starts(text, "255.") || span_starts(text, "ffff:"))
		return !span_has(text, '/') && !span_has(text, '-');
	return span_number(span_from(text, text.p + (span_at(text, 0) == '/'))) >= 0;
}

int mask_length(struct span mask)
{
	struct range bits, network;
	long long len;

	mask.p += span_at(mask, 0) == '/';
	len = span_number(mask);
	if (len >= 0)
		return len <= 128 ? (int)len : -1;
	if (range_parse(mask.p, span_len(mask), &bits) || u128_cmp(bits.first, bits.last))
		return -1;
	/* A netmask is the start of the last network of its length. */
	network = range_from_prefix(bits.family, bits.first, 0);
	network.first = bits.first;
	return range_prefix_len(&network);
}

bool entry_apply_mask(struct word *word, struct span mask)
{
	int len = mask_length(mask);
	struct range network;

	if (word->kind != WORD_ENTRY || u128_cmp(word->range.first, word->range.last) || len <= 0 ||
	    len > (int)family_bits(word->range.family))
		return false;
	network = range_from_prefix(word->range.family, word->range.first, len);
	if (u128_cmp(network.first, word->range.first))
		return false;
	word->range = network;
	return true;
}

void lengths_count(struct lengths *lengths, struct word address, struct span number)
{
	if (address.kind != WORD_ENTRY || span_has(address.text, '/'))
		return;
	if (span_number(number) < 0 || !entry_apply_mask(&address, number) ||
	    range_is_vast(&address.range))
		lengths->misfits++;
	else
		lengths->networks += u128_cmp(address.range.first, address.range.last) != 0;
}

bool lengths_fit(const struct lengths *lengths)
{
	return lengths->networks && !lengths->misfits;
}

bool lengths_in_doubt(const struct lengths *lengths)
{
	return lengths->misfits && lengths->networks >= lengths->misfits;
}

void entry_from_octets(struct word *word)
{
	struct span length = word->text, rest = span_cut(&length, '/');
	unsigned int count = 0;
	uint64_t address = 0;
	long long len;

	if (word->kind == WORD_ENTRY)
		return;
	for (; span_len(rest); count++) {
		struct span digits = span_cut(&rest, '.');
		long long octet = span_number(digits);

		if (count == 3 || octet < 0 || octet > 255 || span_len(digits) > 3)
			return;
		address |= (uint64_t)octet << (24 - 8 * count);
	}
	len = span_has(word->text, '/') ? span_number(length) : 8LL * count;
	if (count && len >= 0 && len <= 32) {
		word->kind = WORD_ENTRY;
		word->range = range_from_prefix(IPV4, (struct u128){ 0, address }, len);
	}
}
