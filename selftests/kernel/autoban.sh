#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Bans that the module makes by itself.
. "$(dirname "$0")/../harness/connections.sh"

# A TCP header from port 4096 to port 22, with these flags. Tracking takes its checksum for bad.
SYN=1000001600000001000000005002100000000000
SYN_ACK=${SYN/5002/5012} ACK=${SYN/5002/5010}
STRANGER=10.9.9.9

before_case()
{
	nft flush ruleset
	SINK_PRIORITY=-100 add_sink
	reload_module
}

# autoban ARGUMENT...
autoban()
{
	succeeds bloomnfctl autoban "$@"
}

# bans COUNT
bans()
{
	eventually stat_holds autobans "== $1"
}

the_first_packet_over_the_limit_brings_an_ordinary_ban()
{
	autoban flood --over 5/1h --timeout 1d
	says 'created list flood with action drop except replies, widened to IPv6 /64, autoban over 5/1h for 1d'
	passes -n 10 10.0.0.{1,2}
	passes 2a00::{1..5} 2a00:0:0:1::{1..5}
	drops 10.0.0.1 2a00::6
	bans 2
	drops -u 1:2 10.0.0.1 2a00::ffff:ffff:ffff:ffff
	succeeds bloomnfctl query 10.0.0.1 2a00::7
	says 'added 10.0.0.1, (1d|23h59m) left.*"autoban: over 5 packets in 3600 s"' 'added 2a00::/64'
	exits 1 bloomnfctl query 10.0.0.2
	succeeds bloomnfctl top --list flood
	says '10.0.0.1 '
	stat_is dropped 4

	bloomnfctl del 10.0.0.1
	passes -n 5 10.0.0.1
	drops 10.0.0.1
	bans 3
}

a_count_ends_with_its_window_and_a_ban_with_its_timeout()
{
	autoban flood --over 3/s --timeout 1
	passes -n 3 10.0.0.1
	pause 1
	passes -n 3 10.0.0.1
	send -n 64 10.0.0.2
	eventually stat_holds autobans '> 0'
	eventually stat_holds entries '== 0'
	pause 1
	passes 10.0.0.2
}

a_trap_takes_only_what_begins_a_connection_to_its_ports()
{
	autoban scanners --on tcp/22 --on udp/69,161-162 --port udp/9 --timeout 1h
	passes 10.0.0.1
	passes -p 6 -x "$ACK" 10.0.0.1
	passes -p 6 -x "$SYN_ACK" 10.0.0.1
	passes -p 6 -x "${SYN/0016/0017}" 10.0.0.1
	passes -p 6 -x 1000 10.0.0.1
	passes -u 69:22 10.0.0.1
	# The list's own policy says what a ban covers.
	passes -p 6 -x "$SYN" 10.0.0.2 2a00::1
	passes -u 9:162 10.0.0.3
	bans 3
	drops 10.0.0.{2,3} 2a00::1
	passes 10.0.0.1
	succeeds bloomnfctl query 10.0.0.2
	says 'autoban: a packet to tcp/22 or udp/69 or udp/161-162'
}

only_the_interfaces_and_hosts_of_the_list_count()
{
	autoban elsewhere --on udp/9 --interface lan0 --timeout 1h
	autoban customer --on udp/9 --for 198.19.0.2 --timeout 1h
	passes 10.0.0.1
	drops -d 198.19.0.2 10.0.0.2
	bans 1
}

add_stranger()
{
	ip -n wan address replace $STRANGER dev lo
	ip route replace $STRANGER via 198.18.0.2
}

# exchanges_datagrams NETNS ADDRESS OPTIONS
exchanges_datagrams()
{
	local line

	coproc inside "$1" timeout 60 socat - "udp:$2:5353$3"
	for _ in {1..8}; do
		echo hello >&"${COPROC[1]}"
		read -rt 60 -u "${COPROC[0]}" line
		equal "$line" hello
	done
	kill "$COPROC_PID"
	wait "$COPROC_PID" || true
}

# serves_datagrams NETNS [OPTIONS]
serves_datagrams()
{
	background nsenter --net="/run/netns/$1" socat "udp-listen:5353,reuseaddr${2-}" pipe
	eventually inside "$1" grep -q :14E9 /proc/self/net/udp
}

