// SPDX-License-Identifier: GPL-2.0
/* The words of nftables, and the elements of its sets. */
#include "import/formats/languages/nft.h"

static void scan(struct nft *nft)
{
	if (!words_next(&nft->words, &nft->token))
		nft->token = (struct word){ .kind = WORD_MARK, .text = span_of("\n") };
	if (nft->firewall->parser->origin->refused)
		nft->token = (struct word){ .kind = WORD_MARK, .text = span_of("}") };
}

void nft_start(struct nft *nft, struct span line)
{
	words_start(&nft->words, line);
	scan(nft);
}

struct span nft_next(struct nft *nft)
{
	struct span text = nft->token.text, line;

	if (nft_at(nft, "\n") && firewall_block_line(nft->firewall, &line, "nftables file"))
		words_start(&nft->words, line);
	scan(nft);
	return text;
}

bool nft_accept(struct nft *nft, const char *list)
{
	bool found = nft_at(nft, list);

	if (found)
		nft_next(nft);
	return found;
}

bool nft_at_end(const struct nft *nft)
{
	return nft->token.kind == WORD_MARK && nft_at(nft, "\n ; }");
}

void nft_skip(struct nft *nft)
{
	struct parser *parser = nft->firewall->parser;
	size_t depth = 0;

	do {
		depth += nft_at(nft, "{") - (depth && nft_at(nft, "}"));
		parser->left_out[LEFT_UNBLOCKED] += nft->token.kind == WORD_ENTRY;
		nft_next(nft);
	} while (depth && !parser->origin->refused);
}

void nft_skip_statement(struct nft *nft)
{
	while (!nft_at_end(nft))
		nft_skip(nft);
}

enum action nft_verdict(struct nft *nft, struct chain **target)
{
	enum action action = nft_at(nft, "jump") ? ACTION_JUMP : ACTION_GOTO;

	if (nft_accept(nft, "drop reject"))
		return ACTION_DENY;
	if (nft_accept(nft, "accept queue"))
		return ACTION_ALLOW;
	if (nft_accept(nft, "return"))
		return ACTION_RETURN;
	if (!nft_accept(nft, "jump goto"))
		return ACTION_NONE;
	if (nft_at_end(nft) || nft_at(nft, "{"))
		refuse_line(nft->firewall->parser, NULL,
			    "jumps to a chain without a name; give the chain one");
	*target = firewall_chain(nft->firewall, nft->scope, nft_next(nft));
	return action;
}

static void read_element(struct nft *nft, bool in_braces, nft_element_fn *fn, void *arg)
{
	struct nft_element element = { .key = nft->token };

	nft_next(nft);
	while (nft_accept(nft, ".") && !nft_at_end(nft)) {
		element.is_concatenated = true;
		nft_next(nft);
	}
	while (in_braces && !nft_at_end(nft) && !nft_at(nft, ",")) {
		element.has_timeout |= nft_at(nft, "timeout");
		if (nft_accept(nft, ":")) {
			element.is_mapped = true;
			element.action = nft_verdict(nft, &element.target);
		} else if (is_value(&nft->token) && !element.is_mapped) {
			break;
		} else {
			nft_next(nft);
		}
	}
	fn(nft, &element, arg);
}

void nft_elements(struct nft *nft, nft_element_fn *fn, void *arg)
{
	struct parser *parser = nft->firewall->parser;
	size_t depth = 0;

	do {
		if (nft_accept(nft, "{"))
			depth++;
		else if (depth && nft_accept(nft, "}"))
			depth--;
		else if (depth && nft_accept(nft, ", \n ;"))
			continue;
		else if (!nft_at_end(nft))
			read_element(nft, depth, fn, arg);
	} while (!parser->origin->refused && (depth || nft_accept(nft, ",")));
}

struct set *nft_reference(struct nft *nft, struct span word)
{
	if (span_at(word, 0) == '@')
		return firewall_set(nft->firewall, nft->scope, span_from(word, word.p + 1));
	return span_at(word, 0) == '$' ? firewall_set(nft->firewall, "", word) : NULL;
}
