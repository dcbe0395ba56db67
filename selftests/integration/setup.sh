# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of this directory share. $DAEMONS holds Debian's packages,
# unpacked; the product is copied into the guest's root as "make install" left it.

. "$TOP/selftests/harness/guest.sh"

BACKENDS=/usr/libexec/bloomnf

cp -R "$INSTALLED"/{etc,usr} /

# is_blocked ADDRESS [NETNS]
is_blocked()
{
	${2:+inside "$2"} bloomnfctl query "$1" &>/dev/null
}

is_free()
{
	run ${2:+inside "$2"} bloomnfctl query "$1"
	[ "$status" = 1 ]
}

# Starts a program that reads the lines given to "tell"; $! stands for it.
start_reader()
{
	rm -f input
	mkfifo input
	timeout -k 5 120 "$@" <input &
	exec {INPUT}>input
}

tell()
{
	lines "$@" >&"$INPUT"
}

end_input()
{
	exec {INPUT}>&-
}

# takes_40000 BACKEND FORMAT
# FORMAT makes a line of two octets. The pipe stays open, so no end of input helps.
takes_40000()
{
	local start

	awk -v format="$2" 'BEGIN {
		for (i = 0; i < 40000; i++) printf format "\n", i / 256, i % 256 }' >commands
	start_reader "$BACKENDS/$1"
	start=${EPOCHREALTIME/./}
	cat commands >&"$INPUT"
	eventually stat_holds entries '== 40000'
	note "$1: 40,000 lines in force after $(((${EPOCHREALTIME/./} - start) / 1000)) ms"
	drops 11.0.0.0
	drops 11.0.156.63
	passes 11.0.156.64
}
