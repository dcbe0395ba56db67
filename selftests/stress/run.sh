#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [SUITE...]
#
# Runs suites one after another, and ends with the total: "N passed, N failed". The
# default is "checked"; with SLOW=yes it is "6.12 rt scale kcsan builds mutants".
#
#   checked          unit.sh, faults.sh and stress.sh on the debug kernel
#   brief            the same with a tenth of stress.sh's rounds
#   scale            fifty million entries in 1 GiB, on a kernel that does not preempt
#   kcsan            the races under the data race detector
#   builds           the module for other architectures, options and compilers
#   mutants          faults put into a copy of the module, each of which must be caught
#   KERNEL           stress.sh on that kernel, such as 6.12, rt or debug
#   KERNEL:FILE,...  these files of this directory on that kernel
#
# CASES, a regular expression, selects cases. SEED changes their random input, and
# PERCENT the number of their rounds.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/harness/host.sh
. "$(dirname "$0")/../harness/host.sh"

HERE=$TOP/selftests/stress

# in_guest KERNEL FILE,... [OPTION...]
in_guest()
{
	local kernel=$1 files options=("${@:3}")

	IFS=, read -ra files <<<"$2"
	[[ ,$2, != */kunit/* ]] || options+=(-M "$TOP/selftests/kunit")
	"$TOP/selftests/harness/vm/kselftest.sh" "$kernel" "${files[@]/#/$HERE/}" -- \
		-t 3600 -c 2 -a "$TOP/build/stress/check" -e "SEED=${SEED-}" -e "PERCENT=${PERCENT:-100}" \
		"${options[@]}"
}

run_suite()
{
	case $1 in
	checked) in_guest debug ../kunit/results.sh,faults.sh,stress.sh ;;
	brief) PERCENT=10 run_suite checked ;;
	scale) in_guest 6.12 scale.sh -m 1024 -k preempt=none ;;
	kcsan) in_guest kcsan kcsan.sh -k log_buf_len=16M ;;
	builds) "$HERE/../lint/builds.sh" ;;
	mutants) "$HERE/mutants.sh" ;;
	*:*) in_guest "${1%%:*}" "${1#*:}" ;;
	*) in_guest "$1" stress.sh ;;
	esac
}

[[ ${1-} != -* ]] || usage
if [ $# = 0 ]; then
	set -- checked
	[ "${SLOW-}" != yes ] || set -- 6.12 rt scale kcsan builds mutants
fi
need_tool_libraries
mkdir -p "$TOP/build"
flock "$TOP/build/stress.lock" env -u MAKEFLAGS make -s -j"$(nproc)" -C "$HERE/check"
output=$(mktemp -t bloomnf.XXXXXX)
trap 'rm -f "$output"' EXIT

passed=0 failed=0
for suite; do
	# As a condition, the suite would lose "set -e".
	run_suite "$suite" | tee "$output" &
	wait $! || true
	if [[ $(tail -n 1 "$output") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
		passed=$((passed + BASH_REMATCH[1])) failed=$((failed + BASH_REMATCH[2]))
	else
		echo "FAILED: $suite gave no total"
		failed=$((failed + 1))
	fi
done
total="$passed passed, $failed failed"
[ "$(tail -n 1 "$output")" = "$total" ] || echo "$total"
[ $failed = 0 ]
