#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The guards refuse what would harm, leave the old state in force, and let all else through.
# Also load's --dry-run, --skip-private and --invert.
. "$(dirname "$0")/../harness/guest.sh"

CLIENT=203.0.113.9
SESSION="$CLIENT 50000 198.18.0.1 22"

setup()
{
	add_wan
	add_lan
	add_sink
	ip -batch - <<-EOF
		route add default via 198.18.0.2
		route add ::/0 via 2001:2::2
	EOF
	[ -d $SYSFS ] || insmod "$BLOOMNF_KO"
	lines 'bloomnf-state 1' 'saved 0 unknown 0' 'fp-target-ppm 10000' end >"$WORK/.no-lists"
}

# The guards are the tool's, so a case needs no fresh module, which is slow to come by.
reload_module()
{
	bloomnfctl restore .no-lists
}

over_ssh()
{
	SSH_CONNECTION=$SESSION bloomnfctl "$@"
}

# hosts FIRST COUNT
# Addresses in 11.0.0.0/16 that do not touch, so that each is an entry.
hosts()
{
	local i

	for ((i = 2 * $1; i < 2 * ($1 + $2); i += 2)); do
		echo "11.0.$((i / 256)).$((i % 256))"
	done
}

# guarded REGEX COMMAND...
# Refused with the cause and the way out, and no list or entry has come or gone.
guarded()
{
	local entries lists

	stats entries lists
	refuses "$@"
	says --force
	stat_is entries "$entries"
	stat_is lists "$lists"
}

what_is_no_list_is_refused_even_by_force()
{
	local file

	lines 192.0.2.1 >feed
	bloomnfctl load feed
	: >empty
	lines '<!DOCTYPE html>' '<html><body>Error 503 for 192.0.2.7</body></html>' >page
	lines '0.0.0.0 ads.example.net' '0.0.0.0 track.example.net' >domains
	hosts 0 200 | gzip >whole.gz
	head -c 200 whole.gz >cut.gz
	for file in empty page domains cut.gz; do
		refuses "$file" bloomnfctl load --force --list feed "$file"
	done
	lines 192.0.2.2 >good
	refuses page bloomnfctl load --force --list feed good page
	succeeds bloomnfctl show feed
	equal "$out" 192.0.2.1
	drops 192.0.2.1
}

losing_more_than_half_is_refused()
{
	hosts 0 100 >feed
	hosts 0 49 >less
	hosts 0 50 >half
	bloomnfctl load feed
	guarded 'shrink from 100 entries to 49' bloomnfctl load --list feed less
	drops 11.0.0.198
	succeeds bloomnfctl load --list feed half
	passes 11.0.0.198

	bloomnfctl load feed
	succeeds bloomnfctl load --force --list feed less
	stat_is entries 49
}

a_small_list_may_shrink_and_added_entries_do_not_count()
{
	hosts 0 99 >feed
	bloomnfctl load feed
	bloomnfctl add --list feed 12.0.0.{1..200}
	succeeds bloomnfctl load --list feed - <<<192.0.2.1
	stat_is entries 201
}

aggregation_and_turnover_are_no_loss()
{
	hosts 0 256 >feed
	hosts 1000 256 >others
	bloomnfctl load feed
	lines 11.0.0.0/25 >quarter
	guarded shrink bloomnfctl load --list feed quarter
	lines 11.0.0.0/24 >half
	succeeds bloomnfctl load --list feed half
	bloomnfctl load feed
	succeeds bloomnfctl load --list feed others
}

# growth_is_bounded IPv4|IPv6
growth_is_bounded()
{
	local old=12.0.0.0/7 most=11.0.0.0/8 one=192.0.2.1 moved=14.0.0.0/7 limit=/8

	[ "$1" = IPv4 ] || old=2400::/11 most=2600::/12 one=2001:db8::1 moved=2800::/11 limit=/12
	lines $old >feed
	succeeds bloomnfctl load feed
	lines $old $most $one >much
	guarded "grow by .* $1 addresses, more than a $limit" bloomnfctl load --list feed much
	passes $one
	lines $moved >elsewhere
	guarded grow bloomnfctl load --list feed elsewhere
	lines $old $most >enough
	succeeds bloomnfctl load --list feed enough
	bloomnfctl load feed
	succeeds bloomnfctl load --force --list feed much
	drops $one
}

