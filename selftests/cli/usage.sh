#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# bloomnfctl as a user meets it: its messages, its completion and the examples in its manuals.
. "$(dirname "$0")/../harness/guest.sh"

setup()
{
	add_wan
}

a_missing_module_or_privilege_is_named_with_its_remedy()
{
	local nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

	refuses 'needs root.*sudo' "${nobody[@]}" bloomnfctl lists
	succeeds "${nobody[@]}" --inh-caps +net_admin --ambient-caps +net_admin bloomnfctl add ::5
	rmmod bloomnf
	refuses 'not loaded.*systemctl start bloomnf.*modprobe bloomnf.*nor saved' bloomnfctl
	succeeds "${nobody[@]}" bloomnfctl parse - <<<192.0.2.1
	equal "$out" 192.0.2.1
}

standard_input_is_read_as_a_plain_list()
{
	printf '\xef\xbb\xbf192.0.2.1\r# x\r192.0.2.3 a note\r192.0.2.5, 192.0.2.7\r' | bloomnfctl add -
	stat_is entries 4
	printf '192.0.2.1\r\n192.0.2.3' | iconv -t UTF-16 | bloomnfctl del -
	stat_is entries 2
	succeeds bloomnfctl query - < <(printf '\xef\xbb\xbf192.0.2.5\r192.0.2.7\r')
	says '192.0.2.7'
	refuses 'input:2: .*words stand among' bloomnfctl add - <<<$'192.0.2.9\n192.0.2.11 or 192.0.2.13'
	refuses 'needs a slash' bloomnfctl add - <<<'192.0.2.0 24'
	refuses 'only in files' bloomnfctl add - <<<'!192.0.2.9'
	refuses 'NUL bytes' bloomnfctl add - < <(echo 192.0.2.9 | iconv -t UTF-16LE)
	stat_is entries 2
}

a_bad_command_line_changes_nothing()
{
	refuses 'names are not resolved' bloomnfctl add 192.0.2.1 example.net
	refuses "standard input:2: '192.0.2'" bloomnfctl add - <<<$'192.0.2.1\n192.0.2'
	refuses 'write --force in full' bloomnfctl add --forc 192.0.2.1
	refuses 'write --list in full' bloomnfctl add --lis=a-long-name 192.0.2.1
	refuses 'add takes no --invert' bloomnfctl add --invert 192.0.2.1
	refuses 'at most 16 sets' bloomnfctl load --list a --set=s{1..17} - <<<192.0.2.1
	refuses 'name one with --list' bloomnfctl load - <<<192.0.2.1
	refuses 'repeat --interface' bloomnfctl set a --interface wan0,lan0
	refuses 'repeat --interface' bloomnfctl set a --interface 'w*n0'
	refuses 'repeat --interface' bloomnfctl add --interface wan+ 192.0.2.1
	stat_is lists 0
	ip link add odd,name type veth
	succeeds bloomnfctl set a --interface odd,name
	ip link del odd,name
}

add_and_load_say_when_they_change_a_policy()
{
	succeeds bloomnfctl add --action drop 192.0.2.1
	equal "$err" ''
	succeeds bloomnfctl add --action count 192.0.2.2
	says "list manual changed from 'drop on any' to 'count on any'"
	succeeds bloomnfctl load --force --json --list manual --interface wan0 --interface lo - <<<::5
	says "from 'count on any' to 'count on (wan0,lo|lo,wan0)'"
	succeeds bloomnfctl add --action count --interface lo --interface wan0 192.0.2.3
	equal "$out$err" ''
}

add_and_load_keep_an_allow_list_as_it_is()
{
	bloomnfctl set office --action allow
	bloomnfctl add --list office --port tcp/22 192.0.2.1
	bloomnfctl load --list office --mark 1 - <<<192.0.2.2
	succeeds bloomnfctl show --json office
	json '.action == "allow" and (.entries | length == 2)'
}

a_vast_prefix_with_host_bits_is_refused()
{
	local command

	bloomnfctl add 192.0.2.77/24
	for command in add 'add --force' allow del query; do
		# shellcheck disable=SC2086 # a command and its option
		refuses "'198.51.100.0/2' would be all of 192.0.0.0/2" bloomnfctl $command 198.51.100.0/2
	done
	refuses 'would be all of 2000::/3' bloomnfctl add 2001:db8::/3
	stat_is lists 1
	equal "$(bloomnfctl show manual)" 192.0.2.0/24
	succeeds bloomnfctl add --action count 192.0.0.0/2
}

one_family_does_not_replace_the_other_by_accident()
{
	lines 192.0.2.1 >bad.v4.txt
	lines 2001:db8::1 >bad.v6.txt
	bloomnfctl load bad.v4.txt
	refuses 'lose all its IPv4 entries.*give both files' bloomnfctl load bad.v6.txt
	exits 2 bloomnfctl load --dry-run --json bad.v6.txt
	json '[.objections[].guard] == ["family"]'
	succeeds bloomnfctl query 192.0.2.1
	bloomnfctl load bad.v4.txt bad.v6.txt
	refuses 'lose all its IPv6 entries' bloomnfctl load bad.v4.txt
	succeeds bloomnfctl query 192.0.2.1 2001:db8::1

	bloomnfctl load --list bad bad.v6.txt
	exits 1 bloomnfctl query 192.0.2.1
	# A load leaves added entries alone, so these cannot be lost.
	bloomnfctl add --list bad 192.0.2.2
	succeeds bloomnfctl load bad.v6.txt
}

