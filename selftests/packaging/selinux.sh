# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # lib.sh sets status
#
# guest.sh's case for a machine with SELinux.

# A program with fail2ban's label enters its domain when systemd starts it. It runs what
# fail2ban's action does, and SELinux enforces its policy meanwhile.
as_fail2ban()
{
	install /dev/stdin /usr/local/bin/jail <<-'EOF'
		#!/bin/sh -e
		grep -q fail2ban_t /proc/self/attr/current
		bloomnfctl set f2b-test --action drop --port tcp/ssh --force
		bloomnfctl flush f2b-test
		bloomnfctl add --force --list f2b-test --comment 'fail2ban jail test' 11.0.0.2 11.0.0.3
		bloomnfctl del --force --list f2b-test 11.0.0.3
	EOF
	chcon -t fail2ban_exec_t /usr/local/bin/jail
	dmesg -C
	setenforce 1
	run systemd-run --quiet --wait --collect /usr/local/bin/jail
	setenforce 0
}

fail2ban_may_ban_only_with_the_policy_module()
{
	echo 0 >/proc/sys/kernel/printk_ratelimit
	succeeds stat -c %C /run/bloomnf/lock
	says bloomnf_runtime_t
	as_fail2ban
	[ "$status" = 0 ] || fail "$(journalctl -b -o cat | tail -n 40)"
	! journalctl -b -o cat | grep 'denied.*bloomnfctl.*fail2ban_t' || fail "SELinux denied that"
	equal "$(bloomnfctl show f2b-test)" 11.0.0.2

	cp /test/policy-without /etc/selinux/default/policy/policy.*
	load_policy
	as_fail2ban
	equal "$status" 2
	journalctl -b -o cat | grep 'denied.*bloomnfctl.*netlink_generic_socket'
}