a_first_load_may_be_any_size()
{
	lines 12.0.0.0/6 2400::/6 >feed
	bloomnfctl add --list feed 192.0.2.1
	succeeds bloomnfctl load feed
	bloomnfctl flush feed
	succeeds bloomnfctl load feed
}

reloading_everything_is_no_growth()
{
	lines 0.0.0.0/0 ::/0 >feed
	lines 192.0.2.1 >one
	bloomnfctl load --action count feed
	succeeds bloomnfctl load feed
	bloomnfctl load --list feed one
	guarded 'IPv4.*IPv6' bloomnfctl load feed
}

plain_bans_just_work()
{
	succeeds over_ssh add 10.0.0.5
	equal "$err" ''
	# Neighbours, most of a subnet, the host's own address, loopback and link-local space
	succeeds over_ssh add 198.18.0.3 203.0.113.8 198.19.0.0/25 198.19.0.1 127.0.0.0/8 ::1 fe80::/10
	drops 10.0.0.5 198.18.0.3
	passes $CLIENT 198.18.0.2
}

the_ssh_client_is_protected()
{
	guarded "your SSH client $CLIENT on wan0.*allow $CLIENT" over_ssh add 192.0.2.1 203.0.113.0/24
	lines 203.0.0.0/16 >feed
	guarded 'SSH client' over_ssh load feed
	passes $CLIENT 192.0.2.1
	succeeds over_ssh load --force feed
	drops $CLIENT
}

the_ssh_client_is_found_in_every_form()
{
	SSH_CLIENT="$CLIENT 50000 22" refuses 'SSH client' bloomnfctl add $CLIENT
	SESSION="::ffff:$CLIENT 1 ::ffff:198.18.0.1 22" refuses 'SSH client' over_ssh add $CLIENT
	SESSION='2001:db8::9 1 2001:2::1 22' \
		refuses 'SSH client 2001:db8::9 on wan0' over_ssh add 2001:db8::/32
	SESSION='fe80::9%lan0 1 fe80::1%lan0 22' \
		refuses 'SSH client fe80::9 on lan0' over_ssh add fe80::/10
	SESSION='127.0.0.1 1 127.0.0.1 22' succeeds over_ssh add 127.0.0.0/8
	SESSION=nonsense succeeds over_ssh add $CLIENT
}

# As under sudo: only the grandparent knows. "exit" keeps each shell from a mere exec.
the_ssh_client_is_found_through_a_cleared_environment()
{
	local inner="bloomnfctl add $CLIENT; exit"

	SSH_CONNECTION=$SESSION guarded 'SSH client' sh -c "env -i PATH='$PATH' sh -c '$inner'; exit"
	succeeds sh -c "env -i PATH='$PATH' sh -c '$inner'; exit"
}

gateways_are_protected()
{
	guarded 'default gateway 198.18.0.2 on wan0' bloomnfctl add 198.18.0.2
	guarded 'default gateway 2001:2::2 on wan0' bloomnfctl add 2001:2::/120
	answers wan 198.18.0.1
	succeeds bloomnfctl add --force 198.18.0.2
	drops 198.18.0.2
}

# Makes a namespace "other" from the ip commands on standard input, with two links.
other_host()
{
	[ ! -e /run/netns/other ] || ip netns delete other
	add_netns other
	{
		lines 'link add eth0 type veth peer name eth1' 'link set '{eth0,eth1,lo}' up' \
			'address add 192.168.1.10/24 dev eth0' \
			'address add 192.168.2.10/24 dev eth1'
		cat
	} | ip -n other -batch -
}

gateways_are_found_in_every_kind_of_route()
{
	other_host <<-EOF
		route add default nexthop via 192.168.1.1 nexthop via 192.168.2.1
		route add default via 192.168.1.2 table 1000
		route add default via inet6 fe80::3 dev eth1 table 7
		route add ::/0 nexthop via fe80::4 dev eth0 nexthop via fe80::5 dev eth1
		nexthop add id 1 via 192.168.2.6 dev eth1
		route add default nhid 1 table 8
		route add 10.0.0.0/8 via 192.168.1.7
	EOF
	refuses gateway inside other bloomnfctl add 192.168.1.{1,2,7} 192.168.2.{1,6} fe80::{3,4,5}
	says 'gateway '{192.168.1.{1,2},fe80::4}' on eth0' \
		'gateway '{192.168.2.{1,6},fe80::{3,5}}' on eth1'
	succeeds inside other bloomnfctl add 192.168.1.7
}

