#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The fail2ban action, under Debian's fail2ban.
. "$TOP/selftests/integration/setup.sh"

export PYTHONPATH=$DAEMONS/usr/lib/python3/dist-packages

configure()
{
	cp -R "$DAEMONS"/etc/fail2ban/{*.conf,filter.d} /etc/fail2ban/
	mkdir -p /run/fail2ban /var/lib/fail2ban
	: >auth.log
	cat >/etc/fail2ban/jail.local <<-EOF
		[DEFAULT]
		banaction = bloomnf
		banaction_allports = bloomnf

		backend = polling
		usedns = no
		ignoreself = no
		maxretry = 2

		[sshd]
		enabled = true
		logpath = $WORK/auth.log

		[trial]
		enabled = true
		filter =
		failregex = ^ *trial <ADDR>
		logpath = $WORK/auth.log
		banaction = bloomnf[list=on-trial, list-action=count]
	EOF
}

client()
{
	/usr/bin/python3 "$DAEMONS/usr/bin/fail2ban-client" "$@"
}

log()
{
	printf '%(%b %e %T)T %s\n' -1 "$1" -1 "$1" >>auth.log
}

is_counted()
{
	bloomnfctl show on-trial | grep -x "$1" >/dev/null
}

fail2ban_bans_and_unbans()
{
	local server

	configure
	bloomnfctl add --list f2b-sshd 11.9.9.9
	background /usr/bin/python3 "$DAEMONS/usr/bin/fail2ban-server" -f --logtarget stdout start
	server=$!
	eventually is_free 11.9.9.9

	log 'guest sshd[99]: Failed password for root from 11.0.0.1 port 22 ssh2'
	log 'guest sshd[98]: Failed password for root from 2a00::1 port 22 ssh2'
	log 'trial 11.0.0.2'
	eventually is_blocked 2a00::1
	eventually is_counted 11.0.0.2
	drops 11.0.0.1
	drops 2a00::1
	passes 11.0.0.2

	# The second is a whole connected subnet, which the guards would refuse.
	succeeds client set sshd banip 11.0.0.0/24 198.18.0.0/24
	eventually is_blocked 198.18.0.2
	drops 11.0.0.200
	succeeds client set sshd unbanip 11.0.0.0/24
	eventually is_free 11.0.0.200
	drops 2a00::1

	kill $server
	eventually stat_holds entries '== 0'
	wait $server || true
	! grep -a ERROR "$WORK/.log" || fail "fail2ban logged errors"
}

run_cases fail2ban_bans_and_unbans
