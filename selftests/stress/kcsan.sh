#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The races under KCSAN. The kernel has data races of its own, so reports are kept from
# the console, and count if either access is in the module or in its hash tables.
. "$(dirname "$0")/setup.sh"

KCSAN=/sys/kernel/debug/kcsan
OURS='BUG: KCSAN: .*(bloomnf|rhashtable|rht_)'

kcsan_counter()
{
	sed -n "s/^$1: //p" $KCSAN
}

no_data_race_when()
{
	local before watched console_level

	read -r console_level _ </proc/sys/kernel/printk
	before=$(kcsan_counter setup_watchpoints)
	echo 1 >/proc/sys/kernel/printk
	dmesg --clear
	echo on >$KCSAN
	stress "$1"
	echo off >$KCSAN
	echo "$console_level" >/proc/sys/kernel/printk

	dmesg >log
	watched=$(($(kcsan_counter setup_watchpoints) - before))
	note "$watched accesses watched, $(grep -c 'BUG: KCSAN' log) reports in the whole kernel"
	holds "$watched > 10000"
	! grep -E -A40 "$OURS" log || fail "KCSAN reported the above"
}

run_cases "${RACES[@]/#/no_data_race_when }"