# The default routes come last in a dump, behind more routes than the guard reads unasked.
gateways_are_found_behind_a_large_table()
{
	{
		printf 'route add %s dev eth0 table 256\n' 10.{1..6}.{1..200}.0/24
		lines 'route add default via 192.168.1.1' 'route add ::/0 via fe80::4 dev eth0' \
			'route add default via 172.16.0.1 dev eth1 onlink metric 9' \
			'neighbour add 172.16.0.1 lladdr 02:00:00:00:00:09 dev eth1'
	} | other_host
	refuses 'gateway 192.168.1.1 on eth0' inside other bloomnfctl add 192.168.1.1
	refuses 'gateway fe80::4 on eth0' inside other bloomnfctl add fe80::4
	refuses 'gateway 172.16.0.1 on eth1' inside other bloomnfctl add 172.16.0.0/12
	succeeds inside other bloomnfctl add 192.168.1.7 203.0.113.1
	inside other bloomnfctl add --list counted --action count 192.168.1.1
	refuses 'gateway 192.168.1.1' inside other bloomnfctl set counted --action drop
}

the_ssh_client_arrives_where_its_replies_leave()
{
	local ssh=(inside other env "SSH_CONNECTION=$CLIENT 1 192.168.2.10 22" bloomnfctl)

	other_host </dev/null
	refuses 'SSH client' "${ssh[@]}" add --interface eth0 $CLIENT
	ip -n other -batch - <<-EOF
		route add default via 192.168.1.1
		route add default via 192.168.2.1 table 2
		rule add from 192.168.2.10 table 2
	EOF
	refuses "SSH client $CLIENT on eth1" "${ssh[@]}" add --interface eth1 $CLIENT
	succeeds "${ssh[@]}" add --interface eth0 $CLIENT
}

a_scope_may_name_the_vrf()
{
	other_host <<-EOF
		link add red up type vrf table 5
		link set eth0 master red
		route add default via 192.168.1.1 table 5
	EOF
	refuses 'gateway 192.168.1.1 on eth0' inside other bloomnfctl add --interface red 192.168.1.1
	inside other bloomnfctl allow --interface red 192.168.1.1
	succeeds inside other bloomnfctl add 192.168.1.1
}

whole_subnets_are_protected()
{
	guarded 'subnet 198.19.0.0/24 on lan0' bloomnfctl add 198.19.0.0/16
	guarded 'subnet 198.19.0.0/24' bloomnfctl add 198.19.0.1-198.19.0.254
	guarded 'subnet 2001:2:0:1::/64 on lan0' bloomnfctl add 2001:2:0:1::/64
	succeeds bloomnfctl add --list low 198.19.0.0/25
	guarded subnet bloomnfctl add --list high 198.19.0.128/25
}

a_peer_is_a_subnet_but_a_lone_address_is_none()
{
	other_host <<-EOF
		address add 10.1.0.1 peer 10.1.0.2 dev eth0
		address add 10.2.0.1/32 dev eth0
		address add 2001:db8::1/128 dev eth0 nodad
		address add 10.3.0.1/24 dev lo
	EOF
	refuses 'subnet 10.1.0.2 on eth0' inside other bloomnfctl add 10.1.0.0/16
	succeeds inside other bloomnfctl add 10.2.0.0/15 2001:db8::/32
}

a_feed_with_private_ranges_needs_skip_private()
{
	other_host <<<'route add default via 192.168.1.1'
	lines 0.0.0.0/8 192.0.2.0/24 192.168.0.0/16 224.0.0.0/3 >level1.netset
	refuses 'gateway 192.168.1.1 on eth0; use --skip-private' \
		inside other bloomnfctl load level1.netset
	succeeds inside other bloomnfctl load --skip-private level1.netset
	succeeds inside other bloomnfctl show level1
	equal "$out" 192.0.2.0/24
}

only_a_new_drop_is_refused()
{
	bloomnfctl add $CLIENT
	succeeds over_ssh add --list second 203.0.113.0/24
	bloomnfctl add --force 198.18.0.0/15
	lines 198.0.0.0/8 >feed
	succeeds bloomnfctl load feed
}

