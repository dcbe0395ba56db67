#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --revert-after and confirm. A case takes its time under an hour's delay, and then cuts that short.
. "$(dirname "$0")/../harness/guest.sh"
. "$TOP/selftests/harness/shortage.sh"

is_settled()
{
	[[ $(bloomnfctl lists --json) != *'"revert_seconds":'[1-9]* ]]
}

# revert_now LIST...
revert_now()
{
	local list

	for list; do
		bloomnfctl set "$list" --revert-after 1ms
	done
	eventually is_settled
}

# The saved state, without what time and packets change
saved()
{
	bloomnfctl save | sed -E '/^(saved|packets|matched|added-at) /d; s/^(age-ms|added [^ ]+) [0-9]+$/\1 TIME/'
}

a_lock_out_ends_with_no_process_left()
{
	refuses 'connected subnet' bloomnfctl add --revert-after 5 198.18.0.0/24
	refuses 'above 0' bloomnfctl add --revert-after 0 10.0.0.1
	refuses 'above 0' bloomnfctl add --revert-after -1 10.0.0.1
	succeeds bloomnfctl add --force --revert-after 3 198.18.0.0/24
	says 'reverted in 3s'
	answers wan 198.18.0.1
	stat_holds dropped '> 0'
	eventually stat_holds lists '== 0'
	refuses 'has been reverted' bloomnfctl confirm
	succeeds dmesg
	says 'bloomnf: reverted the unconfirmed change to list manual'
}

an_unconfirmed_change_is_in_force_but_never_saved()
{
	local before

	bloomnfctl load --list feed --replies allow - <<<$'10.0.0.0/24\n2001:db8::/64'
	bloomnfctl add --timeout 1h --comment old 10.1.0.1 2001:db8:1::1
	before=$(saved)
	bloomnfctl load --list feed --replies drop --revert-after 1h - <<<10.0.1.0/24
	bloomnfctl load --list feed --revert-after 1h - <<<10.0.2.0/24
	bloomnfctl add --comment new --revert-after 1h 10.1.0.{1,2} 2001:db8:1::{1,2}
	bloomnfctl load --list new --revert-after 1h - <<<10.2.0.1
	drops 10.0.2.1 10.1.0.{1,2} 10.2.0.1 2001:db8:1::2
	passes 10.0.0.1 2001:db8::1
	equal "$(saved)" "$before"
	succeeds bloomnfctl lists --json
	json '.lists | all(.revert_seconds > 3000)'

	revert_now feed manual new
	equal "$(saved)" "$before"
	drops 10.1.0.1 2001:db8:1::1
	passes 10.0.{1,2}.1 10.1.0.2 10.2.0.1 2001:db8:1::2
	succeeds bloomnfctl query 10.0.0.1 2001:db8::1
	says 'except replies'
}

del_and_flush_warn_that_a_revert_brings_addresses_back()
{
	bloomnfctl load --list feed - <<<10.1.0.1
	bloomnfctl load --list feed --revert-after 1h - <<<10.1.0.0/24
	succeeds bloomnfctl del 10.1.0.1
	says 'an earlier change to list feed will be reverted'
	succeeds bloomnfctl flush feed
	says 'an earlier change to list feed will be reverted'
	revert_now feed
	drops 10.1.0.1
	passes 10.1.0.2
}

