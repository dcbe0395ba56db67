// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/lex/words.h"

/* Markdown's, around what was copied from a page. */
static bool is_fence(struct span line)
{
	return span_starts(line, "```") &&
	       skip_while(span_from(line, line.p + 3), is_letter) == line.end;
}

const char *block_comment_closer(struct span text)
{
	if (span_starts(text, "/*"))
		return "*/";
	return span_starts(text, "<!--") ? "-->" : NULL;
}

bool pass_block_comment(struct span *rest, const char *closer)
{
	const char *close = memmem(rest->p, span_len(*rest), closer, strlen(closer));

	rest->p = close ? close + strlen(closer) : rest->end;
	return close;
}

static bool is_xml_comment(struct span line)
{
	return span_starts(line, "<!--") && pass_block_comment(&line, "-->") && !span_len(line);
}

bool is_comment(struct span line)
{
	char first = span_at(line, 0), second = span_at(line, 1);

	return !span_len(line) || first == '#' || first == ';' || (first == '/' && second == '/') ||
	       ((first == '!' || first == '%') && is_blank(second)) || is_fence(line) ||
	       (first == '<' && is_xml_comment(line));
}

void words_start(struct words *words, struct span line)
{
	line = span_trim(line);
	*words = (struct words){ .line = line, .rest = line };
	if (is_comment(line))
		words->rest.p = line.end;
}

static bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

/* Returns the partner of the quote that @text begins with, or NULL. */
static const char *closing_quote(struct span text)
{
	for (const char *p = text.p + 1; p < text.end; p++)
		if (*p == *text.p && p[-1] != '\\')
			return p;
	return NULL;
}

static bool follows_blank(const struct words *words)
{
	return words->rest.p == words->line.p || is_blank(words->rest.p[-1]);
}

/* Whether anything but entries stands before the next semicolon or comment. */
static bool prose_follows(struct span rest)
{
	struct word word;

	while (span_len(rest) && *rest.p != ';' && *rest.p != '#' && !span_starts(rest, "//")) {
		entry_scan(rest, &word);
		if (!is_value(&word) && span_has_alnum(word.text) && *word.text.p != ':')
			return true;
		rest.p = word.text.end + !span_len(word.text);
	}
	return false;
}

static bool at_comment(const struct words *words)
{
	struct span rest = words->rest;

	if (words->quote_end)
		return false;
	if (*rest.p == '#')
		return true;
	if (*rest.p == '/')
		return span_at(rest, 1) == '/' && follows_blank(words);
	/* A DNS blocklist's answer for the entry */
	if (*rest.p == ':')
		return words->after_entry && follows_blank(words) && span_starts(rest, ":127.");
	return *rest.p == ';' && words->after_entry && follows_blank(words) &&
	       prose_follows(span_from(rest, rest.p + 1));
}

static void pass_quote(struct words *words)
{
	const char *p = words->rest.p;

	/* An apostrophe in a word opens nothing, and neither does an escaped quote. */
	if (p == words->quote_end)
		words->quote_end = NULL;
	else if (!words->quote_end && p != words->word_end && (p == words->line.p || p[-1] != '\\'))
		words->quote_end = closing_quote(words->rest);
}

static bool at_mark(const struct words *words)
{
	struct span rest = words->rest;
	char c = *rest.p;

	if (c == ':')
		return rest.p == words->word_end || span_len(rest) == 1 || ends_word(rest.p[1]) ||
		       (rest.p > words->line.p && is_digit(rest.p[1]) && span_at(rest, 2) != ':');
	return c == ',' || c == ';' || c == '=' || c == '{' || c == '}';
}

/* Moves to the next word or mark; returns false if there is none. */
static bool advance(struct words *words)
{
	struct span *rest = &words->rest;

	while (span_len(*rest) && !at_comment(words)) {
		const char *closer = block_comment_closer(*rest);

		if (closer && !words->quote_end && (*rest->p == '<' || follows_blank(words))) {
			pass_block_comment(rest, closer);
			continue;
		}
		if (at_mark(words) || !ends_word(*rest->p))
			return true;
		if (is_quote(*rest->p))
			pass_quote(words);
		rest->p++;
	}
	rest->p = rest->end;
	return false;
}

/* The last is Snort's. */
static bool names_comment(struct span word, struct span rest)
{
	return span_is(word, "comment") || span_is(word, "--comment") ||
	       (span_is(word, "msg") && span_starts(rest, ":\""));
}

