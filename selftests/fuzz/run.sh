#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: [DURATION=SECONDS] [SEED=N] run.sh [readers] [restore]
#
# Fuzzes these targets, or both, for a fixed number of runs from a fixed seed. With
# DURATION it goes by the clock and by chance, and keeps its corpus in build/fuzz/.
# To repeat a finding, give the file that it names to build/fuzz/fuzz-TARGET.
set -u -o pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
. "$HERE/../harness/host.sh"
. "$HERE/../harness/lib.sh"
. "$HERE/seeds.sh"

OUT=$TOP/build/fuzz
declare -A RUNS=([readers]=15000 [restore]=100000)

# The readers compare text a byte at a time, which hides their keywords from libFuzzer.
write_dictionary()
{
	grep -ohE '"[^"\\%]+"' "$TOP"/userspace/{import/{,*/,*/*/}*.c,lib/state/read.c} | tr -s '" ' '\n' |
		LC_ALL=C sort -u | sed -n 's/^.\{2,24\}$/"&"/p' >"$OUT/dictionary"
}

fuzz()
{
	local target=$1 corpus=$WORK/corpus-$1 seeds=$WORK/seeds-$1
	local limits=(-seed="${SEED:-1}" -runs="${RUNS[$1]}")

	if [ -n "${DURATION:-}" ]; then
		corpus=$OUT/corpus-$target
		limits=(-seed="${SEED:-0}" -max_total_time="$DURATION")
	fi
	mkdir -p "$corpus" "$seeds"
	(cd "$seeds" && "seed_$target")
	# An xz header may ask for 4 GiB, of which liblzma touches only what it unpacks.
	"$OUT/fuzz-$target" "${limits[@]}" -max_len=4096 -timeout=25 -malloc_limit_mb=4200 \
		-close_fd_mask=2 -reload=0 -dict="$OUT/dictionary" -artifact_prefix="$OUT/$target-" \
		"$corpus" "$seeds" &>"$OUT/$target.log" ||
		fail "$(grep -v "^#[0-9]" "$OUT/$target.log" | tail -n 60)"
	note "$(grep -E '^#[0-9]+\sDONE' "$OUT/$target.log")"
}

[ $# -gt 0 ] || set -- readers restore
for target; do
	[ -n "${RUNS[$target]:-}" ] || usage
done
need_tool_libraries clang:clang libclang-rt-dev:clang gzip:gzip bzip2:bzip2 xz-utils:xz zstd:zstd \
	zip:zip python3:python3
mkdir -p "$OUT"
make -s -j"$(nproc)" -C "$OUT" -f "$HERE/build.mk" TOP="$TOP" "${@/#/fuzz-}" ||
	die "cannot build the fuzzers"
write_dictionary
run_cases "${@/#/fuzz }"
