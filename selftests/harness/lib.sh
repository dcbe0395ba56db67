# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What every test shares, on the host or in a guest: assertions, and running cases as TAP.
# A test file defines a function for each case, and ends with run_cases.
#
# Starting a process takes 50 ms under emulation, so helpers use builtins where they
# can, and leave results in variables instead of printing them.

# Assertions. A failure ends the case.

fail()
{
	local i

	echo "$*" >&2
	for ((i = 1; i < ${#FUNCNAME[@]} - 4; i++)); do
		echo "  in ${FUNCNAME[i]}, ${BASH_SOURCE[i]##*/}:${BASH_LINENO[i - 1]}" >&2
	done
	exit 1
}

# Prints a measured figure, also if the case passes.
note()
{
	echo "# $*" >&3
}

# equal ACTUAL EXPECTED
equal()
{
	[ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# holds ARITHMETIC
holds()
{
	(($*)) || fail "does not hold: $*"
}

# run COMMAND...
# Leaves its standard output in $out, its standard error in $err and its status in $status.
run()
{
	status=0
	"$@" >"$WORK/.out" 2>"$WORK/.err" || status=$?
	out=$(<"$WORK/.out")
	err=$(<"$WORK/.err")
}

# exits STATUS COMMAND...
exits()
{
	run "${@:2}"
	[ "$status" = "$1" ] || fail "'${*:2}' exited with $status, not $1: $out $err"
}

succeeds()
{
	exits 0 "$@"
}

# says REGEX...
# The last command that was run printed each of these, on either stream.
says()
{
	local pattern

	for pattern; do
		[[ $out$'\n'$err =~ $pattern ]] || fail "no '$pattern' in: $out $err"
	done
}

says_not()
{
	[[ ! $out$'\n'$err =~ $1 ]] || fail "'$1' in: $out $err"
}

# refuses REGEX COMMAND...
# The command exits with 2, and standard error gives a reason that matches.
refuses()
{
	exits 2 "${@:2}"
	[[ $err =~ $1 ]] || fail "no '$1' in the refusal of '${*:2}': $err"
}

# eventually COMMAND...
eventually()
{
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || fail "waited in vain for: $*"
		pause 0.1
	done
}

pause()
{
	read -rt "$1" -u "$NEVER_READY" || true
}

# background COMMAND...
# Starts a program, for two minutes at most and no longer than the case. $! stands for it.
background()
{
	timeout -k 5 120 "$@" &
}

# lines LINE...
lines()
{
	printf '%s\n' "$@"
}

# json FILTER...
# Each jq filter is true of what the last command printed. gojq starts six times as fast as jq 1.6.
json()
{
	local filter program=empty

	for filter; do
		program+=", (if [$filter] == [true] then empty else \"${filter//\"/\\\"}\" end)"
	done
	gojq -r "$program" <<<"$out" >"$WORK/.false"
	[[ $out && ! -s $WORK/.false ]] || fail "false: $(<"$WORK/.false")"$'\n'"of: $out"
}

# Running cases. A file may replace these three.

setup() { :; }
before_case() { :; }
teardown() { :; }

end_case()
{
	local pids

	jobs -p >"$WORK/.jobs"
	mapfile -t pids <"$WORK/.jobs"
	[ ${#pids[@]} = 0 ] || kill "${pids[@]}" 2>/dev/null || true
	wait
}

run_case()
(
	set -eE -o pipefail
	trap 'fail "status $? from: $BASH_COMMAND"' ERR
	trap end_case EXIT
	cd "$WORK"
	before_case
	"$@"
)

# CASES is a regular expression, in which a blank and an underscore are the same.
is_selected()
{
	local pattern=${CASES-}

	[[ ${1// /_} =~ ${pattern// /_} ]]
}

# start_tests [COUNT]
# Without a count, end_tests prints the plan.
start_tests()
{
	tap_plan=${1-} tap_number=0 tap_status=0
	echo "TAP version 13"
	[ -z "$tap_plan" ] || echo "1..$tap_plan"
	WORK=$(mktemp -d -t bloomnf.XXXXXX) || exit
	trap 'teardown; rm -rf "$WORK"' EXIT
	exec 3>&1 {NEVER_READY}<> <(:)
	export SAY_FD=3
	set -e
	setup
	set +e
}

# check NAME COMMAND...
# Runs one case in a subshell, with "set -e" and in $WORK. Its output shows only if it fails.
check()
{
	local result=ok

	is_selected "$1" || return 0
	run_case "${@:2}" &>"$WORK/.log"
	# shellcheck disable=SC2181 # as a condition, the case would lose "set -e"
	if [ $? != 0 ]; then
		result='not ok' tap_status=1
		awk '{ print "# " $0 }' "$WORK/.log"
	fi
	echo "$result $((++tap_number)) $1"
}

end_tests()
{
	[ "$tap_plan" ] || echo "1..$tap_number"
	return "$tap_status"
}

# run_cases 'FUNCTION [ARGUMENT...]'...
run_cases()
{
	local cases=() name

	for name; do
		! is_selected "$name" || cases+=("$name")
	done
	start_tests ${#cases[@]}
	for name in "${cases[@]}"; do
		# shellcheck disable=SC2086 # the name holds the arguments
		check "${name//_/ }" $name
	done
	end_tests
}
