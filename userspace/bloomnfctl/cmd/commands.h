/* SPDX-License-Identifier: GPL-2.0 */
/* The commands of bloomnfctl. */
#ifndef BLOOMNF_COMMANDS_H
#define BLOOMNF_COMMANDS_H

#include "bloomnfctl/options.h"
#include "cli/program.h"
#include "lib/client/client.h"

/* @options->words are the arguments after the command's name, as many as it takes.
 * @client is NULL for parse, status and what reads the history, which work without the module.
 * Returns 0, STATUS_NO, or less than 0 after saying what went wrong or
 * leaving that in library_error.
 */
typedef int command_fn(struct client *client, const struct options *options);

command_fn cmd_add, cmd_allow, cmd_del, cmd_query;
command_fn cmd_load, cmd_parse;
command_fn cmd_lists, cmd_show;
command_fn cmd_set, cmd_autoban, cmd_flush, cmd_destroy, cmd_confirm;
command_fn cmd_status, cmd_stats, cmd_zero, cmd_rebuild;
command_fn cmd_save, cmd_restore;
command_fn cmd_attach, cmd_detach;
command_fn cmd_top, cmd_watch;
command_fn cmd_history, cmd_report;

#endif
