#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kselftest.sh KERNEL [TEST...] [-- OPTION...]
#
# Runs kselftests in one guest. A TEST is the name of a file in kernel/ or cli/, one of those
# two directories, or the path of any program that prints TAP; the default is both
# directories. The options go to boot.sh. Variables:
#
#   ATTACH   "xdp" or "ingress", to run them with the interfaces attached
#   CASES    a regular expression that selects cases
#   VOLUME   "small" (the default); "full" for a million entries and packets; or "huge",
#            which adds a list of ten million
#   SAMPLES  the directory that holds feeds/ and cases/, if there is one (../shared)
set -euo pipefail
. "$(dirname "$0")/../host.sh"

# Prints the directory of the volume tests' data, which is made once.
test_data()
{
	local generate=$TOP/selftests/harness/generate.py feeds=${samples:+$samples/feeds} hash dir

	hash=$(cat "$generate" ${feeds:+"$feeds/MANIFEST.tsv"} | sha256sum)
	dir=$CACHE/data-$volume-${hash:0:12}
	cached "$dir" /usr/bin/python3 "$generate" "$dir" "$volume" ${feeds:+"$feeds"}
	echo "$dir"
}

find_programs()
{
	local path

	for path in "$TOP"/selftests/{{kernel,cli}/"${1%.sh}.sh","$1"/*.sh} "$1"; do
		[ ! -f "$path" ] || realpath "$path"
	done | grep . || die "there is no test $1"
}

[ $# -ge 1 ] || usage
kernel=$1
shift
programs=''
while [ $# -gt 0 ] && [ "$1" != -- ]; do
	programs+=$(find_programs "$1")$'\n'
	shift
done
[ $# = 0 ] || shift
[ "$programs" ] || programs=$(find_programs kernel && find_programs cli)
mapfile -t tests < <(printf %s "$programs")

volume=${VOLUME:-small}
[[ $volume =~ ^(small|full|huge)$ ]] || usage
samples=$(realpath -m "${SAMPLES-$TOP/../shared}")
[ -e "$samples/feeds/MANIFEST.tsv" ] || samples=

need_tool_libraries socat:socat gojq:gojq jq:jq strace:strace ipset:ipset \
	python3:python3 python3-yaml:python3
source=$("$VM/kernel.sh" source)
data=$(test_data)
promtool=$(find_promtool)
locked selftests make -s -C "$TOP/selftests" KSRC="$source" >/dev/null

# The cases do one thing at a time, so a second processor would mostly cost time.
processors=2
[[ $volume != small || $kernel = rt ]] || processors=1

exec "$VM/boot.sh" -t 2400 -c $processors -a "$TOP/build/selftests/traffic" -a "$VM/programs.sh" \
	-e "CASES=${CASES-}" -e "ATTACH=${ATTACH-}" -e "VOLUME=$volume" -e "SAMPLES=$samples" \
	-e "DATA=$data" -e "KSRC=$source" -e "PROMTOOL=$promtool" "$@" "$kernel" programs.sh "${tests[@]}"
