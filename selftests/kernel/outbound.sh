#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With --direction out, nothing reaches a listed destination, and the sender is told.
. "$(dirname "$0")/../harness/connections.sh"

# count_arrivals NETNS RULE
count_arrivals()
{
	inside "$1" nft "flush ruleset; table inet seen {
		chain in { type filter hook prerouting priority 0; $2 counter; }; }"
}

arrivals()
{
	inside "$1" nft list ruleset | sed -n 's/.*counter packets \([0-9]*\).*/\1/p'
}

# is_refused NETNS ADDRESS REASON
# TCP would try for two minutes if it were not told.
is_refused()
{
	exits 1 talk 60 "$1" "$2" 80
	says "$3"
}

nothing_reaches_a_listed_destination_in()
{
	use "$1"
	serve wan 80
	serve host 80
	add_nat
	reaches lan "$WAN" 80
	bloomnfctl add --direction out "$WAN"
	count_arrivals wan "$IP daddr $WAN"

	is_refused host "$WAN" 'Connection refused'
	is_refused lan "$WAN" 'No route to host|Permission denied'
	exits 1 bash -c "echo datagram >/dev/udp/$WAN/53"
	exits 1 inside lan ping -n -c 1 -w 30 "$WAN"
	says 'filtered|prohibited'
	is_dropped wan "$HOST" 80
	nft flush ruleset
	is_refused host "$WAN" 'Connection refused'
	equal "$(arrivals wan)" 0

	bloomnfctl allow "$WAN"
	reaches lan "$WAN" 80
	holds "$(arrivals wan) > 0"
}

answers_may_leave_with_replies_allowed_in()
{
	use "$1"
	serve host 80
	serve lan 80
	bloomnfctl add --direction out --replies allow "$WAN"
	ip -n wan neighbour flush dev eth0
	reaches wan "$HOST" 80
	reaches wan "$LAN" 80
	is_refused host "$WAN" 'Connection refused'

	bloomnfctl set manual --direction both
	is_dropped wan "$HOST" 80
	is_refused host "$WAN" 'Connection refused'
}

DNAT_is_no_way_round_in()
{
	use "$1"
	serve wan 80
	nft -f - <<-EOF
		table inet diverted {
			chain forwarded {
				type nat hook prerouting priority -100
				iifname lan0 tcp dport 80 dnat $IP to $WAN
			}
			chain local {
				type nat hook output priority -100
				tcp dport 80 dnat $IP to $WAN
			}
		}
	EOF
	reaches lan "$HOST" 80
	reaches host "$LAN" 80
	bloomnfctl add --direction out --interface wan0 "$WAN"
	is_refused lan "$HOST" 'No route to host|Permission denied'
	is_refused host "$LAN" 'Connection refused'
}

the_scope_is_the_output_interface_and_the_port_the_remote_one_in()
{
	use "$1"
	serve wan 80 25
	bloomnfctl add --direction out --interface lan0 "$WAN"
	reaches lan "$WAN" 80
	bloomnfctl set manual --interface wan0 --port tcp/80
	is_refused lan "$WAN" 'No route to host|Permission denied'
	reaches lan "$WAN" 25
	reaches host "$WAN" 25
}

errors_are_rate_limited_in()
{
	local start=$SECONDS type='icmp type destination-unreachable'

	use "$1"
	[ "$1" = IPv4 ] || type='icmpv6 type destination-unreachable'
	answers lan "$WAN"
	bloomnfctl add --direction out "$WAN"
	count_arrivals lan "$type"
	inside lan bash -c "for _ in {1..300}; do echo >/dev/udp/$WAN/9; done"
	eventually stat_holds dropped '>= 300'
	# Linux allows a burst of 6, and then one a second; for IPv6, up to 40.
	holds "$(arrivals lan) > 0 && $(arrivals lan) <= 6 + 40 * ($SECONDS - $start + 1)"
	holds "$(arrivals lan) < 300"
}

listing_bogons_keeps_the_link_alive()
{
	lines 127.0.0.0/8 10.0.0.0/8 224.0.0.0/3 ::/8 8000::/1 |
		bloomnfctl load --force --list bogons --direction both -
	ping -nq -c 1 -w 30 127.0.0.1
	ping -nq -c 1 -w 30 ::1
	ip neighbour flush dev wan0
	answers host 2001:2::2

	succeeds socat - udp-sendto:255.255.255.255:67,broadcast,so-bindtodevice=wan0,sp=68 <<<dhcp
	exits 1 socat - udp-sendto:255.255.255.255:53,broadcast,so-bindtodevice=wan0,sp=68 <<<dns
	says 'Connection refused'
	run ping -nq -c 1 -W 0.5 ff02::1%wan0
	holds "$status != 0"
}

a_scope_may_name_the_VRF_or_its_port()
{
	local scope address

	ip -batch - <<-EOF
		link add red up type vrf table 10
		link add red0 up master red type dummy
		address add 10.1.1.1/24 dev red0
		address add fd00::1/64 dev red0 nodad
	EOF
	bloomnfctl add --direction out --action count 10.1.1.2 fd00::2
	for scope in red red0 wan0; do
		bloomnfctl set manual --interface $scope
		for address in 10.1.1.2 fd00::2; do
			run ping -nq -c 1 -W 0.1 -I red $address
		done
	done
	ip -batch - <<<$'link del red0\nlink del red'
	succeeds bloomnfctl lists --json
	json '.lists[0].packets == 4'
}

watch_shows_the_destination()
{
	bloomnfctl add --direction out 198.18.0.2
	background bash -c 'while sleep 0.2; do echo >/dev/udp/198.18.0.2/9; done 2>/dev/null'
	succeeds bloomnfctl watch --json --count 1 --duration 60
	out=${out%%$'\n'*}
	json '.address == "198.18.0.2" and .direction == "out" and .interface == "wan0"'
}

run_cases {nothing_reaches_a_listed_destination,answers_may_leave_with_replies_allowed}'_in IPv'{4,6} \
	{DNAT_is_no_way_round,errors_are_rate_limited}'_in IPv'{4,6} \
	'the_scope_is_the_output_interface_and_the_port_the_remote_one_in IPv'{4,6} \
	listing_bogons_keeps_the_link_alive a_scope_may_name_the_VRF_or_its_port \
	watch_shows_the_destination
