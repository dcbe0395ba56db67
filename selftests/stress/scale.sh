#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The largest lists. Only a kernel without preemption shows a loop that never yields.
. "$(dirname "$0")/setup.sh"

# A soft lockup is then six seconds, not twenty.
echo 3 >/proc/sys/kernel/watchdog_thresh

the_guest_is_small_and_does_not_preempt()
{
	local kilobytes

	read -r _ kilobytes _ </proc/meminfo
	holds "$kilobytes <= 1024 * 1024"
	grep -F '(none)' /sys/kernel/debug/sched/preempt
	equal "$(</proc/sys/kernel/soft_watchdog)" 1
	equal "$(</proc/sys/kernel/watchdog_thresh)" 3
}

run_cases the_guest_is_small_and_does_not_preempt \
	'stress '{ten,fifty}_million_entries_load_rebuild_and_go \
	'stress a_timeout_starts_when_its_entry_takes_effect' \
	'stress five_million_spans_of_each_family_load_rebuild_and_go' \
	'stress additions_stop_at_the_default_cap'
