/* SPDX-License-Identifier: GPL-2.0 */
/* What a list may not exceed. docs/input.md states these. */
#ifndef BLOOMNF_BOUNDS_H
#define BLOOMNF_BOUNDS_H

#define MAX_ENTRIES_MILLIONS 100
#define MAX_REGISTRY_MILLIONS 10
#define MAX_NAMES 100000
/* Neighbours that differ only in their sources count as one. */
#define MAX_RULES 100000
#define MAX_DELETIONS 1000000
/* Of ranges that are handled while a firewall's rules are followed. */
#define MAX_STEPS_MILLIONS 500
#define MAX_INPUT_GIB 4
#define MAX_UNPACKED_GIB 1
#define MAX_LINE_MIB 32
#define MAX_JSON_TOKEN_MIB 8
#define MAX_XML_TOKEN_MIB 8
#define MAX_MMDB_GIB 1
#define MAX_DEPTH 64
#define MAX_LAYERS 4
#define MAX_MEMBERS 10000
#define MAX_TITLES 10
/* How far skipped lines may outnumber entries before the end of the file. */
#define MAX_SKIPPED_LEAD 1000000

#endif
