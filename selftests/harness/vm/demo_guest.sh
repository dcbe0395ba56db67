#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The part of demo.sh that runs in the guest. It fails if a ping does not do as told.
set -eu
exec 2>&1
list=$1
HELPERS=/usr/libexec/bloomnf

show()
{
	printf '\n$ %s\n' "$*"
	"$@"
}

# The first address of the list that a host on a link could have
pick_visitor()
{
	bloomnfctl parse "./$list" 2>/dev/null |
		awk -F/ '!/^(0\.|127\.|22[4-9]\.|2[3-5][0-9]\.|:|f)/ { print $1; exit }'
}

# A namespace plays the visitor, over a veth pair that never leaves the guest.
connect_visitor()
{
	local options=

	if [[ $visitor = *:* ]]; then
		host=fd00::1 options=nodad
	else
		host=198.18.0.1
		[ "$visitor" != $host ] || host=198.18.0.2
	fi
	ip netns add visitor
	ip -batch - <<-EOF
		link add wan0 up address 02:00:00:00:00:01 type veth peer name eth0 netns visitor
		address add $host dev wan0 $options
	EOF
	ip -n visitor -batch - <<-EOF
		link set eth0 up
		address add $visitor dev eth0 $options
		route add $host dev eth0
	EOF
	ip route add "$visitor" dev wan0
}

# ping_is answered|blocked
ping_is()
{
	local result=blocked patience=3

	[ "$1" = blocked ] || patience=30
	if ip netns exec visitor ping -n -c 1 -w $patience $host >/dev/null; then
		result=answered
	fi
	printf '\n>>> A ping from %s is %s.\n' "$visitor" $result
	[ $result = "$1" ]
}

# As systemd would start them. The guest sees this machine's files, but must not use its lists.
start_services()
{
	local dir

	for dir in /var/lib/bloomnf /etc/bloomnf /run/bloomnf; do
		mkdir -p $dir
		mount -t tmpfs empty $dir
	done
	cp -R installed/{etc,usr} /
	hostname demo
	$HELPERS/bloomnf-service start
	timeout 900 $HELPERS/bloomnf-recorder history &
	trap 'kill $!' EXIT
	until bloomnfctl history ::1 &>/dev/null; do
		kill -0 $!
	done
}

# feed NAME PREFIX...
feed()
{
	printf '%s\n' "${@:2}" >"/etc/bloomnf/$1.txt"
	printf '%s\n' "file = /etc/bloomnf/$1.txt" 'skip-private = no' 'replies = drop' \
		>"/etc/bloomnf/feeds/$1.feed"
}

# knock PORT COUNT SOURCE...
knock()
{
	traffic -N visitor -q -D -n "$2" -s $RANDOM -p 6 \
		-x "$(printf 9c40%04x00000001000000005002ffff00000000 "$1")" "${@:3}"
}

# From addresses that are set aside for documentation
make_up_traffic()
{
	local end=$((SECONDS + 60)) ports=(22 22 22 23 23 445 3389 443 25) flood

	feed scanners 203.0.113.0/26 192.0.2.128/28
	feed spammers 203.0.113.48/28 198.51.100.64/29
	bloomnf-feeds refresh >/dev/null
	bloomnfctl add --list malware --direction out --comment 'command server' 192.0.2.66 >/dev/null
	ip route add 192.0.2.66 dev wan0
	bloomnfctl add --timeout 1h --comment 'guessed passwords' 198.51.100.{7,23,40} >/dev/null
	bloomnfctl add --timeout 1d --comment 'flooded the web server' 198.51.100.200 >/dev/null
	while ((SECONDS < end)); do
		knock "${ports[RANDOM % 9]}" $((10 + RANDOM % 50)) 203.0.113.{9,9,9,17,17,50} 192.0.2.128/28
		knock 25 $((1 + RANDOM % 12)) 198.51.100.64/30
		knock 22 $((1 + RANDOM % 9)) 198.51.100.{7,7,23,40}
		flood=$((100 - (end - SECONDS - 22) ** 2))
		((flood <= 0)) || knock 443 $flood 198.51.100.200
		for ((flood = RANDOM % 8; flood > 0; flood--)); do
			echo 2>/dev/null >/dev/udp/192.0.2.66/53 || true
		done
	done
}

cd /run/stage
echo "Linux $(uname -r), in QEMU"
show insmod bloomnf.ko
start_services

cd list
visitor=$(pick_visitor)
if [ -z "$visitor" ]; then
	bloomnfctl parse "./$list" >/dev/null
	echo "$list holds no address that a ping could come from."
	exit 1
fi
connect_visitor
ping_is answered

show bloomnfctl load --list demo "./$list"
ping_is blocked
show bloomnfctl query "$visitor"

show bloomnfctl del "$visitor"
ping_is answered
show bloomnfctl history "$visitor"

# Until then the visitor is a false positive, and the only source that the measured rate knows.
show bloomnfctl rebuild
show bloomnfctl lists
show bloomnfctl stats

printf '\n>>> A minute of made-up traffic follows.\n'
make_up_traffic
show bloomnfctl report
bloomnfctl report --html - >/run/share/report.html
