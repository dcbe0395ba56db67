#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Direction, replies, ports and patterns: as they are typed, shown, saved and guarded.
. "$(dirname "$0")/../harness/connections.sh"

CLIENT=203.0.113.7
EVERY_OPTION=(--direction both --replies allow --port 'tcp/22,80-90' --port udp/53
	--interface 'ppp*' --interface '!ppp0' --interface wan0)
EVERY_KEY='.direction == "both" and .replies == "allow" and
	.ports == ["tcp/22", "tcp/80-90", "udp/53"] and .interfaces == ["ppp*", "!ppp0", "wan0"]'

setup()
{
	add_router
	ip route add default via 198.18.0.2
}

over_ssh()
{
	SSH_CONNECTION="$CLIENT 50000 198.18.0.1 2222" bloomnfctl "$@"
}

every_command_takes_and_shows_them()
{
	lines 10.0.0.1 >loaded
	succeeds bloomnfctl load --json "${EVERY_OPTION[@]}" loaded
	json "$EVERY_KEY"
	bloomnfctl add "${EVERY_OPTION[@]}" 10.0.0.1
	bloomnfctl set empty "${EVERY_OPTION[@]}"
	succeeds bloomnfctl lists --json
	json ".lists | length == 3 and all($EVERY_KEY)"
	succeeds bloomnfctl query --json 10.0.0.1
	json ".results[0].matches | length == 2 and all($EVERY_KEY)"
	succeeds bloomnfctl lists
	says 'DIRECTION +PORTS +REPLIES' 'ppp\*,!ppp0,wan0 +both +tcp/22,80-90 udp/53 +allow'

	bloomnfctl set manual --action count
	succeeds bloomnfctl show --json manual
	json "$EVERY_KEY"
}

the_defaults_are_as_they_were()
{
	bloomnfctl add 10.0.0.1
	bloomnfctl allow 10.0.0.2
	succeeds bloomnfctl lists --json
	json '[.lists[] | [.direction, .replies, .ports]] == [["both", "drop", []], ["in", "drop", []]]'
	succeeds bloomnfctl lists
	says_not DIRECTION
}

ports_are_read_as_people_write_them()
{
	local item

	for item in 'tcp/http,https=tcp/80 tcp/443' 'TCP/443, 80 ,81=tcp/80-81 tcp/443' \
		'tcp/ftp-data,ftp=tcp/20-21' 'udp/0:65535,5=udp/0-65535' 'udp/ssh:25=udp/22-25' \
		'udp,tcp/domain=tcp/53 udp/53' 'all/022=tcp/22 udp/22 sctp/22'; do
		bloomnfctl set list --port "${item%=*}"
		succeeds bloomnfctl show --json list
		json ".ports | join(\" \") == \"${item#*=}\""
	done
}

bad_values_change_nothing()
{
	local port

	for port in 22 tcp tcp/ /22 icmp/8 tcp/65536 tcp/-1 tcp/90-80 'tcp/22,' tcp/nonesuch \
		tcp/22,udp/53 'tcp/22 80' tcp/0x16 "tcp/$(seq -s, 2 2 66)"; do
		refuses 'port' bloomnfctl add --port "$port" 10.0.0.1
	done
	refuses "either 'any' or ports" bloomnfctl add --port any --port tcp/22 10.0.0.1
	refuses 'in, out and both' bloomnfctl add --direction up 10.0.0.1
	refuses 'allow or drop' bloomnfctl add --replies yes 10.0.0.1
	refuses "'ppp\*'" bloomnfctl add --interface ppp+ 10.0.0.1
	refuses "'ppp\*'" bloomnfctl add --interface 'e*0' 10.0.0.1
	refuses '1 to 15' bloomnfctl add --interface '!*' 10.0.0.1
	refuses 'one port' bloomnfctl query --port tcp/22,23 10.0.0.1
	refuses 'one name' bloomnfctl query --interface 'ppp*' 10.0.0.1
	stat_is lists 0
}

