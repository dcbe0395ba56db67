#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [PART...]
#
# Measures bloomnf against ipset, nftables and BPF maps, prints the tables, and draws the
# charts into build/bench/results. Nothing else should run meanwhile.
#
# A part is a workload (server, bans, hosts-10k, hosts-100k, hosts-1m, hosts-10m, threat,
# threat-ten, countries, ipv6), "cliffs", "router", "flood", "instructions", "spoofing", "loads",
# "changes" or "history".
# The default is all but hosts-10m, which takes the peers minutes to load; "all" has that too.
# FEEDS names the directory of real lists.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

HERE=$TOP/selftests/bench
BENCH=$TOP/build/bench
FEEDS=${FEEDS:-$TOP/../shared/feeds}
PYTHON=(/usr/bin/python3 -B)
USUAL=(server bans hosts-10k hosts-100k hosts-1m threat threat-ten countries ipv6 cliffs loads
	router flood instructions spoofing changes history)

make_workloads()
{
	local name

	for name; do
		[ -e "$BENCH/data/$name/.complete" ] || say "making the workload $name"
		cached "$BENCH/data/$name" "${PYTHON[@]}" "$HERE/workloads.py" \
			"$BENCH/data/$name" "$BENCH/bin/bloomnfctl" "$FEEDS" "$name"
	done
}

# time_packets PART PROGRAM WORKLOAD...
time_packets()
{
	local log=$BENCH/results/$1.log

	make_workloads "${@:3}"
	say "timing packets: $1"
	# It signals its whole process group when it ends, and timeout gives it its own.
	timeout -k 5 1800 "$uml/vmlinuz" mem=6G rootfstype=hostfs rootflags=/ ro quiet \
		con=null con0=null,fd:1 uml_dir="$BENCH" init="$HERE/uml_init.sh" \
		BENCH="$BENCH" PART="$1" PROGRAM="$2" </dev/null 2>&1 | cat >"$log" || true
	[ -s "$BENCH/results/$1.json" ] || die "no result for $1: $(tail -n 20 "$log")"
}

time_loads()
{
	make_workloads hosts-10k hosts-100k hosts-1m hosts-10m threat server bans
	say "timing loads"
	"$VM/boot.sh" -c 2 -m 4096 -t 1800 -s "$BENCH/results" 6.12 \
		"${PYTHON[@]}" "$HERE/loads.py" "$BENCH/data" /run/share/loads.json
}

count_changes()
{
	make_workloads hosts-1m hosts-10m bans
	say "counting the instructions of changes"
	"$VM/boot.sh" -I -m 2048 -t 3600 -s "$BENCH/results" 6.12 \
		"${PYTHON[@]}" "$HERE/changes.py" "$BENCH/data" /run/share/changes.json
}

# count_packets PART
count_packets()
{
	make_workloads threat
	need clang:clang xdp-tools:xdp-filter
	clang -O2 -g -target bpf -I"/usr/include/$(gcc -dumpmachine)" -c "$HERE/flood.bpf.c" \
		-o "$BENCH/bin/flood.o"
	say "counting the instructions of packets: $1"
	"$VM/boot.sh" -I -m 2048 -t 1800 -s "$BENCH/results" -M "$HERE" 6.12 "${PYTHON[@]}" \
		"$HERE/$1.py" "$BENCH/data/threat" "$BENCH/bin/flood.o" "/run/share/$1.json"
}

[ $# -gt 0 ] || set -- "${USUAL[@]}"
[ "$*" != all ] || set -- "${USUAL[@]}" hosts-10m
for part; do
	[[ " ${USUAL[*]} hosts-10m " = *" $part "* ]] || usage
done

need_guest_tools
need ipset:ipset iptables:iptables-legacy nftables:nft iprange:iprange iproute2:ip \
	python3-matplotlib:python3
uml=$("$VM/kernel.sh" uml)
rm -rf "$BENCH/results"
recipe=$(cat "$HERE"/{workloads,peers}.py | cksum && realpath -qe "$FEEDS") || true
[ "$recipe" = "$(cat "$BENCH/data/.recipe" 2>/dev/null)" ] || rm -rf "$BENCH/data"
mkdir -p "$BENCH/bin" "$BENCH/data" "$BENCH/results"
echo "$recipe" >"$BENCH/data/.recipe"
build_tool "$BENCH/bin"
"$VM/module.sh" -o "$BENCH/bin" uml >/dev/null
"$VM/module.sh" -C "$HERE" -o "$BENCH/bin" uml >/dev/null

for part; do
	case $part in
	loads) time_loads ;;
	changes) count_changes ;;
	history) "$HERE/history.sh" | tee "$BENCH/results/history.md" ;;
	flood | instructions) count_packets "$part" ;;
	router) time_packets router router.py countries ;;
	spoofing) time_packets spoofing spoofing.py ;;
	cliffs)
		time_packets cliffs cliffs.py server lists-200{,-ban} every-16 \
			ipv6-{56-40,97,lengths,nested}
		;;
	*) time_packets "$part" packets.py "$part" "${part%-ten}" ;;
	esac
done
"${PYTHON[@]}" "$HERE/report.py" "$BENCH/results" | tee "$BENCH/results/report.md"
"${PYTHON[@]}" "$HERE/charts.py" "$BENCH/results"
