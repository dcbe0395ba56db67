#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The tool says what a change will really do.
. "$(dirname "$0")/../harness/guest.sh"

a_ban_under_an_allow_entry_blocks_nothing()
{
	bloomnfctl allow 10.0.0.0/24 2001:db8::/32
	succeeds bloomnfctl add 10.0.0.7 10.0.0.0/25 2001:db8::1
	says {'10.0.0.7','10.0.0.0/25'}' is added, but blocks nothing while list allow allows 10.0.0.0/24' \
		'2001:db8::1 is added, but blocks nothing'
	succeeds bloomnfctl add 10.0.0.0/23 10.0.1.1
	equal "$err" ''
	bloomnfctl set allow --port tcp/22
	succeeds bloomnfctl add 10.0.0.8
	equal "$err" ''
}

a_timeout_does_not_end_a_permanent_ban()
{
	bloomnfctl add 10.0.0.1 10.1.0.0/16
	bloomnfctl add --timeout 1h 10.0.0.2
	succeeds bloomnfctl add --timeout 10m 10.0.0.1 10.0.0.2 10.1.0.1 10.1.0.0/15
	says '10.0.0.1 stays permanent' '10.1.0.1 stays permanent: list manual holds 10.1.0.0/16'
	says_not 10.0.0.2 /15
}

a_dry_run_shows_a_change_of_policy()
{
	lines 10.0.0.1 >feed
	bloomnfctl load feed
	succeeds bloomnfctl load --dry-run --action count --port tcp/22 feed
	says "would change all of list feed from 'drop on any' to 'count to tcp/22'"
	succeeds bloomnfctl load --dry-run --json --action count feed
	json '.action == "count" and .old_policy.action == "drop"'
	succeeds bloomnfctl load --dry-run --json --action drop feed
	json 'has("old_policy") and .old_policy == null'
	drops 10.0.0.1
}

a_stray_default_route_is_refused()
{
	lines 192.0.2.1 "$1" 192.0.2.9 >feed
	refuses "$1 stands beside other entries" bloomnfctl load --action count feed
	refuses "$1 stands beside" bloomnfctl load --skip-private feed
	exits 2 bloomnfctl load --dry-run --json --action count feed
	json '.objections[0].guard == "everything"'
	stat_is lists 0
	succeeds bloomnfctl parse feed
	says "$1 stands beside"

	succeeds bloomnfctl load --force --action count feed
	lines 0.0.0.0/0 ::/0 "$1" >all
	succeeds bloomnfctl load --action count all
}

a_load_reports_new_wide_prefixes()
{
	lines 11.0.0.0/8 12.0.0.0/9 14.0.0.0/7 2a00::/12 2c00::/17 >feed
	succeeds bloomnfctl load --force feed
	says 'new on list feed: '{11.0.0.0/8,14.0.0.0/7,2a00::/12}
	says_not 12.0.0.0 2c00::
	lines 12.128.0.0/9 >>feed
	succeeds bloomnfctl load feed
	says 'new on list feed: 12.0.0.0/8'
	says_not 11.0.0.0 14.0.0.0 2a00::
}

a_load_reports_new_addresses_of_own_networks()
{
	ip -batch - <<-EOF
		route replace 10.8.0.0/16 via 198.18.0.2
		route replace 0.0.0.0/1 via 198.18.0.2
	EOF
	lines 198.18.0.77 10.8.3.0/30 2001:2::99 11.0.0.1 >feed
	succeeds bloomnfctl load feed
	says "1 IPv4 address of this host's own network 198.18.0.0/24, first 198.18.0.77" \
		'4 IPv4 addresses .* 10.8.0.0/16' '2001:2::/64, first 2001:2::99'
	equal "$(grep -c 'own network' <<<"$err")" 3
	succeeds bloomnfctl load feed
	equal "$err" ''
}

run_cases a_ban_under_an_allow_entry_blocks_nothing a_timeout_does_not_end_a_permanent_ban \
	a_dry_run_shows_a_change_of_policy 'a_stray_default_route_is_refused '{0.0.0.0,::}/0 \
	a_load_reports_new_wide_prefixes a_load_reports_new_addresses_of_own_networks
