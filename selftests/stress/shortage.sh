#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A small guest really runs short. The runner fails it if the kernel kills a process.
. "$(dirname "$0")/setup.sh"
. "$TOP/selftests/harness/shortage.sh"

before_case()
{
	reload_module max_memory_mb=100000
}

load_a_million()
{
	hosts "$2" 1000000 | bloomnfctl load --force --list "$1" -
}

ten_million_entries_are_saved_in_little_memory()
{
	local net

	for net in {20..29}; do
		load_a_million "feed$net" "$net"
	done
	# Its data and stack together would not hold one of the lists.
	equal "$(prlimit --data=$((6 << 20)) bloomnfctl save | grep -c ^loaded)" 10000000
}

the_ways_out_work_when_memory_is_short()
{
	load_a_million feed 20
	ban_until_refused 'out of memory' 32768
	whatever_unblocks_works
	bloomnfctl save /dev/null
	whatever_frees_works
}

run_cases ten_million_entries_are_saved_in_little_memory the_ways_out_work_when_memory_is_short
