#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Lists that apply to some ports, or to interfaces by a pattern.
. "$(dirname "$0")/../harness/connections.sh"

SOURCES=(10.0.0.1 2001:db8::1)
TCP=6 SCTP=132 OPTIONS=60 AH=51 NO_HEADER=59

before_case()
{
	nft flush ruleset
	add_sink
	reload_module
}

one_port_closes_and_the_other_stays_in()
{
	use "$1"
	serve host 22 80
	bloomnfctl add --port tcp/ssh "$WAN"
	is_dropped wan "$HOST" 22
	reaches wan "$HOST" 80
	answers wan "$HOST"
	bloomnfctl set manual --port any
	is_dropped wan "$HOST" 80
}

ranges_and_protocols_end_exactly()
{
	local port

	bloomnfctl add --port tcp/25,465 --port udp/5060-5070,65535 --port sctp/0 "${SOURCES[@]}"
	for port in 5060 5070 65535; do
		drops -u 9:$port "${SOURCES[@]}"
	done
	for port in 5059 5071 25 0; do
		passes -u 5060:$port "${SOURCES[@]}"
	done
	drops -p $TCP -u 9:465 "${SOURCES[@]}"
	passes -p $TCP -u 25:5060 "${SOURCES[@]}"
	drops -p $SCTP -u 9:0 "${SOURCES[@]}"
	passes -p 47 -u 0:0 "${SOURCES[@]}"
}

headers_and_fragments_are_no_way_round()
{
	local to_22=04000016 to_80=04000050 padding=010400000000 ah=0100000000000000000000

	bloomnfctl add --port tcp/22 "${SOURCES[@]}"
	drops -p $TCP -F 0 -u 9:22 "${SOURCES[@]}"
	passes -p $TCP -F 0 -u 9:80 "${SOURCES[@]}"
	drops -p $TCP -R -F 0 -u 9:22 2001:db8::1
	drops -p $OPTIONS -x 3c00${padding}0600$padding$to_22 2001:db8::1
	passes -p $OPTIONS -x 3c00${padding}0600$padding$to_80 2001:db8::1
	drops -p $AH -x 06$ah$to_22 2001:db8::1
	passes -p $AH -x 06$ah$to_80 2001:db8::1

	# The port would come in the next fragment, or never.
	drops -p $TCP -F 0 -x 0400 "${SOURCES[@]}"
	drops -p $OPTIONS -F 0 -x 0600$padding 2001:db8::1
	drops -p $OPTIONS -F 0 -x 3c00$padding 2001:db8::1
	drops -p $NO_HEADER 2001:db8::1
	# Its first fragment decides.
	passes -p $TCP -F 8 -u 9:22 "${SOURCES[@]}"
}

an_allow_list_opens_one_port_to_whole_datagrams()
{
	bloomnfctl add "${SOURCES[@]}"
	bloomnfctl add --list ipsec --action allow --port udp/500 "${SOURCES[@]}"
	passes -F 0 -u 9:500 "${SOURCES[@]}"
	passes -F 1480 "${SOURCES[@]}"
	drops -F 0 -u 500:501 "${SOURCES[@]}"
	drops -F 0 -x 01f4 "${SOURCES[@]}"
}

the_port_is_that_before_DNAT_in()
{
	use "$1"
	serve lan 80
	add_nat
	bloomnfctl add --port tcp/80 "$WAN"
	reaches wan "$HOST" 8080
	is_dropped wan "$LAN" 80
	bloomnfctl set manual --port tcp/8080 --replies allow
	is_dropped wan "$HOST" 8080
	reaches wan "$LAN" 80
}

