#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Overlapping entries and lists, the four actions, interface scope, and what query says.
. "$(dirname "$0")/../harness/guest.sh"

setup()
{
	add_wan
	add_lan
	add_sink
}

either_of_two_overlapping_entries_blocks()
{
	bloomnfctl add 10.0.0.0/24 10.0.0.5 2001:db8::/64 2001:db8::5
	succeeds bloomnfctl del 10.0.0.5 2001:db8::5
	says '10.0.0.5 is still blocked by 10.0.0.0/24'
	drops 10.0.0.{5,6} 2001:db8::{5,6}

	bloomnfctl add 10.0.0.5 2001:db8::5
	bloomnfctl del 10.0.0.0/24 2001:db8::/64
	drops 10.0.0.5 2001:db8::5
	passes 10.0.0.6 2001:db8::6
}

overlaps_are_never_errors()
{
	local overlapping=(10.0.0.0/24 10.0.0.0/24 10.0.0.5 10.0.0.0/16 10.0.0.3-10.0.1.9)

	lines "${overlapping[@]}" >one
	bloomnfctl load one one
	bloomnfctl load --list two one
	bloomnfctl add --list one "${overlapping[@]}"
	bloomnfctl add --list one "${overlapping[@]}"
	bloomnfctl destroy one
	drops 10.0.0.5 10.0.255.255
	bloomnfctl flush two
	passes 10.0.0.5 10.0.255.255
}

a_load_replaces_only_the_loaded_part()
{
	bloomnfctl load --list feed - <<<10.0.0.0/24
	bloomnfctl add --list feed 10.0.1.1
	succeeds bloomnfctl del 10.0.0.5
	says 'next load will undo this'
	passes 10.0.0.5
	drops 10.0.0.{4,6}

	bloomnfctl load --list feed - <<<10.0.0.4/31
	drops 10.0.0.{4,5} 10.0.1.1
	passes 10.0.0.6
}

only_the_allowed_get_through()
{
	passes 11.2.3.4 2a02::4
	drops 11.2.3.{3,5} 2a02::{3,5}
}

# "allow" sorts between the other two names.
an_allowed_address_gets_through_when_allowed()
{
	lines 11.0.0.0/8 2a00::/8 >wide
	[ "$1" = last ] || bloomnfctl allow 11.2.3.4 2a02::4
	bloomnfctl load --list a wide
	bloomnfctl add --list z - <wide
	[ "$1" = first ] || bloomnfctl allow 11.2.3.4 2a02::4
	only_the_allowed_get_through

	bloomnfctl load --list a wide
	bloomnfctl add 11.2.3.4 2a02::4
	only_the_allowed_get_through

	bloomnfctl save state
	reload_module
	bloomnfctl restore state
	only_the_allowed_get_through

	bloomnfctl del --list allow 11.2.3.4 2a02::4
	drops 11.2.3.4 2a02::4
}

any_list_can_allow_but_allow_can_do_nothing_else()
{
	bloomnfctl add 11.0.0.0/8 2a00::/8
	lines 11.2.3.4 2a02::4 | bloomnfctl load --list partners --action allow -
	only_the_allowed_get_through
	bloomnfctl set partners --action count
	drops 11.2.3.4 2a02::4
	refuses allow bloomnfctl set allow --action drop
}

a_scope_follows_the_interface_name()
{
	bloomnfctl add --list outside --interface wan0 10.0.0.5 2001:db8::5
	drops 10.0.0.5 2001:db8::5
	passes -N lan 10.0.0.5 2001:db8::5

	ip link del wan0
	connect wan wan0 198.18.0 2001:2
	drops 10.0.0.5 2001:db8::5
	passes -N lan 10.0.0.5 2001:db8::5

	bloomnfctl set outside --interface lan0
	passes 10.0.0.5
	drops -N lan 10.0.0.5
	bloomnfctl set outside --interface any
	drops 10.0.0.5
	drops -N lan 10.0.0.5
}

an_allow_list_has_a_scope_too()
{
	bloomnfctl add 10.0.0.0/24
	bloomnfctl allow --interface lan0 10.0.0.5
	drops 10.0.0.5
	passes -N lan 10.0.0.5
	succeeds bloomnfctl query 10.0.0.5
}

add_site()
{
	[ ! -e /run/netns/site ] || ip -batch - <<<$'link del site0\nlink del red\nnetns del site'
	add_netns site
	connect site site0 198.18.1 2001:2:0:2
	ip -batch - <<-EOF
		link add red up type vrf table 10
		link set site0 master red
		address replace 2001:2:0:2::1/64 dev site0 nodad
	EOF
}

# There the hook sees a packet twice, from the port and from the VRF. The sink would discard
# it in between, so real pings are needed.
under_a_VRF_a_scope_names_the_port_or_the_VRF()
{
	local name

	add_site
	bloomnfctl add --force 198.18.1.0/24 2001:2:0:2::/64
	for name in site0 red; do
		bloomnfctl allow --force --interface $name 198.18.1.2 2001:2:0:2::2
		answers site 198.18.1.1
		answers site 2001:2:0:2::1
	done

	bloomnfctl destroy --force allow
	bloomnfctl set --force manual --interface red
	stats dropped
	exits 1 inside site ping -nq -c 1 -W 0.5 198.18.1.1
	eventually stat_holds dropped "> $dropped"
}

