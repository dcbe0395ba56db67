#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Namespaces, privilege, and a module that is missing or leaving.
. "$(dirname "$0")/../harness/guest.sh"

# Two more hosts, each with a neighbour to send from
setup()
{
	local host

	add_wan
	add_sink
	for host in red blue; do
		add_netns $host
		add_netns $host-wan
		connect $host-wan wan0 198.18.0 2001:2 $host
		add_sink $host
	done
}

# passed_in NETNS SOURCE...
passed_in()
{
	inside "$1" traffic -N "$1-wan" "${@:2}" | cut -d' ' -f2
}

each_namespace_has_its_own_lists()
{
	bloomnfctl add --list same 10.0.0.1
	inside red bloomnfctl add --list same 10.0.0.2 2001:db8::2
	inside blue bloomnfctl add --list only-blue 10.0.0.3

	drops 10.0.0.1
	passes 10.0.0.{2,3} 2001:db8::2
	equal "$(passed_in red 10.0.0.2 2001:db8::2)" 0
	equal "$(passed_in red 10.0.0.{1,3})" 2
	equal "$(passed_in blue 10.0.0.3)" 0
	equal "$(passed_in blue 10.0.0.{1,2})" 2
	stat_is entries 1
	stat_is dropped 1

	succeeds inside red bloomnfctl lists
	says_not only-blue
	inside red bloomnfctl destroy same
	drops 10.0.0.1
}

sysfs_refuses_a_write_from_another_namespace()
{
	local file

	bloomnfctl add 10.0.0.1
	for file in add:10.0.0.2 del:10.0.0.1 query:10.0.0.1 fp_target_ppm:5000 rebuild:1; do
		exits 1 inside red tee "$SYSFS/${file%:*}" <<<"${file#*:}"
		says 'not permitted'
	done
	drops 10.0.0.1
	passes 10.0.0.2
	equal "$(passed_in red 10.0.0.2)" 1
}

rmmod_succeeds_under_traffic()
{
	local host

	bloomnfctl load --list big "$DATA/generated-ipv6"/0.list
	bloomnfctl add --timeout 1h 10.0.0.0/9 2001:db8::/33
	background traffic -q -n 1000000000 10.0.0.0/8 2001:db8::/32
	for host in red blue; do
		inside $host bloomnfctl load --list big "$DATA/generated-ipv6"/1.list
		inside $host bloomnfctl add --timeout 1h 10.0.0.0/9
	done
	background traffic -q -N red-wan -n 1000000000 10.0.0.0/8
	eventually stat_holds dropped '> 1000'
	eventually has_dropped red

	rmmod bloomnf
	[ ! -e $SYSFS ]
	equal "$(passed_in blue 10.0.0.1)" 1
	insmod "$BLOOMNF_KO"
	stat_is entries 0
	exits 1 inside blue bloomnfctl query 10.0.0.1
}

has_dropped()
{
	[[ $(inside "$1" bloomnfctl stats --json) =~ \"dropped\":\ *[1-9] ]]
}

a_missing_module_is_named_with_the_remedy()
{
	rmmod bloomnf
	for command in '' lists 'add 10.0.0.5' 'query 10.0.0.5' save; do
		# shellcheck disable=SC2086 # several words
		refuses 'module is not loaded.*(modprobe|insmod)' bloomnfctl $command
	done
	succeeds bloomnfctl parse - <<<10.0.0.5
	succeeds bloomnfctl --help
	succeeds bloomnfctl --version
	says "$(<"$TOP/VERSION")"
}

as_nobody()
{
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

lack_of_privilege_is_named_with_the_remedy()
{
	local remedy='CAP_NET_ADMIN.*sudo'

	bloomnfctl add 10.0.0.1
	refuses "$remedy" as_nobody bloomnfctl add 10.0.0.2
	refuses "$remedy" as_nobody bloomnfctl del 10.0.0.1
	refuses "$remedy" as_nobody bloomnfctl query 10.0.0.1
	refuses "$remedy" setpriv --bounding-set -net_admin bloomnfctl lists
	refuses "$remedy" unshare --user --map-root-user --net bloomnfctl add 10.0.0.2

	exits 1 as_nobody tee $SYSFS/add <<<10.0.0.2
	exits 1 setpriv --bounding-set -net_admin tee $SYSFS/add <<<10.0.0.2
	succeeds as_nobody cat $SYSFS/stats/*
	drops 10.0.0.1
	passes 10.0.0.2
}

run_cases each_namespace_has_its_own_lists sysfs_refuses_a_write_from_another_namespace \
	rmmod_succeeds_under_traffic a_missing_module_is_named_with_the_remedy \
	lack_of_privilege_is_named_with_the_remedy
