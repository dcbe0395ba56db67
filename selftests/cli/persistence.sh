#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# save and restore. Some cases move the clock, which is the guest's own.
. "$(dirname "$0")/../harness/guest.sh"

# Every later release must read this file. Never change it; add another beside it.
VERSION_1=$TOP/selftests/compat/0.1.0/version-1.state

make_lists()
{
	bloomnfctl load --list big "$DATA"/generated-ipv6/0.list
	lines 10.0.0.0/24 10.0.1.3-10.0.1.9 | bloomnfctl load --list feed --interface wan0 -
	bloomnfctl add --list feed --interface wan0 --interface wan1 10.0.3.0/24
	bloomnfctl add --timeout 1h 192.0.2.1 2001:db8::1
	bloomnfctl allow 10.0.0.9
	bloomnfctl add --list marked --action mark --mark 0x80000001 203.0.113.0/24
	bloomnfctl set empty --action count
	bloomnfctl rebuild --fp-rate 0.1%
}

# Everything but counters and times, by other commands than save
describe()
{
	local list

	{
		bloomnfctl lists --json
		for list in allow big feed manual marked; do
			bloomnfctl show --json $list
		done
	} | sed -E 's/"((unique_)?packets|bytes|memory_bytes|age_seconds|timeout_seconds|added_at)":([0-9]+|null)/\1/g'
	echo "$(<$SYSFS/fp_target_ppm)"
}

everything_comes_back_after_rmmod()
{
	local first

	make_lists
	describe >before
	bloomnfctl save state
	read -r first <state
	equal "$first" 'bloomnf-state 1'

	reload_module
	passes 10.0.0.1
	bloomnfctl add --list stray 10.9.9.9
	bloomnfctl restore state
	describe >after
	diff before after
	drops 10.0.0.1 10.0.1.{3,9} 10.0.3.1 192.0.2.1 2001:db8::1
	passes 10.0.0.9 10.0.1.{2,10} 203.0.113.1 10.9.9.9
}

# restore_with_clock_moved SECONDS
restore_with_clock_moved()
{
	reload_module
	date -s "$1 seconds" >/dev/null
	run bloomnfctl restore state
	date -s "$((-$1)) seconds" >/dev/null
	equal "$status" 0
	succeeds bloomnfctl show --json manual
}

pretend_a_reboot()
{
	sed -Ei '2s/ [^ ]+ ([0-9]+)$/ another-boot \1/' state
}

the_wall_clock_counts_only_across_a_reboot()
{
	bloomnfctl add --timeout 10m 10.0.0.1
	bloomnfctl add --timeout 1h 10.0.0.2
	bloomnfctl add 10.0.0.3
	bloomnfctl save >state
	restore_with_clock_moved 7200
	json '.entries | length == 3' '.entries[1].timeout_seconds > 3300'

	pretend_a_reboot
	restore_with_clock_moved 1800
	json '.entries | map(.address) == ["10.0.0.2", "10.0.0.3"]' \
		'.entries[0].timeout_seconds | . > 1500 and . <= 1800' \
		'.entries[1].timeout_seconds == null'
	passes 10.0.0.1
	drops 10.0.0.{2,3}
}

a_clock_that_went_back_lengthens_nothing()
{
	bloomnfctl add --timeout 1h 10.0.0.2
	bloomnfctl save state
	pause 1.5
	restore_with_clock_moved -86400
	json '.entries[0].timeout_seconds | . > 3300 and . < 3600'

	pretend_a_reboot
	restore_with_clock_moved -86400
	json '.entries[0].timeout_seconds < 3600'
}

a_crash_leaves_the_old_file()
{
	local call

	# Older kernels' overlayfs has no unnamed files.
	cd "$(mktemp -d -p /run)"
	bloomnfctl add 10.0.0.1
	bloomnfctl save state
	cp state old
	bloomnfctl load --list big "$DATA"/generated-ipv6/0.list
	for call in write:when=2 fsync /^rename; do
		exits 137 strace -o /dev/null -e "inject=$call:signal=KILL" bloomnfctl save state
		cmp state old
		[ $call = /^rename ] || equal "$(find . -name '*state*' ! -empty)" ./state
	done
	refuses 'No space left' strace -o /dev/null -e inject=fsync:error=ENOSPC bloomnfctl save state
	cmp state old

	bloomnfctl save state
	grep -qx 'list big drop' state
	equal "$(find . -name '*state*')" ./state
}

