/* SPDX-License-Identifier: GPL-2.0 */
/* Kbuild skips a sparse that it finds too old, and sparse falls silent after some errors.
 * So every file is given this mistake, and sparse has to report it for each.
 */
int sparse_canary;
