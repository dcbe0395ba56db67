#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh SUITE
#
#   checked       KUnit, faults.sh and stress.sh on the debug kernel
#   brief         of those, KUnit and a few short races
#   scale         fifty million entries in 1 GiB, on a kernel that does not preempt
#   shortage      saving, unblocking and freeing in a guest that runs out of memory
#   kcsan         the races under the data race detector
#   mutants       faults put into a copy of the module, each of which must be caught
#   KERNEL        stress.sh on that kernel, such as 6.12, rt or debug
#
# CASES, a regular expression, selects cases. SEED changes their random input, and
# PERCENT the number of their rounds.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

HERE=$TOP/selftests/stress

# in_guest KERNEL 'FILE...' [OPTION...]
in_guest()
{
	local files

	read -ra files <<<"$2"
	"$VM/kselftest.sh" "$1" "${files[@]/#/$HERE/}" -- -t 3600 -c 2 -a "$TOP/build/stress/check" \
		-e "SEED=${SEED-}" -e "PERCENT=${PERCENT:-100}" "${@:3}"
}

[[ $# = 1 && $1 != -* ]] || usage
need_tool_libraries
locked stress make -s -j"$(nproc)" -C "$HERE/check"
case $1 in
checked) in_guest debug '../kunit/results.sh faults.sh stress.sh' -M "$TOP/selftests/kunit" ;;
brief)
	CASES='^kunit|no_verdict_is_wrong|may_go_during' PERCENT=10 \
		in_guest debug '../kunit/results.sh stress.sh' -M "$TOP/selftests/kunit"
	;;
scale) in_guest 6.12 scale.sh -m 1024 -k preempt=none ;;
shortage) in_guest 6.12 shortage.sh -m 256 -c 1 ;;
kcsan) in_guest kcsan kcsan.sh -k log_buf_len=16M ;;
mutants) "$HERE/mutants.sh" ;;
*) in_guest "$1" stress.sh ;;
esac
