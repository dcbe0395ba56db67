#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kselftest.sh KERNEL [TEST...] [-- OPTION...]
#
# Runs kselftests in one guest, and ends with "N passed, N failed". A TEST is the name
# of a file in selftests/, or the path of any program that prints TAP; the default is
# all of selftests/*.sh. The options go to run.sh. Variables:
#
#   CASES   a regular expression that selects cases
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/vm/host.sh
. "$(dirname "$0")/host.sh"
# shellcheck source=selftests/vm/verdict.sh
. "$TOP/selftests/vm/verdict.sh"

VM=$TOP/selftests/vm

install_selftests()
{
	mkdir -p "$TOP/build"
	flock "$TOP/build/selftests.lock" env -u MAKEFLAGS \
		make -s -C "$TOP/selftests" KSRC="$source" INSTALL_PATH="$work/selftests" install
}

guest_path()
{
	local name=${1%.sh}.sh

	if [[ $1 != */* && -x $work/selftests/$name ]]; then
		echo "/run/stage/selftests/$name"
	else
		realpath -e "$1" || die "there is no test $1"
	fi
}

[ $# -ge 1 ] || usage
kernel=$1
shift
tests=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
	tests+=("$1")
	shift
done
[ $# = 0 ] || shift

need_tool_libraries rsync:rsync
source=$("$VM/kernel.sh" source)
work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$work"' EXIT
install_selftests

if [ ${#tests[@]} = 0 ]; then
	mapfile -t tests < <(find "$work/selftests" -maxdepth 1 -name '*.sh' ! -name lib.sh \
		-printf '%f\n' | sort)
fi
programs=()
for test in "${tests[@]}"; do
	programs+=("$(guest_path "$test")")
done

status=0
"$VM/run.sh" -t 1800 -a "$work/selftests" -a "$work/selftests/traffic" -a "$VM/programs.sh" \
	-e "CASES=${CASES-}" -e "KSRC=$source" "$@" "$kernel" programs.sh "${programs[@]}" |
	tee "$work/output" || status=$?
tap_verdict "$work/output" ${#programs[@]} $status
