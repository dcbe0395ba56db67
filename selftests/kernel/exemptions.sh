#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Listing bogons must not break the link itself, and must not open a hole either.
. "$(dirname "$0")/../harness/guest.sh"

PADDING=00000000000000

list_bogons()
{
	lines 0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 203.0.113.0/24 ::/8 2001:db8::/32 \
		8000::/1 | bloomnfctl load --force --list bogons -
}

# icmp6 passes|drops TYPE ARGUMENT...
icmp6()
{
	local type

	printf -v type %02x "$2"
	"$1" -p 58 -x "$type$PADDING" "${@:3}"
}

loopback_works()
{
	list_bogons
	ping -nq -c 1 -w 30 127.0.0.1
	ping -nq -c 1 -w 30 ::1
	stat_is dropped 0
	stat_holds exempted '>= 4'
	drops 127.0.0.1
}

loopback_works_under_a_VRF()
{
	ip -batch - <<-EOF
		link add red up type vrf table 10
		link add red0 up master red type veth peer name red1
		link set red1 up
		address add 10.1.1.1/24 dev red0
		address add fd00::1/64 dev red0 nodad
	EOF
	list_bogons
	ping -nq -c 1 -w 30 -I red 10.1.1.1
	ping -nq -c 1 -w 30 -I red fd00::1
	ip -batch - <<<$'link del red0\nlink del red'
}

a_DHCP_server_gives_a_lease()
{
	list_bogons
	lines 'start 198.18.0.50' 'end 198.18.0.50' 'interface wan0' "lease_file $WORK/leases" \
		"pidfile $WORK/pid" >udhcpd.conf
	touch leases
	background busybox udhcpd -f -a 1 udhcpd.conf
	succeeds inside wan busybox udhcpc -f -q -n -t 30 -T 1 -i eth0 -s /bin/true
	says 'lease of 198.18.0.50'
	stat_holds exempted '>= 2'
}

only_DHCP_is_exempt_in_IPv4()
{
	list_bogons
	passes -u 68:67 -d 255.255.255.255 0.0.0.0
	passes -u 67:68 10.0.0.1 169.254.0.1
	stat_is dropped 0

	drops -u 68:67 0.0.0.1 127.0.0.1 203.0.113.1
	drops -u 67:68 127.0.0.1 203.0.113.1
	for ports in 68:53 67:53 53:68; do
		drops -u $ports 0.0.0.0 10.0.0.1
	done
	drops -p 6 -u 68:67 0.0.0.0
	drops -p 6 -u 67:68 10.0.0.1
}

DHCPv6_is_exempt_on_the_link()
{
	list_bogons
	passes -u 547:546 fe80::2
	passes -u 40000:546 fe80::2
	passes -u 547:547 fe80::2
	passes -u 546:547 -d ff02::1:2 fe80::2
	drops -u 547:546 2001:db8::2 fd00::2 fec0::2
	drops -u 547:53 fe80::2
	drops -p 6 -u 547:546 fe80::2
}

MLD_and_neighbour_discovery_are_exempt_on_the_link()
{
	local type

	list_bogons
	for type in 130 131 132 143; do
		icmp6 passes $type -R -T 1 fe80::2 ::
	done
	for type in 133 134 135 136 137; do
		icmp6 passes $type -T 255 fe80::2 febf::2 ::
	done
	for type in 1 128 129 138; do
		icmp6 drops $type -T 255 fe80::2 ::
	done
	icmp6 drops 135 -T 255 2001:db8::2 fd00::2 fec0::2 ::2
	icmp6 drops 130 -R -T 1 2001:db8::2 fd00::2
	drops fe80::2 ::
}

has_address()
{
	[[ $(ip -6 address show dev wan0) = *"$1"* ]]
}

a_router_advertisement_gives_an_address()
{
	local header=86000000400000000000000000000000
	local prefix=030440c0000001000000010000000000'20010002000000990000000000000000'

	# Also if an earlier test has turned forwarding on.
	echo 2 >/proc/sys/net/ipv6/conf/wan0/accept_ra
	list_bogons
	traffic -D -p 58 -T 255 -d ff02::1 -x $header$prefix fe80::2
	eventually has_address 2001:2:0:99:
}

is_neighbour()
{
	[[ $(ip neighbour show fe80::2 dev wan0) = *REACHABLE* ]]
}

a_link_local_neighbour_is_discovered()
{
	ip address add fe80::1/64 dev wan0 nodad
	ip -n wan address add fe80::2/64 dev eth0 nodad
	list_bogons
	background ping -nq -i 0.2 -I fe80::1%wan0 fe80::2%wan0
	eventually is_neighbour
	# The neighbour's echo replies are not exempt.
	eventually stat_holds dropped '> 0'
}

a_later_fragment_is_never_exempt()
{
	list_bogons
	passes -F 0 -u 67:68 10.0.0.1
	passes -F 0 -u 547:546 fe80::2
	drops -F 8 -u 68:67 0.0.0.0
	drops -F 8 -u 67:68 10.0.0.1
	drops -F 8 -u 547:546 fe80::2
	icmp6 drops 135 -F 8 -T 255 fe80::2
}

a_cut_header_is_never_exempt()
{
	list_bogons
	drops -x 0044 0.0.0.0
	drops -x 0223 fe80::2
	drops -p 58 -x '' -T 255 fe80::2
	drops -p 0 -x 3aff fe80::2 -R
}

run_cases loopback_works loopback_works_under_a_VRF a_DHCP_server_gives_a_lease \
	only_DHCP_is_exempt_in_IPv4 DHCPv6_is_exempt_on_the_link \
	MLD_and_neighbour_discovery_are_exempt_on_the_link a_router_advertisement_gives_an_address \
	a_link_local_neighbour_is_discovered a_later_fragment_is_never_exempt \
	a_cut_header_is_never_exempt
