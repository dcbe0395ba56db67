#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kselftest.sh KERNEL [TEST...] [-- OPTION...]
#
# Runs kselftests in one guest, and ends with "N passed, N failed". A TEST is the name
# of a file in selftests/, or the path of any program that prints TAP; the default is
# all of selftests/*.sh. The options go to run.sh. Variables:
#
#   CASES    a regular expression that selects cases
#   VOLUME   "small" (the default); "full" for a million entries and packets; or "huge",
#            which adds a list of ten million
#   SAMPLES  the directory that holds feeds/ and cases/, if there is one (../shared)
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

# Prints the directory of the volume tests' data, which is made once.
test_data()
{
	local generate=$TOP/selftests/data/generate.py feeds=${samples:+$samples/feeds} hash dir

	hash=$(cat "$generate" ${feeds:+"$feeds/MANIFEST.tsv"} | sha256sum)
	dir=$CACHE/data-$volume-${hash:0:12}
	cached "$dir" /usr/bin/python3 "$generate" "$dir" "$volume" ${feeds:+"$feeds"}
	echo "$dir"
}

unpack_promtool()
{
	unpack "$1/package" prometheus
	mv "$1/package/usr/bin/promtool" "$1/"
	rm -r "$1/package"
}

# Installing Debian's package would start a server.
find_promtool()
{
	if is_debian_12; then
		local dir

		dir=$CACHE/promtool-$(require_version prometheus)
		cached "$dir" unpack_promtool "$dir"
		echo "$dir/promtool"
	else
		need prometheus:promtool
		command -v promtool
	fi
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

volume=${VOLUME:-small}
[[ $volume =~ ^(small|full|huge)$ ]] || usage
samples=$(realpath -m "${SAMPLES-$TOP/../shared}")
[ -e "$samples/feeds/MANIFEST.tsv" ] || samples=

need_tool_libraries rsync:rsync socat:socat jq:jq strace:strace ipset:ipset \
	python3:python3 python3-yaml:python3
source=$("$VM/kernel.sh" source)
data=$(test_data)
promtool=$(find_promtool)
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

# The cases do one thing at a time, so a second processor would mostly cost time.
processors=2
[[ $volume != small || $kernel = rt ]] || processors=1

status=0
"$VM/run.sh" -t 2400 -c $processors \
	-a "$work/selftests" -a "$work/selftests/traffic" -a "$VM/programs.sh" \
	-e "CASES=${CASES-}" -e "VOLUME=$volume" -e "SAMPLES=$samples" -e "DATA=$data" \
	-e "KSRC=$source" -e "PROMTOOL=$promtool" "$@" "$kernel" programs.sh "${programs[@]}" |
	tee "$work/output" || status=$?
tap_verdict "$work/output" ${#programs[@]} $status