replies_and_established_connections_ban_nobody()
{
	add_stranger
	autoban flood --over 2/1h --replies drop --timeout 1h
	serve wan 80
	for _ in 1 2 3 4; do
		reaches host $STRANGER 80
	done
	succeeds ping -nq -c 4 -i 0.2 -w 30 $STRANGER
	serves_datagrams wan ,bind=$STRANGER
	exchanges_datagrams host $STRANGER ''

	# Each of these two begins once.
	serves_datagrams host
	exchanges_datagrams wan 198.18.0.1 ,bind=$STRANGER
	serve host 80
	equal "$(head -c 300000 /dev/zero |
		inside wan timeout 60 socat -t 60 - tcp:198.18.0.1:80,bind=$STRANGER | wc -c)" 300000
	stat_is dropped 0

	exits 1 inside wan ping -nq -c 1 -W 1 -I $STRANGER 198.18.0.1
	bans 1
}

answered_pings_count_too()
{
	add_stranger
	autoban flood --over 2/1h --timeout 1h
	run inside wan ping -nq -c 4 -i 0.2 -W 1 -I $STRANGER 198.18.0.1
	bans 1
}

stateless_rules_guess_replies_by_their_port()
{
	autoban flood --over 1/1h --replies stateless --timeout 1h
	passes -n 4 -u 53:50000 10.0.0.1
	passes 10.0.0.1
	drops 10.0.0.1
	autoban flood --on udp/51820 --timeout 1h
	says 'does not count all of udp/51820'
}

what_is_allowed_or_our_own_is_never_banned()
{
	ip route add 10.1.0.0/16 via 192.0.2.1 dev wan0 onlink
	autoban trap --on udp/9,10,68 --widen4 24 --timeout 1h
	bloomnfctl allow 10.0.0.1 2a00::1
	bloomnfctl add --list web --action allow --port udp/9 10.0.2.0/24
	passes 10.0.0.1 2a00::1 64:ff9b::10.0.0.1 10.0.2.1 198.18.0.9 198.19.0.9 2001:2::9 fe80::1
	passes -u 67:68 10.0.3.1

	ip route add 10.2.0.0/16 table 9 nexthop via 192.0.2.130 dev wan0 onlink \
		nexthop via 192.0.2.131 dev wan0 onlink
	ip route add 2a01::ff dev wan0
	ip route add 2a01:1::ff dev wan0
	ip route add 2a02::/32 nexthop via 2a01::ff dev wan0 nexthop via 2a01:1::ff dev wan0
	send 192.0.2.{1,130,131} 2a01::1 2a01:1::1
	# These are banned, and show that the worker has had its turn.
	drops -u 9:10 10.0.2.1 192.0.2.77
	bans 2
	passes 192.0.2.{1,130,131} 2a01::{1,ff} 2a01:1::ff 10.0.2.1
	drops 192.0.2.64
	stat_is autobans 2
	ip route del 10.1.0.0/16
	ip route flush table 9
	ip -6 route flush root 2a00::/12
}

# The kernel announces only the best route.
a_ban_ends_when_its_source_becomes_a_gateway()
{
	ip route add 10.1.0.0/16 via 198.18.0.2
	ip route add 10.1.0.0/16 via 192.0.2.1 dev wan0 onlink metric 200
	autoban trap --on udp/9 --timeout 1h
	bloomnfctl add --list trap 198.18.0.9
	send 192.0.2.{1,2}
	bans 2
	ip route del 10.1.0.0/16 via 198.18.0.2
	eventually stat_holds entries '== 2'
	passes 192.0.2.1
	drops 192.0.2.2 198.18.0.9
	ip route del 10.1.0.0/16
}

an_address_behind_NAT64_counts_as_IPv4()
{
	autoban flood --over 2/1h --timeout 1h
	passes 64:ff9b::10.0.0.{1..4} 10.0.0.1
	drops 64:ff9b::10.0.0.1
	bans 1
	drops 10.0.0.1
	passes 64:ff9b::10.0.0.2 64:ff9b:1::10.0.0.{1..4}
}

a_packet_counts_once_under_a_VRF()
{
	ip link add blue up type vrf table 7
	ip link set lan0 master blue
	autoban flood --over 4/1h --timeout 1h
	traffic -q -D -N lan -d 198.19.0.1 -n 4 10.0.0.1
	traffic -q -D -N lan -d 198.19.0.1 -n 5 10.0.0.2
	bans 1
	ip link del blue
	succeeds bloomnfctl show flood
	says 10.0.0.2
}

a_trial_lists_offenders_and_drops_nothing()
{
	autoban trial --on udp/9 --action count --timeout 1h
	passes 10.0.0.1
	bans 1
	passes -n 9 10.0.0.1
	succeeds bloomnfctl lists --json
	json '.lists[0] | [.added, .packets] == [1, 10]'
	bloomnfctl set trial --action drop
	drops 10.0.0.1
	stat_is autobans 1
}