allow_lists_are_respected()
{
	over_ssh allow $CLIENT
	succeeds over_ssh add 203.0.113.0/24
	passes $CLIENT
	bloomnfctl add --list office --action allow --interface lan0 198.18.0.2
	guarded gateway bloomnfctl add 198.18.0.2
	bloomnfctl set office --interface wan0
	succeeds bloomnfctl add 198.18.0.0/24
	passes 198.18.0.2
}

actions_are_respected()
{
	succeeds over_ssh add --list trial --action count $CLIENT
	succeeds over_ssh set trial --action mark --mark 1
	guarded 'SSH client' over_ssh set trial --action drop
	guarded 'SSH client' over_ssh add --list trial --action drop 192.0.2.1
	lines 192.0.2.1 >trial
	guarded 'SSH client' over_ssh load --action drop trial
	passes $CLIENT
	succeeds over_ssh set trial --action drop --force
	drops $CLIENT
}

a_load_is_checked_by_what_it_leaves()
{
	lines $CLIENT >trial
	bloomnfctl load --action count trial
	lines 192.0.2.1 >trial
	succeeds over_ssh load --action drop trial
}

scope_is_respected()
{
	succeeds over_ssh add --list inner --interface lan0 $CLIENT 198.18.0.0/24
	passes $CLIENT
	guarded 'SSH client' over_ssh set inner --interface any
	guarded gateway bloomnfctl set inner --interface lan0 --interface wan0
	guarded subnet bloomnfctl add --list inner 198.19.0.0/24
}

# shellcheck disable=SC2086 # a command holds its arguments
shrinking_an_allow_list_is_refused()
{
	local command commands=("del --list office $CLIENT" {flush,destroy}' office'
		'load --list office elsewhere' 'set office --action count'
		{'set office','add --list office ::5'}' --interface lan0')

	lines 203.0.113.0/28 >office
	lines 192.0.2.1 >elsewhere
	bloomnfctl load --action allow office
	succeeds over_ssh add 203.0.113.0/24
	for command in "${commands[@]}"; do
		guarded "SSH client $CLIENT on wan0, which list office" over_ssh $command
	done
	passes $CLIENT

	bloomnfctl save saved
	for command in "${commands[@]}"; do
		bloomnfctl restore saved
		succeeds over_ssh $command --force
		echo $CLIENT >$SYSFS/query
	done
	drops $CLIENT
}

an_allow_list_may_lose_what_is_not_needed()
{
	over_ssh allow $CLIENT 203.0.113.0/28 192.0.2.1
	over_ssh add 203.0.113.0/24
	succeeds over_ssh del --list allow 192.0.2.1 203.0.113.0/24
	succeeds over_ssh del --list allow 203.0.113.0/28
	guarded 'SSH client' over_ssh del --list allow 192.0.2.2 $CLIENT 10.0.0.1
	succeeds over_ssh load --list allow - <<<192.0.2.1
	passes $CLIENT
	succeeds over_ssh del $CLIENT 203.0.113.0/24
	succeeds over_ssh destroy allow
}

a_ban_may_not_outlast_an_allow_entry()
{
	over_ssh allow --timeout 1h $CLIENT
	guarded "SSH client $CLIENT on wan0 in (1h|59m.*), when its entry on list allow expires" \
		over_ssh add 203.0.113.0/24
	says "run 'bloomnfctl allow $CLIENT' first, without a timeout"
	guarded expires over_ssh add --timeout 2h $CLIENT
	guarded expires over_ssh add --revert-after 1m $CLIENT
	guarded expires over_ssh load --list feed - <<<$CLIENT
	succeeds over_ssh add --timeout 30m $CLIENT
	guarded expires over_ssh add $CLIENT
	over_ssh allow $CLIENT
	succeeds over_ssh add $CLIENT
}

a_ban_may_not_outlast_an_unconfirmed_allow_entry()
{
	over_ssh allow --revert-after 1h $CLIENT
	guarded "SSH client $CLIENT on wan0 in (1h|59m.*), when the change to list allow is reverted" \
		over_ssh add $CLIENT
	says "run 'bloomnfctl confirm allow' first"
	succeeds over_ssh add --timeout 30m $CLIENT
	guarded 'in 10m, when the change to list allow' over_ssh set allow --revert-after 10m
	bloomnfctl confirm allow
	succeeds over_ssh add $CLIENT
}

