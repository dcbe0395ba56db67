# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests that run in a guest: the module, packets and the network. Each case gets a freshly
# loaded module. The host under test is the initial namespace, which sysfs serves:
#
#   namespace "wan", eth0 --- wan0       [hook]       lan0 --- eth0, namespace "lan"
#   198.18.0.2                198.18.0.1        198.19.0.1     198.19.0.2
#   2001:2::2                 2001:2::1       2001:2:0:1::1    2001:2:0:1::2

. "${BASH_SOURCE[0]%/*}/lib.sh"

SYSFS=/sys/kernel/bloomnf

if [ "${DISPOSABLE_HOST-}" != yes ] || [ ! -e "${BLOOMNF_KO-}" ]; then
	echo "1..0 # SKIP these tests wipe the host's network; 'make test' runs them in a guest"
	exit 4
fi

# The kernel frees a detached XDP program a little later, and that holds the module.
unload_module()
{
	rmmod bloomnf 2>/dev/null || { bloomnfctl detach --all && eventually rmmod bloomnf; }
}

# With ATTACH=MODE, the tests run with wan0 and lan0 attached so.
reload_module()
{
	local interface

	[ ! -d $SYSFS ] || unload_module
	insmod "$BLOOMNF_KO" "$@"
	for interface in ${ATTACH:+wan0 lan0}; do
		bloomnfctl attach --mode "$ATTACH" "$interface" >/dev/null
	done
}

before_case()
{
	reload_module
}

# shellcheck disable=SC2034 # for the test files
declare dropped='' entries='' exempted='' false_positives='' fill_ppm='' filter_bits='' \
	filter_keys='' fp_measured_ppm='' fp_predicted_ppm='' hashes='' memory_bytes='' packets='' \
	rebuilds=''

# stats NAME...
# Sets the variable of each name from the file in stats/.
stats()
{
	local _name

	for _name; do
		read -r "${_name?}" <"$SYSFS/stats/$_name"
	done
}

# stat_is NAME VALUE
stat_is()
{
	local value

	read -r value <"$SYSFS/stats/$1"
	[ "$value" = "$2" ] || fail "stats/$1 is $value, not $2"
}

# stat_holds NAME CONDITION
# A condition for "eventually", such as: stat_holds entries '== 0'
stat_holds()
{
	local value condition

	read -r value <"$SYSFS/stats/$1"
	condition="$value $2"
	((condition))
}

# ynl ARGUMENT...
# The kernel's own netlink client, which knows nothing of bloomnf but the spec.
ynl()
{
	/usr/bin/python3 "$KSRC/tools/net/ynl/cli.py" --spec "$TOP/kmod/uapi/bloomnf.yaml" \
		--no-schema --output-json "$@"
}

# Volume tests have thousands of entries and packets, or with VOLUME=full millions.
is_full_volume()
{
	[ "$VOLUME" != small ]
}

# Packets. The arguments are those of the traffic program.

# Sets $sent and $passed.
send()
{
	traffic "$@" >"$WORK/.sent" || fail "traffic $* failed"
	read -r sent passed <"$WORK/.sent"
}

passes()
{
	send "$@"
	((passed == sent)) || fail "only $passed of $sent packets passed: $*"
}

drops()
{
	send "$@"
	((passed == 0)) || fail "$passed of $sent packets were not dropped: $*"
}

# answers NETNS ADDRESS
answers()
{
	inside "$1" ping -nq -c 1 -i 0.2 -w 30 "$2" >/dev/null || fail "no answer from $2 to $1"
}

# The network

# inside NETNS COMMAND...
inside()
{
	nsenter --net="/run/netns/$1" "${@:2}"
}

add_netns()
{
	ip netns add "$1"
}

# connect NETNS INTERFACE IPV4_NET IPV6_NET [HOST_NETNS]
# Joins eth0 in NETNS, as address 2, to INTERFACE of the host, as address 1.
connect()
{
	ip ${5:+-n "$5"} -batch - <<-EOF
		link add $2 address 02:00:00:00:00:01 type veth peer name eth0 netns $1
		address add $3.1/24 dev $2
		address add $4::1/64 dev $2 nodad
		link set $2 up
	EOF
	ip -n "$1" -batch - <<-EOF
		link set lo up
		address add $3.2/24 dev eth0
		address add $4::2/64 dev eth0 nodad
		link set eth0 up
		route add default via $3.1
		route add ::/0 via $4::1
	EOF
}

# add_sink [NETNS]
# Counts the traffic program's packets on both sides of the hook, then discards them.
add_sink()
{
	${1:+inside "$1"} nft -f - <<-EOF
		table inet sink {
			counter offered {}
			counter passed {}
			chain before {
				type filter hook prerouting priority -426
				ether saddr 02:00:00:00:00:02 counter name offered
			}
			chain after {
				type filter hook prerouting priority ${SINK_PRIORITY:--424}
				ether saddr 02:00:00:00:00:02 counter name passed drop
			}
		}
	EOF
}

add_wan()
{
	add_netns wan
	connect wan wan0 198.18.0 2001:2
}

add_lan()
{
	add_netns lan
	connect lan lan0 198.19.0 2001:2:0:1
}

# Runs once before the cases. A file that needs another network defines its own.
setup()
{
	add_wan
	add_sink
}

# Links are deleted by name, because a namespace takes its time to die.
teardown()
{
	local path

	for path in /sys/class/net/*/; do
		path=${path%/}
		[ ! -e "$path" ] || [ "${path##*/}" = lo ] || echo "link del ${path##*/}"
	done | ip -force -batch - 2>/dev/null
	ip -all netns delete
	nft flush ruleset
}
