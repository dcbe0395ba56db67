/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMNF_FUZZ_H
#define BLOOMNF_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