/* Passes over the value of the "comment" field whose name has just been read. */
static void skip_comment_field(struct words *words)
{
	struct span *rest = &words->rest;
	const char *close;

	rest->p = skip_while(*rest, is_blank);
	if (span_at(*rest, 0) == ':') {
		rest->p = rest->end;
		return;
	}
	rest->p += span_at(*rest, 0) == '=';
	rest->p = skip_while(*rest, is_blank);
	if (is_quote(span_at(*rest, 0))) {
		close = closing_quote(*rest);
		rest->p = close ? close + 1 : rest->end;
	} else if (!span_starts(*rest, "--") && !ends_word(span_at(*rest, 0))) {
		span_cut_word(rest);
	}
}

/* In a sentence, an entry may have punctuation after it. */
static void drop_full_stop(struct word *word)
{
	struct span text = word->text;
	char last = span_last(text);
	struct word shorter;

	if (last != '.' && last != '!' && last != '?')
		return;
	entry_scan((struct span){ text.p, text.end - 1 }, &shorter);
	if (shorter.kind == WORD_ENTRY) {
		*word = shorter;
		word->text = text;
	}
}

static void scan_word(struct words *words, struct word *word)
{
	struct span rest = words->rest;
	bool negated = *rest.p == '!' && span_len(rest) > 1 && !ends_word(rest.p[1]);

	rest.p += negated;
	if (words->quote_end)
		rest.end = words->quote_end;
	entry_scan(rest, word);
	if (word->kind == WORD_MALFORMED && words->word_end)
		drop_full_stop(word);
	word->negated = negated;
	words->word_end = word->text.end;
}

bool words_next(struct words *words, struct word *word)
{
	if (!advance(words))
		return false;
	if (at_mark(words))
		*word = (struct word){ .kind = WORD_MARK,
				       .text = { words->rest.p, words->rest.p + 1 } };
	else
		scan_word(words, word);
	word->quoted = words->quote_end;
	words->rest.p = word->text.end;
	words->after_entry = is_value(word);
	if (word->kind == WORD_PLAIN && !word->quoted && names_comment(word->text, words->rest))
		skip_comment_field(words);
	return true;
}

bool words_next_text(struct words *words, struct word *word)
{
	while (words_next(words, word))
		if (word->kind != WORD_MARK)
			return true;
	return false;
}

bool has_word(struct span line, const char *list)
{
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word))
		if (span_in(word.text, list))
			return true;
	return false;
}

bool cut_command(struct span *line, const char *list)
{
	struct span rest = *line, name = span_cut_word(&rest);

	if (span_in(name, "sudo doas"))
		name = span_cut_word(&rest);
	if (span_at(name, 0) == '/')
		name.p = (const char *)memrchr(name.p, '/', span_len(name)) + 1;
	if (!span_in(name, list))
		return false;
	*line = span_trim(rest);
	return true;
}

bool cut_argument(struct span *rest, struct span *argument)
{
	const char *close;

	rest->p = skip_while(*rest, is_blank);
	if (!span_len(*rest) || *rest->p == '#') {
		*argument = (struct span){ rest->p, rest->p };
		return false;
	}
	close = is_quote(*rest->p) ? memchr(rest->p + 1, *rest->p, span_len(*rest) - 1) : NULL;
	*argument = close ? (struct span){ rest->p + 1, close } : span_first_word(*rest);
	rest->p = argument->end + !!close;
	return true;
}

bool begins_with_entry(struct span line)
{
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word))
		if (span_has_alnum(word.text))
			return is_value(&word);
	return false;
}

unsigned int count_entries(struct span line)
{
	unsigned int count = 0;
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word))
		count += is_value(&word);
	return count;
}

bool has_entry(struct span line)
{
	struct words words;
	struct word word;

	words_start(&words, line);
	while (words_next(&words, &word))
		if (is_value(&word))
			return true;
	return false;
}

bool cut_shell_command(struct span *rest, struct span *command)
{
	const char *redirection = NULL;
	char quote = 0;

	while (span_len(*rest) && span_has(span_of(" \t;&|"), *rest->p))
		rest->p++;
	while (span_in(span_first_word(*rest), "if then else do"))
		span_cut_word(rest);
	for (command->p = rest->p; rest->p < rest->end; rest->p++) {
		char c = *rest->p;

		if (quote ? c == quote : is_quote(c))
			quote ^= c;
		else if (!quote && c == '\\' && span_len(*rest) > 1)
			rest->p++;
		else if (!quote && c == '>' && !redirection)
			redirection = rest->p - (rest->p > command->p && rest->p[-1] == '2');
		else if (!quote && c == '#' && (rest->p == command->p || is_blank(rest->p[-1])))
			rest->end = rest->p;
		else if (!quote && (c == ';' || c == '|' || span_starts(*rest, "&&")))
			break;
	}
	rest->p = rest->p < rest->end ? rest->p : rest->end;
	command->end = redirection ?: rest->p;
	*command = span_trim(*command);
	return span_len(*command) || span_len(*rest);
}
