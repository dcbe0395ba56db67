#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The part of demo.sh that runs in the guest. It fails if a ping does not do as told.
set -eu
exec 2>&1
list=$1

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
		link add wan0 up type veth peer name eth0 netns visitor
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

cd /run/stage
echo "Linux $(uname -r), in QEMU"
show insmod bloomnf.ko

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

# Until then the visitor is a false positive, and the only source that the measured rate knows.
show bloomnfctl rebuild
show bloomnfctl lists
show bloomnfctl stats
