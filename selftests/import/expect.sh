# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # lib.sh sets out and err
#
# A case gives "bloomnfctl parse" a file, and says what has to come of it.
# In the samples, printf's escapes (\t, \r, \xNN) stand for their bytes.

# parse STATUS ARGUMENT...
# Leaves the peak KiB in "peak".
parse()
{
	exits "$1" timeout 300 time -q -f %M -o peak "$BLOOMNFCTL" parse "${@:2}"
}

# gives 'CIDR...' ARGUMENT...
gives()
{
	parse 0 "${@:2}"
	equal "${out//$'\n'/ }" "$1"
}

# gives_saying 'CIDR...' REGEX ARGUMENT...
gives_saying()
{
	gives "$1" "${@:3}"
	grep -E -- "$2" <<<"$err" || fail "no '$2' in: $err"
}

# gives_silently 'CIDR...' ARGUMENT...
gives_silently()
{
	gives "$@"
	equal "$err" ''
}

# refused REGEX ARGUMENT...
refused()
{
	parse 2 "${@:2}"
	equal "$out" ''
	grep -E -- "$1" <<<"$err" || fail "no '$1' in: $err"
}

peak_below_mib()
{
	holds "$(<peak) < $1 * 1024"
}

sample()
{
	printf '%b' "$1" >list
}

# reads NAME SAMPLE 'CIDR...' [OPTION...]
# --strict shows that nothing was skipped.
reads()
{
	sample "$2"
	check "$1" gives "$3" --strict "${@:4}" list
}

# reports NAME SAMPLE 'CIDR...' REGEX [OPTION...]
reports()
{
	sample "$2"
	check "$1" gives_saying "$3" "$4" "${@:5}" list
}

# keeps_quiet NAME SAMPLE 'CIDR...' [OPTION...]
keeps_quiet()
{
	sample "$2"
	check "$1" gives_silently "$3" "${@:4}" list
}

# rejects NAME SAMPLE REGEX [OPTION...]
rejects()
{
	sample "$2"
	check "$1" refused "$3" "${@:4}" list
}

# doubts NAME SAMPLE REGEX 'CIDR...' OPTION...
# It is refused, and the way out that the message names gives those.
doubts()
{
	sample "$2"
	check "$1" refused_unless "${@:3}"
}

refused_unless()
{
	refused "$1.*$3" list
	gives "$2" "${@:3}" list
}
