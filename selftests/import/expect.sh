# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A case gives "bloomnfctl parse" a file, and says what has to come of it.
# In the samples, printf's escapes (\t, \r, \xNN) stand for their bytes.

passed=0
failed=0

# check NAME COMMAND...
check()
{
	local name="$GROUP: $1" log

	shift
	[[ $name =~ ${CASES:-.} ]] || return 0
	if log=$("$@" 2>&1); then
		passed=$((passed + 1))
		echo "ok $((passed + failed)) $name"
	else
		failed=$((failed + 1))
		echo "not ok $((passed + failed)) $name"
		echo "# ${log//$'\n'/$'\n'# }"
	fi
}

finish()
{
	echo "1..$((passed + failed))"
	echo "$passed passed, $failed failed"
	[ "$failed" = 0 ] && [ "$passed" != 0 ]
}

# parse STATUS ARGUMENT...
# Leaves the output in "out", the messages in "err" and the peak KiB in "peak".
parse()
{
	local expected=$1 status

	shift
	timeout 300 time -q -f %M -o peak "$BLOOMNFCTL" parse "$@" >out 2>err
	status=$?
	head -n 20 err
	[ "$status" = "$expected" ] && return
	echo "exit status $status, not $expected; output: $(head -n 20 out | xargs)"
	return 1
}

said()
{
	grep -qE -- "$1" err || ! echo "no message matches: $1"
}

# gives 'CIDR...' ARGUMENT...
gives()
{
	local expected=$1

	shift
	parse 0 "$@" || return
	[ "$(xargs <out)" = "$expected" ] || ! echo "got: $(xargs <out); expected: $expected"
}

# gives_saying 'CIDR...' REGEX ARGUMENT...
gives_saying()
{
	gives "$1" "${@:3}" && said "$2"
}

# gives_silently 'CIDR...' ARGUMENT...
gives_silently()
{
	gives "$@" && [ ! -s err ]
}

# refused REGEX ARGUMENT...
refused()
{
	parse 2 "${@:2}" && said "$1" && [ ! -s out ]
}

peak_below_mib()
{
	[ "$(<peak)" -lt $(($1 * 1024)) ] || ! echo "it took $(<peak) KiB"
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

# refuses NAME SAMPLE REGEX [OPTION...]
refuses()
{
	sample "$2"
	check "$1" refused "$3" "${@:4}" list
}