# The first stalls when it has read everything.
of_two_saves_the_later_stays()
{
	bloomnfctl add 10.0.0.1
	background strace -o trace -e inject=fsync:delay_enter=3s:when=1 bloomnfctl save state
	eventually grep -qs '^fsync' trace
	bloomnfctl add 10.0.0.2
	bloomnfctl save state
	wait $!
	grep -qx 'added 10.0.0.2' state
}

# Each change comes when the save is in the middle of a list.
a_save_finishes_whatever_changes()
{
	local saved

	head -n 30000 "$DATA/hosts/listed" >hosts.txt
	bloomnfctl load --list a hosts.txt
	bloomnfctl add --list b - <hosts.txt
	lines 10.0.0.1 | bloomnfctl load --list c -
	bloomnfctl add --list d 10.0.0.4
	exec {saved}< <(exec timeout 120 bloomnfctl save)
	head -c 20000 <&"$saved" >state
	bloomnfctl del --list a "$(tail -n 1 hosts.txt)"
	lines 10.0.0.2 | bloomnfctl load --force --list c --action allow -
	bloomnfctl destroy d
	head -c 700000 <&"$saved" >>state
	lines 10.0.0.3 | bloomnfctl load --force --list b -
	bloomnfctl del --list b "$(head -n 1 hosts.txt)"
	cat <&"$saved" >>state
	wait $!

	bloomnfctl restore state
	succeeds bloomnfctl lists --json
	json '[.lists[] | [.name, .action, .loaded]] == [["c", "allow", 1], ["a", "drop", 30000],
		["b", "drop", 0]]' '.lists[2].added >= 29999'
	equal "$(bloomnfctl show c)" 10.0.0.2
}

a_bad_file_changes_nothing()
{
	local text length

	bloomnfctl add --list current 10.9.9.9
	text=$(<"$VERSION_1")
	for length in 0 10 16 200 $((${#text} - 3)) ${#text}; do
		printf %s "${text:0:length}" >state
		refuses truncated bloomnfctl restore state
	done
	refuses 'version 3.*upgrade' bloomnfctl restore <<<"${text/state 1/state 3}"
	refuses ':22: ' bloomnfctl restore <<<"${text/203.0.113.0/203.0.113.256}"
	refuses "use 'load'" bloomnfctl restore <<<10.0.0.1
	stat_is lists 1
	equal "$(<$SYSFS/fp_target_ppm)" 10000
	drops 10.9.9.9
	passes 10.0.0.1 192.0.2.1
}

a_version_1_file_is_still_read()
{
	bloomnfctl restore "$VERSION_1"
	drops 10.0.0.{0,255} 10.0.1.{3,9} 10.0.2.1 10.0.3.7 2001:db8::1 192.0.2.{1,3}
	passes 10.0.0.9 2001:db8::9 10.0.1.{2,10} 192.0.2.2 203.0.113.1
	equal "$(<$SYSFS/fp_target_ppm)" 1000
	succeeds bloomnfctl lists --json
	json '[.lists[] | [.name, .action, .mark, .interfaces, .loaded, .added]] == [
		["allow", "allow", 0, [], 0, 2], ["feed", "drop", 0, ["wan0", "wan1"], 4, 1],
		["manual", "drop", 0, [], 0, 2], ["marked", "mark", 16, [], 0, 1],
		["trial", "count", 0, [], 0, 0]]' '.lists[1].age_seconds > 3600'
}

run_cases everything_comes_back_after_rmmod the_wall_clock_counts_only_across_a_reboot \
	a_clock_that_went_back_lengthens_nothing a_crash_leaves_the_old_file \
	of_two_saves_the_later_stays a_save_finishes_whatever_changes \
	a_bad_file_changes_nothing a_version_1_file_is_still_read