a_full_list_refuses_and_status_says_how_to_go_on()
{
	autoban trap --on udp/9 --on tcp/23,445 --timeout 1h --max 3
	run bloomnfctl status --json
	json '.autoban_rules == 1' 'all(.problems[]; .subject != "lists")'
	send 10.0.0.{1..5}
	eventually stat_holds autobans_refused '== 2'
	stat_is autobans 3
	bloomnfctl add --list trap 10.0.1.1
	exits 1 bloomnfctl status
	says 'Autoban   1 rule .trap.; 3 bans made, 2 refused' 'list trap is full'
	eval "$(grep '^ *bloomnfctl autoban' <<<"$out")"
	succeeds bloomnfctl lists
	says 'on tcp/23,445 udp/9 for 1h up to 8'
	drops 10.0.0.6
	bans 4
}

automatic_bans_leave_the_memory_cap_to_others()
{
	local most=0 step

	fits() { seq -f '11.0.%g.0/31' 0 255 | head -n "$1" | bloomnfctl add - 2>/dev/null; }
	reload_module max_memory_mb=1
	refuses 'memory cap' bloomnfctl autoban trap --over 9/1m --timeout 1h
	autoban trap --on udp/9 --timeout 1h
	lines 12.{0..27}.{0..255}.1 | bloomnfctl add -
	bloomnfctl save before
	for step in 128 64 32 16 8; do
		bloomnfctl restore before
		! fits $((most + step)) || most=$((most + step))
	done
	holds "$most > 0 && $most < 248"

	bloomnfctl restore before
	send -n 1000 10.0.0.0/8
	eventually stat_holds autobans_refused '> 0'
	stat_holds autobans '> 300'
	bloomnfctl rebuild
	fits $most
	bloomnfctl save after
	bloomnfctl restore after
	bloomnfctl destroy manual
	bloomnfctl rebuild
	exits 1 bloomnfctl status
	says 'automatic bans are being refused'
}

a_rule_is_saved_replaced_and_turned_off()
{
	autoban ssh --on tcp/22 --over 10/1m --timeout 1h --json
	json '.created' '.autoban == {ports: ["tcp/22"], limit: 10, window_seconds: 60,
		timeout_seconds: 3600, max: 100000}'
	autoban ssh --on tcp/22 --over 10/1m --timeout 1h --json
	json '.changed | not'
	autoban ssh --on udp/9 --over 3/1h --timeout 2h --max 7 --replies drop
	passes -n 3 10.0.0.1
	# Under the old rule's count, the next packet would convict.
	autoban ssh --on udp/9 --over 2/1h --timeout 2h --max 7
	passes -n 2 10.0.0.1
	bloomnfctl save saved
	autoban ssh --off
	passes -n 9 10.0.0.1
	succeeds bloomnfctl lists --json
	json '.lists[0].autoban == null'

	bloomnfctl restore saved
	succeeds bloomnfctl lists
	says AUTOBAN 'over 2/1h on udp/9 for 2h up to 7'
	succeeds ynl --do list-get --json '{"list": "ssh"}'
	json '.autoban | [.limit, .["window-s"], .ports[0].first] == [2, 3600, 9]'
	passes -n 2 10.0.0.1
	drops 10.0.0.1
	bans 1
	succeeds bloomnfctl stats --prometheus
	says 'bloomnf_autobans_total 1' bloomnf_sketch_{fill,fp_predicted,fp_measured}_ratio
	traffic -q -D -n 3000 11.0.0.0/8
	stat_holds sketch_fill_ppm '> 0'
}

a_revert_takes_the_rule_and_its_bans()
{
	bloomnfctl add --list trap 10.0.0.9
	autoban trap --on udp/9 --timeout 1h --revert-after 1h
	drops 10.0.0.1
	bans 1
	bloomnfctl set trap --revert-after 1
	eventually stat_holds entries '== 1'
	eventually passes_once 10.0.0.1
	drops 10.0.0.9

	# The old rule comes back with its counts.
	autoban flood --over 2/1h --timeout 1h
	passes -n 2 10.0.0.1
	autoban flood --off --revert-after 1
	eventually has_rule flood
	drops 10.0.0.1
}

has_rule()
{
	bloomnfctl lists | grep -q "^$1 .* over "
}

passes_once()
{
	send "$@"
	((passed == sent))
}