# under_a_VRF_query_agrees_with_packets drop_on INTERFACE allow_on INTERFACE
under_a_VRF_query_agrees_with_packets()
{
	local sources=(198.18.1.2 2001:2:0:2::2)

	add_site
	bloomnfctl add --force --interface "$2" "${sources[@]}" 198.18.1.0/30
	bloomnfctl allow --interface "$4" "${sources[@]}" 198.18.1.0/30
	answers site 198.18.1.1
	answers site 2001:2:0:2::1
	exits 1 bloomnfctl query --json "${sources[@]}"
	json 'all(.results[]; .blocked | not)'
	exits 1 tee $SYSFS/query <<<198.18.1.2
	succeeds bloomnfctl del 198.18.1.0/29
	says_not 'still blocked'

	# An allow list on one port does not cover another port of the VRF.
	ip link add site1 master red type veth
	exits "$([ "$2" = red ] && echo 0 || echo 1)" bloomnfctl query "${sources[@]}"
	ip link del site1
	ip link set site0 nomaster
	succeeds bloomnfctl query "${sources[@]}"
}

a_rule_can_act_on_the_mark()
{
	bloomnfctl add --action mark --mark 0x10 198.18.0.2 2001:2::2
	nft -f - <<-EOF
		table inet marked {
			chain input {
				type filter hook input priority filter
				meta mark & 0x10 != 0 ct state new counter drop
			}
		}
	EOF
	ping -nq -c 1 -w 30 198.18.0.2
	ping -nq -c 1 -w 30 2001:2::2
	succeeds nft list table inet marked
	says 'packets 0 '

	background nsenter --net=/run/netns/wan ping -n -i 0.2 198.18.0.1 >replies
	background nsenter --net=/run/netns/wan ping -n -i 0.2 2001:2::1 >>replies
	eventually the_rule_has_dropped_ten
	[[ $(<replies) != *'bytes from'* ]] || fail "a new connection was answered"
	stat_is dropped 0
	bloomnfctl flush manual
	answers wan 198.18.0.1
	nft delete table inet marked
}

the_rule_has_dropped_ten()
{
	[[ $(nft list table inet marked) =~ packets\ [0-9]{2} ]]
}

marks_are_ORed()
{
	nft -f - <<-EOF
		add counter inet sink marked
		add rule inet sink before meta mark set 0x100
		insert rule inet sink after meta mark 0x111 counter name marked
	EOF
	bloomnfctl add --list one --action mark --mark 1 10.0.0.0/24 2001:db8::/64
	bloomnfctl add --list two --action mark --mark 0x10 10.0.0.{5,6} 2001:db8::5
	bloomnfctl allow 10.0.0.6
	send -c marked 10.0.0.5 2001:db8::5
	equal "$passed" 2
	send -c marked 10.0.0.{4,6} 2001:db8::4
	equal "$passed" 0
	passes 10.0.0.{4,5,6}
}

every_matching_list_counts_and_a_count_list_drops_nothing()
{
	bloomnfctl add --list trial --action count 10.0.0.0/24 2001:db8::/64
	passes -n 100 10.0.0.0/24 2001:db8::/64
	stat_is dropped 0

	bloomnfctl add --list one 10.0.0.{1,2}
	bloomnfctl add --list two 10.0.0.{1,2}
	bloomnfctl allow 10.0.0.2
	drops -n 7 10.0.0.1
	passes -n 3 10.0.0.2
	stat_is dropped 7
	succeeds bloomnfctl lists --json
	# An empty UDP packet has 28 bytes in IPv4, and 48 in IPv6.
	json '[.lists[] | [.name, .packets, .bytes]] == [["allow", 3, 3 * 28], ["one", 7, 7 * 28],
		["trial", 107, 57 * 28 + 50 * 48], ["two", 7, 7 * 28]]'
}

query_says_why()
{
	bloomnfctl load --list feed - <<<10.0.0.3-10.0.0.9
	bloomnfctl add --timeout 150m 10.0.0.5
	bloomnfctl add 10.0.0.0/24
	bloomnfctl add --list trial --action count --interface wan0 10.0.0.0/8
	bloomnfctl allow 10.0.0.6
	drops 10.0.0.5
	passes 10.0.0.6

	succeeds bloomnfctl query 10.0.0.5
	says '10.0.0.5: blocked' 'list feed \(drop\): loaded 10.0.0.3-10.0.0.9' \
		'list manual \(drop\): added 10.0.0.5, 2h[23][0-9]m left' \
		'list manual \(drop\): added 10.0.0.0/24' \
		'list trial \(count on wan0\): added 10.0.0.0/8'
	exits 1 bloomnfctl query 10.0.0.5 10.0.0.6
	says '10.0.0.6: not blocked' 'list allow allows it'

	exits 1 bloomnfctl query --json 10.0.0.5 192.0.2.1
	json '[.results[].blocked] == [true, false]' '.results[1].matches == []' \
		'[.results[0].matches[].list] == ["feed", "manual", "trial"]' \
		'.results[0].matches[1].entries | map(.address) == ["10.0.0.0/24", "10.0.0.5"]' \
		'.results[0].matches[1].entries | .[0].timeout_seconds == null' \
		'.results[0].matches[1].entries[1].timeout_seconds | . > 8400 and . <= 9000'
}

run_cases either_of_two_overlapping_entries_blocks overlaps_are_never_errors \
	a_load_replaces_only_the_loaded_part \
	'an_allowed_address_gets_through_when_allowed '{first,last} \
	any_list_can_allow_but_allow_can_do_nothing_else a_scope_follows_the_interface_name \
	an_allow_list_has_a_scope_too under_a_VRF_a_scope_names_the_port_or_the_VRF \
	'under_a_VRF_query_agrees_with_packets drop_on '{'site0 allow_on red','red allow_on site0'} \
	a_rule_can_act_on_the_mark marks_are_ORed \
	every_matching_list_counts_and_a_count_list_drops_nothing query_says_why