adding_nothing_makes_no_list()
{
	succeeds bloomnfctl add - </dev/null
	equal "$out$err" ''
	succeeds bloomnfctl add --action count - <<<'# none'
	says 'nothing changed'
	stat_is lists 0
}

a_table_has_its_headings_without_any_row()
{
	succeeds bloomnfctl lists
	equal "$out" 'LIST  ACTION  INTERFACES  ENTRIES  LOADED  ADDED  PACKETS  UNIQUE  BYTES  MEMORY  AGE'
	bloomnfctl attach --mode ingress wan0
	succeeds bloomnfctl attach
	equal "$out" "$(lines 'INTERFACE  MODE     HOOK' 'wan0       ingress  ingress')"
}

del_says_what_it_left()
{
	bloomnfctl load --list feed - <<<192.0.2.0/24
	bloomnfctl add 192.0.2.0/28
	bloomnfctl allow 203.0.113.7
	succeeds bloomnfctl del 192.0.2.1
	says 'list feed; its next load will undo this' 'still blocked by 192.0.2.0/28 on list manual'
	succeeds bloomnfctl del 203.0.113.7
	says "stays allowed; 'del --list allow'"
	succeeds bloomnfctl del 203.0.113.8
	equal "$out$err" ''
}

inverting_one_family_warns_of_the_other()
{
	succeeds bloomnfctl parse --invert - <<<192.0.2.0/24
	says 'hold no IPv6 address' 2000::/3
	says_not 'no IPv4'
}

more_adds_take_no_more_requests()
{
	seq -f '2001:db8:1::%g' 300 | strace -o few -e trace=sendto bloomnfctl add -
	seq -f '2001:db8::%g' 9700 >addresses
	strace -o many -e trace=sendto bloomnfctl add - <addresses
	stat_is entries 10000
	equal "$(wc -l <many)" "$(wc -l <few)"
}

a_save_succeeds_while_bans_arrive()
{
	seq -f '2001:db8::%g' 9999 | bloomnfctl add -
	# shellcheck disable=SC2016 # for the inner shell
	background bash -c 'while :; do echo 10.0.$((i / 256 % 256)).$((i++ % 256)) >"$0"; done' \
		$SYSFS/add
	eventually stat_holds entries '> 10010'
	succeeds bloomnfctl save state
	equal "$(grep -c '^added 2001:' state)" 9999
}

# completes 'WORDS' 'EXPECTED'
# WORDS are split as bash splits them; after a last blank, an empty word is completed.
completes()
{
	local COMP_WORDS COMP_CWORD COMPREPLY

	read -ra COMP_WORDS <<<"bloomnfctl $1"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	# An interactive shell has no "set -e".
	_bloomnfctl bloomnfctl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
	equal "${COMPREPLY[*]}" "$2"
}

bash_completes_commands_options_and_lists()
{
	# shellcheck source=/dev/null
	. "$TOP/userspace/completion/bloomnfctl.bash"
	bloomnfctl add 192.0.2.1
	bloomnfctl set mail
	bloomnfctl set feed
	completes re 'report rebuild restore'
	completes 'show ' 'feed mail manual'
	completes '--action count set ma' 'mail manual'
	completes 'add 192.0.2.1 --list f' feed
	completes 'add --list = man' manual
	completes 'load --s' '--set --strict --skip-private'
	completes 'parse --ig' --ignore-conditions
	completes 'set feed --action c' count
	completes 'set feed --interface w' wan0
	completes 'parse --format ipt' 'iptables iptables-list'
	completes 'add --timeout ' ''
	completes '--over 9/s autoban f' feed
	rmmod bloomnf
	completes 'show ' ''
}

migrated_entries_can_be_deleted_one_by_one()
{
	ipset create blocklist hash:net
	printf 'add blocklist %s\n' 192.0.2.{2,3} '192.0.2.9 nomatch' | ipset restore
	eval "$(grep '^ipset save .*bloomnfctl add' "$TOP/docs/migrating.md")"
	ipset destroy blocklist
	bloomnfctl del 192.0.2.2
	succeeds bloomnfctl query 192.0.2.3
	stat_is entries 1
}

run_cases a_missing_module_or_privilege_is_named_with_its_remedy \
	standard_input_is_read_as_a_plain_list a_bad_command_line_changes_nothing del_says_what_it_left \
	add_and_load_say_when_they_change_a_policy adding_nothing_makes_no_list \
	add_and_load_keep_an_allow_list_as_it_is a_vast_prefix_with_host_bits_is_refused \
	one_family_does_not_replace_the_other_by_accident a_table_has_its_headings_without_any_row \
	inverting_one_family_warns_of_the_other more_adds_take_no_more_requests \
	a_save_succeeds_while_bans_arrive bash_completes_commands_options_and_lists \
	migrated_entries_can_be_deleted_one_by_one
