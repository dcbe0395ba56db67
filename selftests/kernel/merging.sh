#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Many lists are searched as one, and still answer each for itself.
. "$(dirname "$0")/../harness/guest.sh"

# load NAME ENTRY...
load()
{
	lines "${@:2}" | bloomnfctl load --force --list "$1" -
}

merged()
{
	bloomnfctl rebuild
	stat_is searches 1
}

# counted NAME=PACKETS...
counted()
{
	succeeds bloomnfctl lists --json
	equal "$(jq -r '[.lists[] | "\(.name)=\(.packets)"] | join(" ")' <<<"$out")" "$*"
}

lists_merge_by_themselves_and_count_apart()
{
	load a 10.0.0.1 10.0.1.0/24 2001:db8::/32
	load b 10.0.0.{1,2} 10.0.1.7 2001:db8::1
	load c 10.0.1.128-10.0.2.0 2001:db9::/48
	eventually stat_holds searches '== 1'

	drops 10.0.0.{1,2} 10.0.1.{0,7,8,128,255} 10.0.2.0 2001:db8::{1,2} 2001:db9::1
	passes 10.0.0.{0,3,255} 10.0.2.1 2001:db7:ffff::1 2001:db9:1::
	counted a=8 b=4 c=4
}

an_index_forgets_a_list_that_has_changed()
{
	load a 10.0.0.{1,3} 2001:db8::1
	load b 10.0.{1..40}.1 2001:db8:{1..40}::1
	load c 10.0.{1..40}.3 2001:db8:{1..40}::3
	merged
	load a 10.0.0.{3,5}
	passes 10.0.0.1 2001:db8::1
	drops 10.0.0.{3,5} 10.0.1.1

	merged
	bloomnfctl del 10.0.0.3
	passes 10.0.0.3
	merged
	bloomnfctl flush a
	passes 10.0.0.5
	drops 10.0.1.{1,3} 2001:db8:1::{1,3}
}

a_new_list_inherits_nothing_from_a_destroyed_one()
{
	load a 10.0.0.1
	bloomnfctl add --list a 10.0.0.3 10.0.0.8/30
	load b 10.0.{1..40}.1
	merged
	bloomnfctl destroy a
	load heir 10.0.0.5
	passes 10.0.0.{1,3,9}
	drops 10.0.0.5
	merged
	passes 10.0.0.{1,3,9}
}

small_lists_merge_without_the_large_one()
{
	local number

	for number in {0..79}; do
		printf "10.$number.%s.1\n" {1..250}
	done | bloomnfctl load --list large -
	load one 11.0.0.1
	load two 11.0.0.2
	bloomnfctl rebuild
	stat_is searches 2
	drops 10.79.250.1 11.0.0.{1,2}

	stats rebuilds
	load one 11.0.0.3
	stat_is rebuilds "$rebuilds"
	drops 11.0.0.{2,3}
	passes 11.0.0.1
}

an_odd_prefix_sends_only_its_neighbours_past_the_filter()
{
	bloomnfctl add 45.1.1.0/28 2001:db8::/100
	passes 45.{0,2,255}.1.1 2001:db8:1::1 2001:db9::1
	stat_is wide_lookups 0
	drops 45.1.1.15 2001:db8::1
	stat_is wide_lookups 2
}

run_cases lists_merge_by_themselves_and_count_apart an_index_forgets_a_list_that_has_changed \
	a_new_list_inherits_nothing_from_a_destroyed_one small_lists_merge_without_the_large_one \
	an_odd_prefix_sends_only_its_neighbours_past_the_filter
