#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Entries that expire. However slow the guest is, no case depends on being in time.
. "$(dirname "$0")/../harness/guest.sh"

is_unblocked()
{
	! echo "$1" 2>/dev/null >$SYSFS/query
}

timeouts_are_read_as_people_write_them()
{
	local item number=0 start=$SECONDS filters=() slack

	for item in 600=600 10m=600 1h30m=5400 38m55.63s=2336 2629800.0=2629800 4w=2419200 \
		365d=31536000; do
		bloomnfctl add --timeout "${item%=*}" 10.0.0.$number
		filters+=(".entries[$((number++))].timeout_seconds - ${item#*=}")
	done
	bloomnfctl add --timeout -1 10.0.0.7
	succeeds bloomnfctl show --json manual
	slack=$((SECONDS - start + 1))
	json "${filters[@]/%/ | . <= 0 and . >= -$slack}" \
		'.entries[7] | .address == "10.0.0.7" and .timeout_seconds == null'
	drops 10.0.0.{0..7}
}

a_bad_timeout_adds_nothing()
{
	local timeout

	for timeout in 0 0s -5 10x '' 1e3 9999w; do
		refuses 'timeout.*(write|for ever)' bloomnfctl add --timeout "$timeout" 10.0.0.1
	done
	passes 10.0.0.1
}

adding_again_keeps_the_later_expiry()
{
	bloomnfctl add --timeout 2s 10.0.0.{1,2,3} 2001:db8::{1,2}
	bloomnfctl add --timeout 1h 10.0.0.2 2001:db8::2
	bloomnfctl add 10.0.0.3
	bloomnfctl add --timeout 1s 10.0.0.{2,3,4} 2001:db8::2
	eventually is_unblocked 10.0.0.1
	eventually is_unblocked 10.0.0.4
	passes 10.0.0.{1,4} 2001:db8::1
	drops 10.0.0.{2,3} 2001:db8::2
	succeeds bloomnfctl show --json manual
	json '.entries | map(.timeout_seconds) | length == 3 and .[0] > 3000 and .[1] == null'

	eventually stat_holds entries '== 3'
	bloomnfctl add --timeout 1h 10.0.0.1
	drops 10.0.0.1
}

# GC frees an entry at the next whole second. This is false if that comes too soon. The
# file's clocks are ahead of ours, so that its timeout starts when it is restored.
packets_pass_before_GC()
{
	lines 'bloomnf-state 1' 'saved 9999999999999 unknown 9999999999999' 'fp-target-ppm 10000' \
		'list manual drop' 'added 10.0.0.2 600' end | bloomnfctl restore
	eventually is_unblocked 10.0.0.2
	stats packets dropped
	eventually stat_holds packets "> $packets + 100"
	# One packet may have been half way.
	stat_holds dropped "<= $dropped + 1" && stat_holds dropped '> 0' && stat_holds entries '> 0'
}

an_entry_stops_blocking_before_GC_frees_it()
{
	background traffic -q -n 1000000000 10.0.0.2
	eventually packets_pass_before_GC
	eventually stat_holds entries '== 0'
}

a_crowd_expires_together_and_stalls_nothing()
{
	local count=10000 timeout

	! is_full_volume || count=100000
	head -n $count "$DATA/hosts/listed" >crowd
	bloomnfctl add 10.0.0.1
	for timeout in 3 10 40; do
		bloomnfctl add --timeout $timeout - <crowd
		stats entries
		((entries != count + 1)) || break
	done
	equal "$entries" $((count + 1))

	eventually still_serves_and_has_freed_them
	passes -n 10000 -f crowd
	eventually stat_holds stale_keys '== 0'
}

still_serves_and_has_freed_them()
{
	drops -n 100 10.0.0.1
	passes -n 100 10.0.0.2
	succeeds bloomnfctl add 10.0.0.1
	stat_holds entries '== 1'
}

run_cases timeouts_are_read_as_people_write_them a_bad_timeout_adds_nothing \
	adding_again_keeps_the_later_expiry an_entry_stops_blocking_before_GC_frees_it \
	a_crowd_expires_together_and_stalls_nothing
