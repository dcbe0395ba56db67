#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With --replies allow, a listed address may answer, but may not begin.
. "$(dirname "$0")/../harness/connections.sh"

# Behind "wan" lies "far", over a link with a small MTU.
setup()
{
	add_router
	add_netns far
	connect far eth1 198.20.0 2001:2:0:2 wan
	forward wan
	ip -n wan link set eth1 mtu 1300
	ip -batch - <<-EOF
		route add 198.20.0.0/24 via 198.18.0.2
		route add 2001:2:0:2::/64 via 2001:2::2
	EOF
}

the_listed_side_may_only_answer_in()
{
	use "$1"
	serve host 80
	serve lan 80
	serve wan 80
	add_nat
	reaches wan "$HOST" 8080
	bloomnfctl add --replies allow "$WAN"
	ip neighbour flush dev wan0
	ip -n wan neighbour flush dev eth0

	reaches host "$WAN" 80
	reaches lan "$WAN" 80
	stat_is dropped 0
	is_dropped wan "$HOST" 80
	is_dropped wan "$LAN" 80
	is_dropped wan "$HOST" 8080

	nft flush ruleset
	reaches host "$WAN" 80
	reaches lan "$WAN" 80
	is_dropped wan "$HOST" 80
	is_dropped wan "$LAN" 80

	bloomnfctl set manual --replies drop
	is_dropped host "$WAN" 80
}

a_listed_router_can_report_its_MTU_in()
{
	local far=198.20.0.2

	use "$1"
	[ "$1" = IPv4 ] || far=2001:2:0:2::2
	answers lan $far
	bloomnfctl add "$WAN"
	exits 1 inside lan ping -n -c 1 -W 0.5 -M 'do' -s 1400 $far
	eventually stat_holds dropped '> 0'
	says_not 'mtu ?= ?1300'

	bloomnfctl set manual --replies allow
	exits 1 inside lan ping -n -c 1 -w 30 -M 'do' -s 1400 $far
	says "From $WAN .*mtu ?= ?1300"
}

# Tracking that starts with the ban sees the host speak first.
a_ban_cuts_what_the_listed_side_opened()
{
	local line

	use "$1"
	[ "$2" = untracked ] || bloomnfctl set manual --replies allow
	open_stream host wan "$HOST"
	echoes before
	bloomnfctl add --replies allow "$WAN"
	echo banned >&"$say"
	eventually stat_holds dropped '> 1'
	! read -rt 0.3 -u "$hear" line || fail "'$line' got through"
	bloomnfctl del "$WAN"
	hears banned
}

a_ban_spares_what_the_host_opened()
{
	use "$1"
	[ "$2" = untracked ] || bloomnfctl set manual --replies allow
	open_stream wan host "$WAN"
	echoes before
	bloomnfctl add --replies allow "$WAN"
	echoes after
}

# From port 20 to port 22: an ACK, as if from a server in mid-stream, and then a SYN.
a_low_source_port_makes_no_reply_in()
{
	local flags

	use "$1"
	bloomnfctl add --replies allow "$WAN"
	echo 0 >/proc/sys/net/netfilter/nf_conntrack_checksum
	for flags in 10 02; do
		traffic -q -p 6 -x "00140016000000010000000150${flags}ffff00000000" "$WAN"
	done
	eventually stat_holds dropped '== 2'
}

untracked_packets_are_no_replies()
{
	use "$1"
	serve wan 80
	bloomnfctl add --replies allow "$WAN"
	nft 'table inet raw { chain in { type filter hook prerouting priority raw; notrack; }; }'
	is_dropped host "$WAN" 80
}

fragments_of_a_reply_get_through_in()
{
	use "$1"
	bloomnfctl add --replies allow "$WAN"
	inside host ping -nq -c 1 -w 30 -s 4000 "$WAN"
	exits 1 inside wan ping -nq -c 1 -W 0.5 -s 4000 "$HOST"
	eventually stat_holds dropped '== 1'
}

each_list_counts_a_packet_once()
{
	use IPv4
	bloomnfctl add --list all --action count $WAN
	bloomnfctl add --list new --action count --replies allow $WAN
	inside wan ping -nq -c 1 -W 30 $HOST
	inside host ping -nq -c 1 -W 30 $WAN
	succeeds bloomnfctl lists --json
	json '[.lists[].packets] == [2, 1]'

	bloomnfctl set new --action drop
	bloomnfctl allow $WAN
	answers wan $HOST
}

tracked_in_lan()
{
	inside lan ping -nq -c 1 -W 30 198.19.0.1 >/dev/null
	inside lan cat /proc/sys/net/netfilter/nf_conntrack_count
}

tracking_runs_only_while_a_list_needs_it()
{
	local count

	equal "$(modinfo -F depends "$BLOOMNF_KO")" ''
	bloomnfctl set elsewhere --replies allow
	inside lan bloomnfctl add --direction both --port tcp/22 10.0.0.1
	inside lan bloomnfctl set allow --replies allow
	equal "$(tracked_in_lan)" 0

	inside lan bloomnfctl set manual --replies allow
	count=$(tracked_in_lan)
	holds "$count > 0"
	inside lan bloomnfctl destroy manual
	holds "$(tracked_in_lan) <= $count"
}

run_cases tracking_runs_only_while_a_list_needs_it 'the_listed_side_may_only_answer_in IPv'{4,6} \
	'a_listed_router_can_report_its_MTU_in IPv'{4,6} \
	'a_ban_'{cuts_what_the_listed_side,spares_what_the_host}'_opened IPv'{4,6}' '{,un}tracked \
	'untracked_packets_are_no_replies IPv'{4,6} 'fragments_of_a_reply_get_through_in IPv'{4,6} \
	'a_low_source_port_makes_no_reply_in IPv'{4,6} each_list_counts_a_packet_once