# The hook sees such a packet twice, the second time after DNAT.
a_VRF_does_not_change_the_port()
{
	add_netns guest
	connect guest red0 198.21.0 2001:2:0:3
	ip -batch - <<<$'link add red up type vrf table 10\nlink set red0 master red'
	nft 'table ip diverted { chain in { type nat hook prerouting priority -100
		tcp dport 2222 dnat to 198.21.0.1:22; }; }'
	background socat tcp6-listen:22,reuseaddr,fork,so-bindtodevice=red pipe
	eventually listens host 22
	bloomnfctl add --port tcp/22 198.21.0.2
	reaches guest 198.21.0.1 2222
	is_dropped guest 198.21.0.1 22
	ip -batch - <<<$'link del red0\nlink del red'
}

only_my_country_on_port_22_in()
{
	local home=203.0.113.2 abroad=192.0.2.2 length=32 address

	use "$1"
	[ "$1" = IPv4 ] || home=2001:db8:1::2 abroad=2001:db8:2::2 length=128
	lines 203.0.113.0/24 2001:db8:1::/48 >country
	bloomnfctl load --list abroad --invert --port tcp/22 --replies allow country
	serve host 22 80
	serve wan 22
	for address in $home $abroad; do
		ip route replace "$address" via "$WAN"
		ip -n wan address replace "$address/$length" dev lo
	done

	ip -n wan route replace "$HOST" dev eth0 src $home
	reaches wan "$HOST" 22
	ip -n wan route replace "$HOST" dev eth0 src $abroad
	is_dropped wan "$HOST" 22
	reaches wan "$HOST" 80
	reaches host $abroad 22
	ip -n wan route del "$HOST"
}

# applies_on 'SCOPE...' NETNS...
applies_on()
{
	local scopes netns verdict

	read -ra scopes <<<"$1"
	bloomnfctl set manual "${scopes[@]/#/--interface=}"
	for netns in wan lan; do
		[[ " ${*:2} " = *" $netns "* ]] && verdict=drops || verdict=passes
		$verdict -N $netns "${SOURCES[@]}"
		run bloomnfctl query --interface ${netns}0 "${SOURCES[@]}"
		equal "$status" "$([ $verdict = drops ] && echo 0 || echo 1)"
	done
}

patterns_choose_interfaces()
{
	bloomnfctl add "${SOURCES[@]}"
	applies_on 'wa*' wan
	applies_on 'wan0*' wan
	applies_on 'wan00*'
	applies_on '!lan0' wan
	applies_on '!l* !ppp0' wan
	applies_on 'l* w* !wan0' lan
	applies_on '!wan !lan' wan lan
}

# blocked yes|no [OPTION...]
blocked()
{
	exits "$([ "$1" = yes ] && echo 0 || echo 1)" bloomnfctl query "${@:2}" 10.0.0.1
}

blocked_means_that_some_packet_is_dropped()
{
	bloomnfctl add --port tcp/20-23 --interface 'ppp*' --direction out --replies allow 10.0.0.1
	blocked yes
	says 'list manual \(drop outbound on ppp\* to tcp/20-23 except replies\)'
	blocked yes --port tcp/23 --direction out --interface ppp7
	blocked no --direction in
	blocked no --port udp/22
	blocked no --interface wan0

	bloomnfctl allow --port tcp/20-22 10.0.0.1
	blocked yes
	says 'overrides the other lists to tcp/20-22 only'
	blocked no --port tcp/22
	bloomnfctl set allow --port tcp/20-23
	blocked no
	bloomnfctl set allow --interface ppp --interface 'ppp0*'
	blocked yes
	bloomnfctl set allow --interface 'pp*'
	blocked no
	bloomnfctl set allow --interface '!ppp3'
	blocked yes
	echo 10.0.0.1 >$SYSFS/query
	bloomnfctl set allow --interface any --direction in
	blocked yes
}

run_cases {one_port_closes_and_the_other_stays,the_port_is_that_before_DNAT}'_in IPv'{4,6} \
	ranges_and_protocols_end_exactly headers_and_fragments_are_no_way_round \
	an_allow_list_opens_one_port_to_whole_datagrams 'only_my_country_on_port_22_in IPv'{4,6} \
	a_VRF_does_not_change_the_port patterns_choose_interfaces blocked_means_that_some_packet_is_dropped
