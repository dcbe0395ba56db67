#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh '[VARIABLE=VALUE...] SUITE [ARGUMENT...]'...
#
# Runs suites side by side, as many as there are processors or $JOBS, and ends with the
# causes of failure and "N passed, N failed". Their output is also kept in build/logs/.
#
#   kselftests   vm/kselftest.sh, which runs kernel/ and cli/
#   harness      self_test.sh
#   builds       lint/builds.sh
#   DIRECTORY    run.sh of that directory of selftests/
set -uo pipefail
. "$(dirname "$0")/host.sh"

# run_suite LOG WORD...
run_suite()
{
	local log=$1 program line

	shift
	while [[ $1 = *=* ]]; do
		export "${1?}"
		shift
	done
	case $1 in
	kselftests) program=harness/vm/kselftest.sh ;;
	harness) program=harness/self_test.sh ;;
	builds) program=lint/builds.sh ;;
	*) program=$1/run.sh ;;
	esac
	SECONDS=0
	{
		"$TOP/selftests/$program" "${@:2}" 2>&1
		echo "# exit status $? after $SECONDS s"
	} | tee "$log" | while IFS= read -r line; do
		echo "[$1${2:+ ${2##*/}}] $line"
	done
}

[ $# -ge 1 ] || usage
mkdir -p "$TOP/build/logs"
logs=()
for suite; do
	((${#logs[@]} < ${JOBS:-$(nproc)})) || wait -n
	read -ra words <<<"$suite"
	name=${words[*]} name=${name//[^A-Za-z0-9.]/-}
	logs+=("$TOP/build/logs/${name:0:100}.log")
	run_suite "${logs[-1]}" "${words[@]}" &
done
wait
echo
awk -f "$TOP/selftests/harness/summary.awk" "${logs[@]}"
