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

if [ -d "$DATA/real-ipv4" ]; then
	run_cases 'verdicts_are_exact_for real-'{ipv4,ipv6,bogons}
else
	run_cases 'verdicts_are_exact_for generated-'{ipv4,ipv6}
fi