other_changes_outlast_a_revert()
{
	local expected

	bloomnfctl add --timeout 1h 10.0.0.{4,5}
	bloomnfctl load --list feed - <<<10.1.0.1
	bloomnfctl add --revert-after 1h 10.0.0.{1,2,4}
	bloomnfctl set feed --action count --revert-after 1h
	bloomnfctl add --list kept --revert-after 1h 10.2.0.1
	bloomnfctl add --list gone --port tcp/22 --revert-after 1h 10.3.0.1

	succeeds bloomnfctl add --timeout 1h 10.0.0.{2,3}
	says 'an earlier change to list manual will be reverted'
	bloomnfctl del 10.0.0.{4,5}
	bloomnfctl load --list feed - <<<10.1.0.2
	bloomnfctl add --list kept 10.2.0.2
	bloomnfctl add --list gone 10.3.0.2
	bloomnfctl add --list other 10.4.0.1
	expected=$(lines 'list feed drop' 'age-ms TIME' 'loaded 10.1.0.2' 'list kept drop' 'added 10.2.0.2' \
		'list manual drop' 'added 10.0.0.'{2,3}' TIME' 'list other drop' 'added 10.4.0.1' end)
	equal "$(saved | tail -n +3)" "$expected"
	revert_now manual feed kept gone
	equal "$(saved | tail -n +3)" "$expected"
	drops 10.0.0.{2,3} 10.1.0.2 10.2.0.2 10.4.0.1
	passes 10.0.0.{1,4,5} 10.1.0.1 10.2.0.1
}

# The module says so before it takes the list out of the filter, which is long work.
a_ban_in_the_midst_of_a_revert_stays()
{
	local line messages

	hosts 20 100000 | bloomnfctl load --force --list manual --revert-after 1h -
	mkfifo messages
	background sh -c 'exec dmesg --follow-new >messages'
	exec {messages}<messages
	background bloomnfctl set manual --revert-after 1s
	while read -r -u "$messages" line && [[ $line != *reverted* ]]; do :; done
	echo 10.0.0.1 >/sys/kernel/bloomnf/add
	exec {messages}<&-
	eventually is_settled
	drops 10.0.0.1
	passes 20.0.0.0
}

a_confirmed_change_stays()
{
	bloomnfctl add --revert-after 1h 10.0.0.1
	bloomnfctl load --list feed --revert-after 1h - <<<10.1.0.1
	succeeds bloomnfctl confirm --dry-run
	says 'would confirm .* feed' 'would confirm .* manual'
	succeeds bloomnfctl confirm --json manual
	json .changed
	refuses 'no change to list manual' bloomnfctl confirm manual
	succeeds bloomnfctl lists
	says 'list feed will be reverted in (1h|59m)'
	bloomnfctl confirm
	revert_now manual feed
	drops 10.0.0.1 10.1.0.1
	equal "$(saved | grep -c ' 10\.[01]\.0\.1$')" 2
}

# Under the debug kernel, this also shows that nothing leaks.
a_revert_does_not_outlive_its_list()
{
	bloomnfctl load --list feed - <<<10.1.0.1
	bloomnfctl save state
	bloomnfctl load --list feed --revert-after 1h - <<<10.1.0.2
	bloomnfctl restore state
	bloomnfctl add --comment why --revert-after 1h 10.0.0.1
	bloomnfctl destroy manual
	bloomnfctl add 10.0.0.1
	is_settled
	seq -f '2001:db8::%g' 3000 | bloomnfctl add --revert-after 1ms -
	eventually is_settled
	stat_is entries 2
	bloomnfctl add --comment why --revert-after 1h 10.0.0.{1,2}
	bloomnfctl load --list feed --revert-after 1h - <<<10.1.0.2
	unload_module
}

a_later_policy_does_not_take_confirmed_entries_with_it()
{
	bloomnfctl allow --revert-after 1h 192.0.2.1
	bloomnfctl allow 192.0.2.3
	bloomnfctl set allow --port tcp/22 --revert-after 1h
	revert_now allow
	succeeds bloomnfctl show --json allow
	json '.ports == [] and [.entries[].address] == ["192.0.2.3"]'
}

run_cases a_later_policy_does_not_take_confirmed_entries_with_it \
	a_lock_out_ends_with_no_process_left an_unconfirmed_change_is_in_force_but_never_saved \
	other_changes_outlast_a_revert a_ban_in_the_midst_of_a_revert_stays \
	a_confirmed_change_stays a_revert_does_not_outlive_its_list \
	del_and_flush_warn_that_a_revert_brings_addresses_back
