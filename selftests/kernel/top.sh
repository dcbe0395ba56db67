#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# top, the unique counters, zero and watch's details, at each place where a packet is dropped.
. "$(dirname "$0")/../harness/guest.sh"

setup()
{
	add_wan
	add_lan
	add_sink
	echo 1 >/proc/sys/net/ipv4/ip_forward
	ip route add 11.0.0.0/8 via 198.18.0.2
}

drop_at()
{
	[ "$1" = prerouting ] || bloomnfctl attach --mode "${1/xdp/auto}" wan0
}

light_traffic_is_counted_exactly_at()
{
	bloomnfctl add --list one 11.0.0.1 11.0.0.2 2001:db8::1
	bloomnfctl add --list two --log yes 11.0.0.2 11.0.0.3
	drop_at "$1"
	drops 11.0.0.{1,1,1,1,2,2,2,3,3} 2001:db8::1
	succeeds bloomnfctl top --json
	json '.top | map([.address, .packets, .error, .lists]) == [["11.0.0.1", 4, 0, ["one"]],
		["11.0.0.2", 3, 0, ["one", "two"]], ["11.0.0.3", 2, 0, ["two"]],
		["2001:db8::1", 1, 0, ["one"]]]'
	succeeds bloomnfctl lists --json
	json '.lists | map(.packets, .unique_packets) == [8, 5, 5, 2]'
}

zero_resets_one_list_or_all()
{
	bloomnfctl zero
	stat_is lists 0
	bloomnfctl add --list one 11.0.0.1
	bloomnfctl add --list two 11.0.0.2
	bloomnfctl allow 11.0.0.3
	send 11.0.0.{1,2,3}
	bloomnfctl zero one
	succeeds bloomnfctl lists --json
	json '.lists | map(.packets, .unique_packets) == [1, 1, 0, 0, 1, 1]'
	succeeds bloomnfctl top
	says '11.0.0.2 +in +1 +0 +two'
	says_not '11.0.0.[13]'
	succeeds bloomnfctl top --list allow
	says 11.0.0.3
	stat_is dropped 2

	bloomnfctl zero
	drops 11.0.0.2
	stat_is dropped 1
	bloomnfctl destroy two
	bloomnfctl set three
	succeeds bloomnfctl top --json
	equal "$out" '{"top":[]}'
	refuses 'no list named two' bloomnfctl zero two
	refuses 'no list named two' bloomnfctl top --list two
}

a_packet_that_meets_two_hooks_counts_once()
{
	bloomnfctl add --list trial --action count 11.0.0.{1,2}
	bloomnfctl add --list country --replies allow 11.0.0.{1,3}
	traffic -D 11.0.0.{1,2,3}
	eventually stat_holds dropped '== 2'
	succeeds bloomnfctl lists --json
	json '.lists | map(.packets, .unique_packets) == [2, 1, 2, 1]'
	succeeds bloomnfctl top --json
	json '.top | map(.packets) == [1, 1, 1] and .[0].lists == ["country", "trial"]'
}

two_percent_of_a_flood_come_first()
{
	local count=50000 sources=(12.0.0.1) memory i

	! is_full_volume || count=1000000
	for ((i = 0; i < 49; i++)); do
		sources+=(11.0.0.0/8)
	done
	bloomnfctl add --direction both 11.0.0.0/8 12.0.0.1
	bloomnfctl rebuild
	stats memory_bytes
	memory=$memory_bytes
	inside lan ping -nq -c 1 -W 0.1 11.9.9.9 >/dev/null || true
	drops -t 600 -n $count "${sources[@]}"
	stat_is memory_bytes "$memory"
	succeeds bloomnfctl top --json --count 1000
	note "$(jq -c '.top[:2] | map(.packets, .error)' <<<"$out") of $count packets"
	# Twice the error is six standard deviations.
	json ".top[0] | .address == \"12.0.0.1\" and (.packets - $count / 50 | fabs) <= 2 * .error" \
		'.top | map(select(.direction == "out") | .address, .hosts[].address) ==
			["11.9.9.9", "198.19.0.2"]'
	succeeds bloomnfctl top --list manual --count 1
	says 12.0.0.1
}

top_refreshes_on_a_terminal()
{
	bloomnfctl add 11.0.0.1
	drops 11.0.0.1
	succeeds socat -u EXEC:'bloomnfctl top --duration 2',pty -
	says $'\e\\[H.*11.0.0.1.*\e\\[H.*11.0.0.1'
}

# start_watch FILE OPTION...
start_watch()
{
	background bloomnfctl watch --json "${@:2}" >"$1" 2>"$1.started"
	eventually test -s "$1.started"
	rm "$1.started"
}

watch_shows_the_flow_at()
{
	bloomnfctl add 11.0.0.1 2001:db8::1
	drop_at "$1"
	start_watch events --count 3
	drops -p 6 -u 4000:22 11.0.0.1
	drops -R -u 4001:53 2001:db8::1
	drops -F 8 11.0.0.1
	wait $!
	succeeds jq -s . events
	json 'map([.address, .source_port, .protocol, .destination, .destination_port]) == [
		["11.0.0.1", 4000, "tcp", "198.18.0.1", 22], ["2001:db8::1", 4001, "udp", "2001:2::1", 53],
		["11.0.0.1", null, "udp", "198.18.0.1", null]]'
}

watchers_have_their_own_filters_in_a_flood()
{
	local by_address by_list

	bloomnfctl add 11.0.0.0/8 12.0.0.1
	bloomnfctl add --list trial --action count 13.0.0.1
	start_watch address --count 1 12.0.0.0/24
	by_address=$!
	start_watch list --count 1 --list trial
	by_list=$!
	start_watch all
	drops -n 3000 -u 9:53 11.0.0.0/8
	send 12.0.0.1 13.0.0.1
	wait $by_address $by_list
	eventually grep -q omitted all
	succeeds jq -s . address list
	json 'map([.event, .address, .lists]) ==
		[["drop", "12.0.0.1", ["manual"]], ["count", "13.0.0.1", ["trial"]]]'
	succeeds jq -s . all
	json 'map(select(.event == "omitted"))[0].victims[0] |
		[.destination, .protocol, .destination_port] == ["198.18.0.1", "udp", 53]'
	refuses 'no list named typo' bloomnfctl watch --list typo
	refuses 'address or a prefix' bloomnfctl watch 11.0.0.1-11.0.0.5
}

run_cases {light_traffic_is_counted_exactly_at,watch_shows_the_flow_at}\ {prerouting,ingress,xdp} \
	zero_resets_one_list_or_all a_packet_that_meets_two_hooks_counts_once \
	two_percent_of_a_flood_come_first top_refreshes_on_a_terminal \
	watchers_have_their_own_filters_in_a_flood