a_confirmation_may_not_lock_out_later()
{
	over_ssh add --list office --action allow $CLIENT
	over_ssh allow --timeout 1h $CLIENT
	over_ssh set office --action count --revert-after 30m
	over_ssh add $CLIENT
	guarded 'SSH client.* list allow expires' over_ssh confirm
	over_ssh allow $CLIENT
	succeeds over_ssh confirm
}

what_allows_for_good_may_not_go()
{
	over_ssh allow --timeout 1h 203.0.113.0/28
	over_ssh add --list office --action allow $CLIENT
	over_ssh add 203.0.113.0/24
	guarded 'SSH client.* list allow expires' over_ssh destroy office
	over_ssh allow --revert-after 2h $CLIENT
	guarded 'in (2h|1h59m), when the change to list allow is reverted' over_ssh flush office
	over_ssh allow $CLIENT
	succeeds over_ssh flush office
}

a_revert_brings_back_a_policy_and_a_loaded_part()
{
	bloomnfctl set trial --action drop
	bloomnfctl set trial --action count --revert-after 1h
	guarded 'SSH client.* list trial is reverted' over_ssh add --list trial $CLIENT
	guarded 'SSH client.* list trial is reverted' over_ssh load --list trial - <<<$CLIENT
	succeeds over_ssh add --list trial --timeout 30m $CLIENT
	succeeds over_ssh load --list trial --revert-after 1h - <<<$CLIENT

	bloomnfctl load --list old --action count - <<<198.18.0.2
	bloomnfctl load --list old --revert-after 1h - <<<192.0.2.1
	guarded 'gateway.* list old is reverted' bloomnfctl set old --action drop
	succeeds bloomnfctl destroy old

	bloomnfctl allow --interface lan0 198.18.0.2
	guarded "run 'bloomnfctl add --list NEW --action allow 198.18.0.2'" bloomnfctl add 198.18.0.2
	bloomnfctl set allow --interface any --revert-after 1h
	guarded 'gateway.* list allow is reverted' bloomnfctl add 198.18.0.2
}

a_subnet_is_cut_off_with_its_last_sender()
{
	bloomnfctl allow --timeout 1h 198.19.0.5
	bloomnfctl allow --timeout 3h 198.19.0.6
	bloomnfctl allow --timeout 2h 198.19.0.7
	guarded 'subnet 198.19.0.0/24 on lan0 in (3h|2h59m)' bloomnfctl add 198.19.0.0/24
	succeeds bloomnfctl add --timeout 150m 198.19.0.0/24
}

a_cut_that_comes_anyway_may_not_grow()
{
	over_ssh allow --timeout 1h $CLIENT
	over_ssh add --force --timeout 3h $CLIENT
	succeeds over_ssh add --list shorter --timeout 2h $CLIENT
	guarded expires over_ssh add --list longer $CLIENT
	bloomnfctl add --force --timeout 1h 198.18.0.2
	guarded gateway bloomnfctl add 198.18.0.2
}

attaching_is_judged_by_what_comes_too()
{
	other_host <<-EOF
		link add br0 up type bridge
		link set eth0 master br0
		address add 192.168.3.10/24 dev br0
		route add default via 192.168.3.1
	EOF
	inside other bloomnfctl add --interface eth0 192.168.3.1
	inside other bloomnfctl allow --timeout 1h 192.168.3.1
	refuses 'gateway 192.168.3.1 in .* list allow expires' inside other bloomnfctl attach --mode ingress eth0
	inside other bloomnfctl allow 192.168.3.1
	succeeds inside other bloomnfctl attach --mode ingress eth0
	inside other bloomnfctl detach eth0
}

restore_and_sysfs_are_unguarded()
{
	echo 198.18.0.2 >$SYSFS/add
	bloomnfctl save saved
	bloomnfctl destroy manual
	succeeds bloomnfctl restore saved
	drops 198.18.0.2
}

