# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # lib.sh sets out
#
# A program written against release 0.2.0. It uses every command and option that is new there,
# and "promises" holds what it saw. Neither file ever changes.

change_lists()
{
	lines address,country 11.0.0.0/24,de 11.0.1.0/24,fr >table

	ctl add --json --comment 'ticket 4711' --timeout 1h 192.0.2.1
	ctl add --json --list ssh --port tcp/22,2222 --port udp/53 --direction both --log yes 192.0.2.2
	ctl allow --json --comment friend --direction in --interface 'wan*' --interface '!wan1' 11.0.0.9
	ctl load --json --list country --where country=de --replies allow table
	ctl set --json trial --action count --revert-after 1h
	ctl lists --json
	ctl confirm --json --dry-run
	ctl confirm --json trial
	ctl confirm
	ctl add --json --dry-run --comment other 192.0.2.1 192.0.2.3
	ctl del --json --dry-run 192.0.2.1
	ctl set --json --dry-run ssh --port any
	ctl flush --json trial
	ctl destroy --json trial
	ctl del --json 192.0.2.9
	ctl rebuild --json
	ctl parse --where country=fr table
}

read_lists()
{
	drops 192.0.2.1 192.0.2.1
	ctl query --json --verbose 192.0.2.1
	ctl query --json --port tcp/80 --direction out --interface wan0 192.0.2.2
	ctl query --json 11.0.0.0/23
	ctl top --json --count 1 --list manual
	ctl stats --json
	ctl stats --prometheus
	stat -c 'sysfs: %n has mode %a' "$SYSFS"/stats/*
	ctl watch --list manual --duration 0.1 192.0.2.1
	{
		eventually test -s .err
		traffic -u 4000:53 192.0.2.1 >/dev/null
	} &
	ctl watch --json --count 1 192.0.2.1
	wait $!
}

attach_interfaces()
{
	ctl attach --json --mode ingress wan0
	ctl attach --json --dry-run wan9
	ctl attach --json --renew
	ctl save state
	ctl detach --json wan0
	ctl restore --json --dry-run state
	ctl restore --json state
	ctl zero --json manual
	ctl show --json manual
	ctl detach --json --all
	ctl detach wan0
}

restore_the_stored_state()
{
	ctl restore version-2.state
	for list in allow feed manual marked; do
		ctl show --json $list
	done
	bloomnfctl show --json manual | grep -o '"added_at":[0-9]*,'
	ctl attach --json
	ctl detach --all
}

# feeds ARGUMENT...
feeds()
{
	try bloomnf-feeds "$@" --json
	echo "{\"command\": \"bloomnf-feeds $*\", \"output\": $out}" >>json
}

use_feeds()
{
	lines address,country 11.1.0.0/24,de 2001:db8::/32,de >first
	lines address,country 11.2.0.0/24,at 11.9.0.0/24,fr >second
	lines address,country 11.3.0.0/24,de >/etc/bloomnf/third
	background busybox httpd -f -p 127.0.0.1:8000
	eventually curl -sfo /dev/null http://127.0.0.1:8000/first
	install -m 600 version-1.feed /etc/bloomnf/feeds/fixture.feed
	feeds sync --check
	feeds sync
	ctl show --json from-fixture
	feeds why 11.2.0.1
	feeds disable fixture
	feeds enable fixture --action drop --port tcp/25 --interval 2h
	run bloomnf-feeds status --json
	gojq -c '{command: "bloomnf-feeds status", output: .feeds[0]}' <<<"$out" >>json
	run bloomnf-feeds list --json
	gojq -r '"bloomnf-feeds list has " + (.feeds[].name, (.feeds[0] | keys[]))' <<<"$out"
	bloomnf-feeds status --prometheus | sed -n 's/^\(bloomnf[^ ]*\) .*/feed metric \1/p'
}

client()
{
	change_lists
	read_lists
	attach_interfaces
	restore_the_stored_state
	use_feeds
}