a_convict_is_dropped_while_its_ban_has_to_wait()
{
	autoban trap --on udp/9 --timeout 1h
	echo 1 >/sys/module/bloomnf/parameters/frozen
	drops -n 5 10.0.0.1
	stat_is autobans 0
	echo 0 >/sys/module/bloomnf/parameters/frozen
	bans 1
}

the_guard_wants_the_SSH_client_allowed_first()
{
	export SSH_CONNECTION="$STRANGER 50000 198.18.0.1 22"
	add_stranger
	refuses "anyone could forge packets from your SSH client $STRANGER.*allow $STRANGER' first" \
		bloomnfctl autoban scanners --on tcp/23 --timeout 1d
	stat_is lists 0
	autoban trial --on tcp/23 --timeout 1d --action count
	refuses 'anyone could forge' bloomnfctl set trial --action drop
	autoban web --on tcp/23 --port tcp/80 --timeout 1d
	bloomnfctl allow --timeout 1h $STRANGER
	refuses 'when its entry on list allow expires' \
		bloomnfctl autoban scanners --on tcp/23 --timeout 1d
	bloomnfctl allow $STRANGER
	autoban scanners --on tcp/23 --timeout 1d
	refuses 'anyone could forge' bloomnfctl del --list allow $STRANGER
	bloomnfctl del --force --list allow $STRANGER
	refuses "would drop your SSH client" bloomnfctl add $STRANGER

	SSH_CONNECTION='198.18.0.2 50000 198.18.0.1 22' autoban near --on tcp/23 --timeout 1d
}

a_bad_rule_is_refused_with_its_cause()
{
	local rule=(bloomnfctl autoban ssh)

	refuses 'give --on, --over or both' "${rule[@]}" --timeout 1h
	refuses 'a slash and ports' "${rule[@]}" --on any --timeout 1h
	refuses 'one limit' "${rule[@]}" --over 10/1m --over 100/1h --timeout 1h
	refuses 'give --timeout' "${rule[@]}" --on tcp/22
	refuses 'for ever' "${rule[@]}" --on tcp/22 --timeout -1
	refuses 'whole seconds' "${rule[@]}" --on tcp/22 --timeout 1500ms
	refuses 'as 10/1m' "${rule[@]}" --over 10 --timeout 1h
	refuses 'as 10/1m' "${rule[@]}" --over 10/minute --timeout 1h
	refuses 'from 1 to 1000000' "${rule[@]}" --over 0/1m --timeout 1h
	refuses 'from 1 to 1000000' "${rule[@]}" --over 1000001/1m --timeout 1h
	refuses 'whole seconds, up to 30 days' "${rule[@]}" --over 9/500ms --timeout 1h
	refuses 'whole seconds, up to 30 days' "${rule[@]}" --over 9/31d --timeout 1h
	refuses 'from 1 to 100000000' "${rule[@]}" --on tcp/22 --timeout 1h --max 0
	refuses 'either --off or a rule' "${rule[@]}" --off --on tcp/22
	refuses 'no list named ssh' "${rule[@]}" --off
	refuses 'allow list' "${rule[@]}" --on tcp/22 --timeout 1h --action allow
	refuses 'allow list' bloomnfctl autoban allow --on tcp/22 --timeout 1h --dry-run
	run ynl --do list-set --json '{"list": "ssh", "autoban": {"timeout-s": 1, "max-entries": 1}}'
	says 'ban everybody'
	stat_is lists 0
}

run_cases the_first_packet_over_the_limit_brings_an_ordinary_ban \
	a_count_ends_with_its_window_and_a_ban_with_its_timeout \
	a_trap_takes_only_what_begins_a_connection_to_its_ports \
	only_the_interfaces_and_hosts_of_the_list_count \
	replies_and_established_connections_ban_nobody answered_pings_count_too \
	stateless_rules_guess_replies_by_their_port what_is_allowed_or_our_own_is_never_banned \
	a_ban_ends_when_its_source_becomes_a_gateway an_address_behind_NAT64_counts_as_IPv4 \
	a_trial_lists_offenders_and_drops_nothing \
	a_full_list_refuses_and_status_says_how_to_go_on \
	automatic_bans_leave_the_memory_cap_to_others a_rule_is_saved_replaced_and_turned_off \
	a_revert_takes_the_rule_and_its_bans a_convict_is_dropped_while_its_ban_has_to_wait \
	the_guard_wants_the_SSH_client_allowed_first a_bad_rule_is_refused_with_its_cause \
	a_packet_counts_once_under_a_VRF
