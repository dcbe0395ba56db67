#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What an added entry keeps besides its prefix: a comment, the time of adding, and a count.
. "$(dirname "$0")/../harness/guest.sh"

each_entry_counts_its_own_packets()
{
	local start=$EPOCHSECONDS

	bloomnfctl add 10.0.0.1 10.0.0.0/24 10.0.0.0/13 2001:db8::1 2001:db8::/57
	bloomnfctl add --list ssh --port tcp/22 10.0.0.1
	drops 10.0.0.{1,2} 10.1.0.1 2001:db8::{1,2}
	succeeds bloomnfctl show --json manual
	json '.entries | map(.packets) == [3, 2, 1, 2, 1]' \
		".entries | all(.comment == null and $start - 1 <= .added_at and .added_at <= $EPOCHSECONDS)"
	succeeds bloomnfctl query 10.0.0.1
	says 'added 10.0.0.0/24, since 2[-0-9 :]+, 2 packets' 'ssh.* 0 packets'
	bloomnfctl zero manual
	succeeds bloomnfctl show --json manual
	json '.entries | all(.packets == 0)'
}

a_renewal_keeps_all_but_what_it_gives()
{
	lines 'bloomnf-state 2' 'saved 0 unknown 0' 'fp-target-ppm 10000' 'list manual drop' \
		'added 10.0.0.1' 'added-at 1000' 'packets 7' 'comment old' 'added 10.0.0.2' 'comment old' end |
		bloomnfctl restore
	bloomnfctl add --comment new 10.0.0.1
	bloomnfctl add 10.0.0.2
	drops 10.0.0.1
	succeeds bloomnfctl show --json manual
	json '.entries | map(.comment, .added_at, .packets) == ["new", 1000, 8, "old", null, 0]'
	bloomnfctl del 10.0.0.{1,2}
	bloomnfctl add 10.0.0.1
	succeeds bloomnfctl show --json manual
	json '.entries | map(.comment, .added_at > 1000, .packets) == [null, true, 0]'
}

both_entries()
{
	bloomnfctl show --json manual
	exits 1 bloomnfctl query 10.0.0.2
	echo "$out"
}

a_comment_stays_text()
{
	local before longest text=$'a "b" \\ 100%41 $(c)\nend\n\e[2J\xc2\x9b\xe2\x80\xae é'

	printf -v longest '\xff%.0s' {1..255}
	bloomnfctl add --comment "$text" 10.0.0.1
	bloomnfctl allow --comment "$longest" 10.0.0.2
	refuses 'at most 255 bytes' bloomnfctl add --comment "x$longest" 10.0.0.3
	drops 10.0.0.1
	succeeds bloomnfctl query 10.0.0.1
	equal "${out#*packet, }" '"a \"b\" \\ 100%41 $''(c)\x0aend\x0a\x1b[2J\xc2\x9b\xe2\x80\xae é"'
	equal "$(bloomnfctl show manual)" 10.0.0.1
	before=$(both_entries)
	equal "$(bloomnfctl show --json manual | jq -j '.entries[0].comment')" "$text"

	bloomnfctl save state
	reload_module
	bloomnfctl restore state
	equal "$(both_entries)" "$before"
	refuses 'two hexadecimal digits' bloomnfctl restore <(sed 's/^comment a.*/comment a%4/' state)
	refuses 'zero byte' bloomnfctl restore <(sed 's/^comment a.*/comment a%00/' state)
	refuses "after an 'added' line" bloomnfctl restore <(sed '/^added /d' state)
}

comments_count_against_the_memory_cap()
{
	local longest

	printf -v longest 'x%.0s' {1..255}
	reload_module max_memory_mb=1
	seq -f '2001:db8::%g' 3000 >addresses
	bloomnfctl add - <addresses
	refuses 'memory cap' bloomnfctl add --comment "$longest" - <addresses
	bloomnfctl add --comment short - <addresses
}

run_cases each_entry_counts_its_own_packets a_renewal_keeps_all_but_what_it_gives \
	a_comment_stays_text comments_count_against_the_memory_cap
