#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Attachments beside a flowtable, another XDP program and the service.
. "$TOP/selftests/integration/setup.sh"
. "$TOP/selftests/harness/connections.sh"

a_ban_cuts_an_offloaded_connection_at()
{
	local line

	nft -f - <<-EOF
		table inet fast {
			flowtable flows { hook ingress priority -1000; devices = { wan0, lan0 }; }
			chain forwarded { type filter hook forward priority 0; flow add @flows; }
		}
	EOF
	open_stream wan lan 198.18.0.2
	echoes one
	echoes two
	bloomnfctl add 198.18.0.2
	echoes 'round the hook'

	bloomnfctl attach --mode "$1" wan0
	echo banned >&"$say"
	eventually stat_holds "dropped_at_$1" '> 1'
	! read -rt 0.3 -u "$hear" line || fail "'$line' got through"
}

has_a_program()
{
	[[ $(ip link show wan0) = *' xdp '* ]]
}

the_manuals_program_works_and_is_left_alone()
{
	add_sink
	bloomnfctl add 11.0.0.1
	ip link set wan0 xdpdrv object "$INSTALLED/example.o" section xdp
	drops 11.0.0.1
	passes 11.0.0.2
	stat_is dropped_at_xdp 1

	succeeds bloomnfctl attach wan0
	says 'ingress hook, not at XDP, because the interface has another XDP program'
	refuses 'lists are gone, but the module stays' $BACKENDS/bloomnf-service stop
	has_a_program
	passes 11.0.0.1
	ip link set wan0 xdp off
}

the_service_detaches_and_attaches_again()
{
	$BACKENDS/bloomnf-service start
	bloomnfctl attach wan0
	$BACKENDS/bloomnf-service stop
	[ ! -d $SYSFS ]
	! has_a_program || fail "the program is still there"

	reload_module
	$BACKENDS/bloomnf-service start
	has_a_program
}

run_cases 'a_ban_cuts_an_offloaded_connection_at '{xdp,ingress} \
	the_service_detaches_and_attaches_again the_manuals_program_works_and_is_left_alone
