/* SPDX-License-Identifier: GPL-2.0 */
/* The words of firewall rules and server configuration that bear on an address. */
#ifndef BLOOMNF_KEYWORD_H
#define BLOOMNF_KEYWORD_H

#include "import/lex/span.h"

enum keyword {
	KEY_NONE,
	KEY_COMMAND, /* begins a rule */
	KEY_FRAME, /* begins a line that belongs to a format but holds no entry */
	KEY_ALLOW,
	KEY_BLOCK,
	KEY_DELETE,
	KEY_REQUIRE, /* Apache: allows, unless "not" follows */
	KEY_ACTION, /* the verdict follows */
	KEY_NAME, /* a name follows */
	KEY_VERSION, /* a version follows, perhaps of four numbers */
	KEY_REMARK, /* the rest is a comment */
	KEY_SOURCE,
	KEY_DESTINATION,
	KEY_NEGATION,
	KEY_EXCEPT,
	KEY_NOMATCH,
	KEY_DISABLED,
	KEY_DEFAULT,
};

enum keyword keyword_of(struct span word);

#endif
