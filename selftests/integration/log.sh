#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --log, with the kernel log and with Debian's ulogd2.
. "$TOP/selftests/integration/setup.sh"

setup()
{
	add_wan
	add_lan
	add_sink
	echo 1 >/proc/sys/net/ipv4/ip_forward
	ip route add 11.0.0.0/8 via 198.18.0.2
}

the_kernel_log_gets_a_bounded_part_of_a_flood_at()
{
	local start=$SECONDS

	bloomnfctl add --list noisy --log yes 11.0.0.0/8 2001:db8::1
	bloomnfctl add --list rare --log yes 12.0.0.1
	bloomnfctl add --list quiet 13.0.0.1
	bloomnfctl save | bloomnfctl restore
	[ "$1" = prerouting ] || bloomnfctl attach --mode "$1" wan0
	dmesg -C
	drops -u 4000:53 11.0.0.1 2001:db8::1 13.0.0.1
	drops -n 5000 11.0.0.0/8
	drops 12.0.0.1
	[ "$1" = prerouting ] || stat_is "dropped_at_$1" 5004
	succeeds dmesg
	says 'bloomnf drop noisy: IN=wan0 OUT= MAC=02:[0-9a-f:]* SRC=11.0.0.1 DST=198.18.0.1 [^:]*SPT=4000 DPT=53' \
		'bloomnf drop noisy: [^S]*SRC=2001:0db8' 'bloomnf drop rare: [^S]*SRC=12.0.0.1'
	says_not quiet
	succeeds grep -c noisy <<<"$out"
	holds "10 <= $out && $out <= 11 + $SECONDS - $start"
}

outbound_and_counted_packets_are_logged_until_told_not_to()
{
	bloomnfctl add --list malware --direction out --log yes 11.0.0.1
	bloomnfctl add --list trial --action count --log yes 12.0.0.{1,2}
	dmesg -C
	inside lan ping -nq -c 1 -W 0.1 11.0.0.1 >/dev/null || true
	passes 12.0.0.1
	bloomnfctl set trial --log no
	passes 12.0.0.2
	succeeds dmesg
	says 'drop malware: IN=lan0 OUT=wan0 [^S]*SRC=198.19.0.2 DST=11.0.0.1' 'count trial: '
	says_not 12.0.0.2
}

ulogd_has_logged()
{
	drops "$1"
	grep -qs "bloomnf drop manual: .*SRC=$1" /var/log/ulog/syslogemu.log
}

# The configuration is Debian's, and the binding the manual's.
ulogd_gets_them_instead()
{
	local libraries=("$DAEMONS"/usr/lib/*-linux-gnu*)

	cp -R "${libraries[0]}/ulogd" "/usr/lib/${libraries[0]##*/}/"
	mkdir -p /var/log/ulog
	bloomnfctl add --log yes 11.0.0.{1,2} 2001:db8::1
	background env LD_LIBRARY_PATH="${libraries[0]}" "$DAEMONS/usr/sbin/ulogd" -c "$DAEMONS/etc/ulogd.conf"
	eventually grep -qs . /proc/net/netfilter/nfnetlink_log
	eval "$(grep '^sysctl net.netfilter.nf_log' "$TOP/docs/monitoring.md")"
	dmesg -C
	eventually ulogd_has_logged 11.0.0.1
	eventually ulogd_has_logged 2001:db8::1
	bloomnfctl attach --mode xdp wan0
	eventually ulogd_has_logged 11.0.0.2
	succeeds dmesg
	says_not 'bloomnf drop'
}

run_cases 'the_kernel_log_gets_a_bounded_part_of_a_flood_at '{prerouting,ingress,xdp} \
	outbound_and_counted_packets_are_logged_until_told_not_to ulogd_gets_them_instead
