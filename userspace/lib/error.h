/* SPDX-License-Identifier: GPL-2.0 */
/* The library never prints and never exits. A function returns 0 or a negative errno, and
 * where that says too little, it leaves a message in a struct error of the caller's.
 */
#ifndef BLOOMNF_ERROR_H
#define BLOOMNF_ERROR_H

#include <stdio.h>

#include "lib/util.h"

#define ERROR_SIZE 2048
#define OUT_OF_MEMORY "out of memory; free some, or use a smaller list"

struct error {
	char message[ERROR_SIZE];
};

/* Gives @err. */
#define error_set(error, err, ...) (snprintf((error)->message, ERROR_SIZE, __VA_ARGS__), (err))

#endif
