/* SPDX-License-Identifier: GPL-2.0 */
/* Reads an XML document with expat, for the formats that are written in it. */
#ifndef BLOOMNF_XML_H
#define BLOOMNF_XML_H

#include "import/parser/preview.h"

/* @attributes are names and values in turn, up to NULL. @text is what stood since the last tag. */
struct xml_handlers {
	void (*start)(struct parser *parser, void *state, struct span name,
		      const char **attributes);
	void (*end)(struct parser *parser, void *state, struct span name, struct span text);
};

/* The name of the document's first element, or nothing. */
struct span xml_root(const struct preview *preview);
/* Gives nothing for one that is not there. */
struct span xml_attribute(const char **attributes, const char *name);
void xml_read(struct parser *parser, const struct xml_handlers *handlers, void *state);

#endif