a_state_holds_the_whole_policy()
{
	bloomnfctl set manual "${EVERY_OPTION[@]}"
	bloomnfctl save state
	reload_module
	bloomnfctl restore state
	succeeds bloomnfctl show --json manual
	json "$EVERY_KEY"
	refuses 'unknown keyword' bloomnfctl restore <(sed '1s/3/1/' state)
}

a_name_in_version_1_is_no_pattern()
{
	lines 'bloomnf-state 1' 'saved 0 unknown 0' 'fp-target-ppm 10000' 'list old drop' \
		'interface wan*' 'interface !lan0' 'added 10.0.0.1' end | bloomnfctl restore
	exits 1 bloomnfctl query --interface wan0 10.0.0.1
	succeeds bloomnfctl save
	says 'interface wan\*' 'interface !lan0'
}

the_guard_knows_the_port_and_the_direction_of_the_session()
{
	succeeds over_ssh add --port tcp/22 --port udp/2222 $CLIENT
	refuses "your SSH client $CLIENT" over_ssh set manual --port tcp/2222
	refuses "your SSH client $CLIENT" over_ssh set manual --port any --replies allow
	refuses "packets to your SSH client" over_ssh set manual --direction out --port any
	refuses "packets to your SSH client" over_ssh set manual --direction out --port tcp/50000
	succeeds over_ssh set manual --direction out --port any --replies allow
	succeeds over_ssh set manual --direction both --interface '!wan*'
	refuses 'on wan0' over_ssh set manual --interface '!lan0'
}

the_guard_knows_what_an_allow_list_covers()
{
	over_ssh allow $CLIENT
	succeeds over_ssh add --direction both $CLIENT
	refuses 'packets to your SSH client' over_ssh set allow --direction in
	refuses 'packets to your SSH client' over_ssh set allow --port tcp/2222
	succeeds over_ssh set manual --replies allow
	succeeds over_ssh set allow --port tcp/2222
	refuses 'your SSH client' over_ssh set allow --port tcp/22
}

the_guard_knows_what_gateways_and_subnets_need()
{
	succeeds bloomnfctl add --list a --port tcp/22 198.18.0.0/15
	succeeds bloomnfctl add --list b --replies allow 198.18.0.2
	refuses 'packets to the default gateway' bloomnfctl set b --direction out
	refuses 'whole connected subnet' bloomnfctl add --list c --replies allow 198.19.0.0/24
	refuses 'packets to the whole' bloomnfctl add --list c --direction out 198.19.0.0/24
	succeeds bloomnfctl add --list c --direction out --replies allow 198.19.0.0/24
}

a_load_warns_of_a_connection_that_it_cuts_in()
{
	use "$1"
	mkdir -p /etc/ssh/sshd_config.d
	echo '  port 7000 # moved' >/etc/ssh/sshd_config.d/port.conf
	ip route del default 2>/dev/null || true
	open_stream host wan "$HOST"
	echoes hello
	lines "$WAN" >feed
	succeeds bloomnfctl load --port tcp/80 feed
	says_not SSH
	succeeds bloomnfctl load --port any feed
	says "cuts an established SSH connection, by dropping $WAN on wan0"
	succeeds bloomnfctl load feed
	says_not SSH
	rm /etc/ssh/sshd_config.d/port.conf
}

del_sees_what_a_narrow_list_still_blocks()
{
	bloomnfctl add --list narrow --direction out --port tcp/25 --interface '!lan0' 10.0.0.0/8
	succeeds bloomnfctl del 10.1.0.0/16
	says 'still blocked by list narrow'
}

run_cases every_command_takes_and_shows_them the_defaults_are_as_they_were \
	ports_are_read_as_people_write_them bad_values_change_nothing \
	a_state_holds_the_whole_policy a_name_in_version_1_is_no_pattern \
	the_guard_knows_the_port_and_the_direction_of_the_session \
	the_guard_knows_what_an_allow_list_covers the_guard_knows_what_gateways_and_subnets_need \
	'a_load_warns_of_a_connection_that_it_cuts_in IPv'{4,6} del_sees_what_a_narrow_list_still_blocks
