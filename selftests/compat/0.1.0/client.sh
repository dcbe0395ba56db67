# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A program written against release 0.1.0. It uses every command and option, and "promises"
# holds what it saw there. Neither file ever changes; a new release gets a directory of its own.

change_lists()
{
	lines 11.0.0.0/24 11.0.1.3-11.0.1.9 2001:db8::/64 10.0.0.1 junk >feed.txt
	lines name,address a,11.0.2.1 >table
	lines 'add good 11.0.3.1' 'add bad 11.0.3.2' >sets

	ctl add 192.0.2.1 2001:db8:1::/48 192.0.2.8-192.0.2.10
	ctl add --list timed --timeout 1h --action mark --mark 0x10 --interface wan0 --force - <<<11.9.0.1
	ctl allow --timeout 1d --interface wan0 --interface lan0 --force 11.0.0.9
	ctl load --json --skip-private feed.txt
	ctl load --json --list table --format csv --column address --strict --action count table
	ctl load --json --dry-run --force --list feed --set bad --interface any sets
	ctl load --json --dry-run --list abroad --invert --action mark --mark 1 - <<<$'0.0.0.0/1\n2000::/3'
	ctl load --json --dry-run --list subnet - <<<198.18.0.0/24
	ctl set table --action mark --mark 2 --interface wan0 --force
	ctl del 192.0.2.10 11.0.0.128/25
	ctl del --list timed --force 11.9.0.2
	ctl rebuild --fp-rate 0.1%
}

read_lists()
{
	drops 11.0.0.1 192.0.2.1 2001:db8::1
	passes 11.0.0.9 11.0.0.200 11.9.0.1
	ctl query 11.0.0.1
	ctl query - <<<$'11.0.0.1\n11.0.0.9'
	ctl query --json 11.0.1.4 11.0.0.9 11.9.0.1 203.0.113.1
	ctl lists
	ctl lists --json
	ctl show feed
	ctl show --json timed
	ctl
	ctl stats --json
	ctl stats --prometheus
	ctl parse feed.txt
	ctl parse --json --skip-private feed.txt
	ctl parse --format ipset --set bad --strict sets
	ctl parse --column 2 table
	ctl parse --invert - <<<$'0.0.0.0/1\n128.0.0.0/2\n192.0.0.0/4\n2000::/3'
	ctl --help
	ctl --version
	ctl watch --duration 0.1
}

# Of the twenty drops, one is shown and the rest are left out.
watch_drops()
{
	{
		eventually test -s .err
		traffic -n 20 11.0.0.1 >/dev/null
	} &
	ctl watch --json --count 1
	wait $!
}

be_refused()
{
	ctl add example.net
	ctl add 198.18.0.0/24
	ctl add --timeout 0 192.0.2.2
	ctl load --strict feed.txt
	ctl set allow --action drop
	ctl show missing
	ctl flush missing
	ctl del --list missing 192.0.2.1
	ctl restore feed.txt
	ctl nonsense
}

save_and_restore()
{
	ctl save state
	ctl save
	ctl flush --force feed
	ctl destroy --force timed
	ctl restore <state
	ctl show --json feed
	ctl restore version-1.state
	for list in allow manual marked trial; do
		ctl show --json $list
	done
	ctl query --json 10.0.0.255 10.0.1.9 10.0.2.1 10.0.3.7 2001:db8::1
}

use_sysfs()
{
	stat -c 'sysfs: %n has mode %a' "$SYSFS"/* "$SYSFS"/stats/* \
		/sys/module/bloomnf/parameters/max_memory_mb
	write add 12.0.0.0/24
	write del 12.0.1.1
	write query 12.0.0.1
	write query 12.0.1.1
	write add nonsense
	write fp_target_ppm 20000
	write fp_target_ppm 0
	write rebuild 1
	grep -H . "$SYSFS"/{fp_target_ppm,stats/lists,stats/entries} | sed 's/^/sysfs: /'
}

use_feeds()
{
	lines reporter,address 11.9.9.9,10.0.0.1 >fixture
	background busybox httpd -f -p 127.0.0.1:8000
	eventually curl -sfo /dev/null http://127.0.0.1:8000/fixture
	cp version-1.feed /etc/bloomnf/feeds/fixture.feed
	try bloomnf-feeds refresh --due
	ctl show --json from-fixture
	try bloomnf-feeds disable fixture
	try bloomnf-feeds enable fixture
	try bloomnf-feeds status
	try bloomnf-feeds enable missing
}

use_backends()
{
	try /usr/libexec/bloomnf/bloomnf-sshguard <<<'block 13.0.0.1 4 32'
	ctl show sshguard
	try /usr/libexec/bloomnf/bloomnf-crowdsec \
		<<<'{"action": "add", "value": "13.0.0.2", "scope": "Ip", "type": "ban", "duration": "1h"}'
	ctl show --json crowdsec
}

client()
{
	change_lists
	read_lists
	watch_drops
	be_refused
	save_and_restore
	use_sysfs
	use_feeds
	use_backends
}
