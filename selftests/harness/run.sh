#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: test.sh SUITE...
#
# Runs suites side by side, as many as there are processors or $JOBS, and ends with
# the total: "N passed, N failed". Their output is also kept in build/logs/.
#
#   host, fuzz         "make test" in that directory of selftests/
#   robust[:SUITE,...] KUnit and the other suites of selftests/stress/
#   compat             this version against each release
#   verdict            the tests of the guest runner
#   make:TARGET        that target of the top Makefile
#   KERNEL             kselftest.sh on that kernel, with the files in $TESTS or all
#   KERNEL:TEST,...    the same with these files or programs
#
# The first kernel gets the volume tests at full size, unless it is a checking one.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/harness/host.sh
. "$(dirname "$0")/host.sh"

VM=$TOP/selftests/harness/vm
LOGS=$TOP/build/logs

run_suite()
{
	local suite=$1 list=${TESTS-} tests

	[[ $suite != *:* ]] || list=${suite#*:}
	IFS=', ' read -ra tests <<<"$list"
	case $suite in
	host | fuzz) env -u MAKEFLAGS make -s -C "$TOP/selftests/${suite/host/import}" test ;;
	robust) "$TOP/selftests/stress/run.sh" ;;
	robust:*) "$TOP/selftests/stress/run.sh" "${tests[@]}" ;;
	make:*) env -u MAKEFLAGS -u JOBS make -s -C "$TOP" "${suite#*:}" ;;
	compat) "$TOP/selftests/compat/run.sh" "${KERNEL:-6.12}" ;;
	verdict) "$TOP/selftests/harness/self_test.sh" ;;
	*) "$VM/kselftest.sh" "${suite%%:*}" "${tests[@]}" ;;
	esac
}

log_of()
{
	local name=${1//[^A-Za-z0-9.]/-}

	echo "$LOGS/${name:0:100}.log"
}

# A suite that prints no total counts as one test, and one that fails as a failure at least.
run_logged()
{
	local suite=$1 status=0 line label=${1#make:}

	label=${label%%:*}
	run_suite "$suite" 2>&1 | tee "$(log_of "$suite")" | while IFS= read -r line; do
		echo "[${label##*/}] $line"
	done || status=$?
	awk -v status=$status '
		/^[0-9]+ passed, [0-9]+ failed$/ { passed = $1; failed = $3; seen = 1 }
		END {
			if (status && !failed)
				failed = 1
			print seen ? passed : !status, failed + 0
		}' "$(log_of "$suite")" >"$results/$2"
}

summarise()
{
	local i=0 all_passed=0 all_failed=0 passed failed suite

	echo
	for suite; do
		read -r passed failed <"$results/$i" || passed=0 failed=1
		i=$((i + 1))
		echo "$suite: passed $passed, failed $failed"
		[ "$failed" = 0 ] || grep -a '^FAILED' "$(log_of "$suite")" ||
			echo "FAILED: see $(log_of "$suite")"
		all_passed=$((all_passed + passed)) all_failed=$((all_failed + failed))
	done
	echo "$all_passed passed, $all_failed failed"
	[ $all_failed = 0 ]
}

[ $# -ge 1 ] || usage
mkdir -p "$LOGS"
results=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$results"' EXIT

index=0 volume=${VOLUME:-full}
for suite; do
	((index < ${JOBS:-$(nproc)})) || wait -n || true
	case ${suite%%:*} in
	host | fuzz | robust | make | compat | verdict | debug | kcsan | rt) run_logged "$suite" $index & ;;
	*)
		VOLUME=$volume run_logged "$suite" $index &
		volume=${VOLUME:-small}
		;;
	esac
	index=$((index + 1))
done
wait
summarise "$@"
