/* SPDX-License-Identifier: GPL-2.0 */
/* The files that load and parse are given. */
#ifndef BLOOMNF_FILES_H
#define BLOOMNF_FILES_H

#include "bloomnfctl/options.h"

struct load {
	struct addrset set;
	struct read_totals totals;
	bool inverted;
	const char
		*stray_everything; /* "0.0.0.0/0" or "::/0", if that stood beside other entries */
};

/* Reads them as the options say. The caller frees @load->set, after a failure too. */
int read_files(const struct options *options, struct load *load);
void json_totals(const struct load *load);
void print_totals(const struct load *load);

#endif
