#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# At the memory cap. With VOLUME=full, the cap is 8 MiB and the list has a million entries.
. "$(dirname "$0")/../harness/guest.sh"
. "$TOP/selftests/harness/shortage.sh"

if is_full_volume; then
	CAP=8 LOADED=1000000
else
	CAP=1 LOADED=110000
fi

before_case()
{
	reload_module max_memory_mb=$CAP
	[ -e feed ] || hosts 20 $LOADED >feed
	bloomnfctl load --force feed
	bloomnfctl add --list feed 21.0.0.0/24
	lines 22.0.0.0/8 | bloomnfctl load --force --list wide -
	ban_until_refused 'memory cap'
	stat_holds memory_bytes "<= $CAP << 20"
}

what_ran_is_restored()
{
	local before

	bloomnfctl allow 20.0.0.0 2001:db8::/33
	bloomnfctl del 22.0.{1..200}.1
	stats entries
	before=$entries
	bloomnfctl save state
	bloomnfctl restore state
	reload_module max_memory_mb=$CAP
	bloomnfctl restore state
	stat_is entries "$before"
	drops 20.0.0.2 30.0.0.0
	passes 20.0.0.0

	# A state that really is too large says so.
	sed -En '/^list feed/,/^list/{s/^list feed/&2/p;/^loaded/p}' state >second_feed
	sed -i -e '3r second_feed' state
	refuses 'max_memory_mb.*nothing changed' bloomnfctl restore state
	stat_is entries "$before"
}

whatever_unblocks_or_frees_works()
{
	whatever_unblocks_works
	bloomnfctl del 20.0.0.4
	bloomnfctl add --timeout 1d 30.0.0.0
	lines 20.0.0.6 | bloomnfctl load --list friends --action allow -
	passes 20.0.0.{4,6}

	bloomnfctl load --force feed
	hosts 23 $((LOADED / 2)) | refuses 'memory cap' bloomnfctl load --force --list more -
	hosts 23 $((LOADED * 9 / 10)) | bloomnfctl load --force --list feed -
	drops 23.0.0.0
	ban_until_refused 'memory cap'
	bloomnfctl save state
	whatever_frees_works
	bloomnfctl restore state
	restore_nothing
}

nothing_grows_beyond_a_restore()
{
	hosts 22 $((CAP * 100000)) | refuses 'memory cap' bloomnfctl del --list wide -
	bloomnfctl load --list friends --action allow feed
	refuses 'memory cap' bloomnfctl set --force --action drop friends
	bloomnfctl save state
	reload_module max_memory_mb=$CAP
	bloomnfctl restore state
}

a_revert_keeps_its_room()
{
	lines 23.0.0.1 | bloomnfctl load --force --list feed --revert-after 1h -
	hosts 24 $((LOADED / 2)) >half
	refuses 'memory cap' bloomnfctl load --force half
	bloomnfctl confirm
	bloomnfctl load --force half
}

# Each needs more than one request.
a_large_change_that_fails_changes_nothing()
{
	reload_module max_memory_mb=23
	awk 'BEGIN { for (i = 0; i < 280000; i++)
		print "20." int(i / 16384) "." int(i / 64) % 256 "." i % 64 * 4 }' >many
	refuses 'memory cap' bloomnfctl add --force - <many
	stat_is lists 0

	echo 1 >/sys/module/bloomnf/parameters/max_memory_mb
	lines 20.0.0.0/8 | bloomnfctl load --force --list wide -
	bloomnfctl add --list wide 20.0.0.0
	refuses 'memory cap' bloomnfctl del --force --list wide - <many
	stat_is entries 2

	echo 32 >/sys/module/bloomnf/parameters/max_memory_mb
	bloomnfctl add --force - <many
	stat_is entries 280002
	succeeds bloomnfctl query --json 20.0.0.4 "$(tail -n 1 many)"
	json '.results | map(.matches[0].entries[0].added_at > 0) == [true, true]'
}

run_cases a_large_change_that_fails_changes_nothing what_ran_is_restored \
	nothing_grows_beyond_a_restore whatever_unblocks_or_frees_works a_revert_keeps_its_room
