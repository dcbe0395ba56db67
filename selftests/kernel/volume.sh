#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Large lists, against the oracle in harness/generate.py: no packet gets the wrong verdict.
. "$(dirname "$0")/../harness/guest.sh"

verdicts_are_exact_for()
{
	local set=$DATA/$1 listed

	succeeds bloomnfctl load --force --list threats "$set"/*.list
	stat_is entries "$(<"$set/ranges")"

	drops -t 600 -f "$set/listed"
	listed=$sent
	stat_is dropped "$listed"
	passes -t 600 -f "$set/unlisted"
	stat_is dropped "$listed"

	stats entries memory_bytes
	note "$entries ranges in $memory_bytes bytes; $listed sources dropped, $sent passed"
	drops -f "$set/edges-listed"
	passes -f "$set/edges-unlisted"
}

# The module compresses an IPv4 list from 131,072 points on.
a_compressed_list_reads_back_whole()
{
	awk 'BEGIN { for (i = 0; i < 70000; i++)
		printf "%d.%d.%d.252/30\n", 20 + i / 2000, i % 2000 / 10, i % 10 * 2 + 237 }' >list
	bloomnfctl load --force --list large list
	bloomnfctl show large >shown
	cmp list shown

	drops 20.0.237.252 30.7.255.{252,255} 54.199.255.255
	passes 20.0.237.251 30.8.0.0 30.200.255.255 54.200.0.0
	exits 1 bloomnfctl query 30.7.255.0/24
	says "loaded 30.7.255.252/30"
	# Too many for one message.
	exits 1 bloomnfctl query 32.0.0.0/4
	says "partly blocked: $((16 * 2000 * 4)) IPv4"

	bloomnfctl del --list large 30.7.255.253
	passes 30.7.255.253
	drops 30.7.255.{252,254} 54.199.255.255
}

if [ -d "$DATA/real-ipv4" ]; then
	sets=('verdicts_are_exact_for real-'{ipv4,ipv6,bogons})
else
	sets=('verdicts_are_exact_for generated-'{ipv4,ipv6})
fi
run_cases "${sets[@]}" a_compressed_list_reads_back_whole
