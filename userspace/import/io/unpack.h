/* SPDX-License-Identifier: GPL-2.0 */
/* What libarchive unpacks: bzip2, xz and zstd data, and zip and tar archives. */
#ifndef BLOOMNF_UNPACK_H
#define BLOOMNF_UNPACK_H

#include "import/io/stream.h"

/* Returns NULL if @from, which has been filled, is none of them, and also after refuse().
 * The stream is empty until unpack_next().
 */
struct stream *unpack_open(struct stream *from);
/* How many layers of compression it takes off; 1 for an archive. */
int unpack_layers(struct stream *stream);
/* Moves to the next file; returns 1, 0 at the end, or -1. Compressed data is
 * one file, whose @name is NULL. The name is good until the next call.
 */
int unpack_next(struct stream *stream, const char **name);

#endif
