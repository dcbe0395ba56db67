#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: shell.sh KERNEL
#
# Opens a prompt in a guest, for eight hours at most.
set -euo pipefail
. "$(dirname "$0")/../host.sh"

[ $# = 1 ] || usage
read -r rows columns < <(stty size 2>/dev/null || echo 24 80)
say "booting a guest with the module loaded; what you write there is lost on 'exit'"
exec "$VM/boot.sh" -i -c 2 -m 2048 -t $((8 * 3600)) -e 'PS1=guest:\w\$ ' \
	-e "PROMPT_COMMAND=stty rows $rows columns $columns; unset PROMPT_COMMAND" "$1" bash --norc