a_dry_run_shows_the_difference_and_changes_nothing()
{
	lines 192.0.2.0/24 2001:db8::1 >feed
	succeeds bloomnfctl load --dry-run feed
	says 'would create list feed with action drop' 'would add 2 prefixes and remove 0'
	stat_is lists 0

	bloomnfctl load feed
	bloomnfctl add --list feed 11.0.0.1
	lines 192.0.2.0/25 198.51.100.7 2001:db8::1 >feed
	succeeds bloomnfctl load --dry-run feed
	equal "${out%$'\n'*}" "$(lines '- 192.0.2.128/25' '+ 198.51.100.7')"
	succeeds bloomnfctl load --dry-run --json feed
	json '.added == ["198.51.100.7"]' '.removed == ["192.0.2.128/25"]' '.objections == []' \
		'.refused == false' '.created == false' '.read == 3'
	drops 192.0.2.200
	passes 198.51.100.7
	refuses mark bloomnfctl load --dry-run --action mark feed
}

a_dry_run_names_every_guard()
{
	hosts 0 100 >feed
	bloomnfctl load feed
	lines 202.0.0.0/7 >feed
	guarded 'would be refused' over_ssh load --dry-run feed
	says 'shrink guard would' 'growth guard would' 'lock-out guard would'
	exits 2 over_ssh load --dry-run --json feed
	json '[.objections[].guard] == ["shrink", "growth", "lock-out"]' .refused
	succeeds over_ssh load --dry-run --force feed
	says 'lock-out guard would'
	stat_is entries 100
}

skip_private_cuts_ranges_and_says_how_much()
{
	lines 8.0.0.0/6 100.63.255.255-100.64.0.0 127.0.0.1 169.254.1.1 172.31.255.255 192.168.0.1 \
		fc00::1 fe80::1 2001:db8::1 >feed
	succeeds bloomnfctl load --skip-private feed
	says "took out $((2 ** 24 + 5)) IPv4 addresses and 2 IPv6 addresses"
	succeeds bloomnfctl show feed
	equal "$out" "$(lines 8.0.0.0/7 11.0.0.0/8 100.63.255.255 2001:db8::1)"
	drops 9.255.255.255 11.0.0.0
	passes 10.0.0.0 10.255.255.255 100.64.0.0
}

invert_blocks_the_rest_and_bans_still_work()
{
	lines 192.0.2.0/24 2001:2::/32 >home
	guarded 'SSH client' over_ssh load --invert home
	succeeds bloomnfctl load --invert --list abroad home
	drops 1.0.0.0 192.0.1.255 192.0.3.0 223.255.255.255 2001:3::1
	passes 192.0.2.0 192.0.2.255 2001:2:5::1 10.0.0.1 192.168.0.1 100.64.0.1 fd00::1
	bloomnfctl add 192.0.2.7
	drops 192.0.2.7
}

run_cases what_is_no_list_is_refused_even_by_force losing_more_than_half_is_refused \
	a_small_list_may_shrink_and_added_entries_do_not_count aggregation_and_turnover_are_no_loss \
	'growth_is_bounded IPv'{4,6} a_first_load_may_be_any_size reloading_everything_is_no_growth \
	plain_bans_just_work the_ssh_client_is_protected the_ssh_client_is_found_in_every_form \
	the_ssh_client_is_found_through_a_cleared_environment \
	the_ssh_client_arrives_where_its_replies_leave gateways_are_protected \
	gateways_are_found_in_every_kind_of_route gateways_are_found_behind_a_large_table \
	a_scope_may_name_the_vrf whole_subnets_are_protected \
	a_peer_is_a_subnet_but_a_lone_address_is_none a_feed_with_private_ranges_needs_skip_private \
	only_a_new_drop_is_refused allow_lists_are_respected actions_are_respected \
	a_load_is_checked_by_what_it_leaves scope_is_respected shrinking_an_allow_list_is_refused \
	an_allow_list_may_lose_what_is_not_needed restore_and_sysfs_are_unguarded \
	a_ban_may_not_outlast_an_{,unconfirmed_}allow_entry what_allows_for_good_may_not_go \
	a_revert_brings_back_a_policy_and_a_loaded_part a_subnet_is_cut_off_with_its_last_sender \
	a_confirmation_may_not_lock_out_later \
	a_cut_that_comes_anyway_may_not_grow attaching_is_judged_by_what_comes_too \
	a_dry_run_shows_the_difference_and_changes_nothing a_dry_run_names_every_guard \
	skip_private_cuts_ranges_and_says_how_much invert_blocks_the_rest_and_bans_still_work
