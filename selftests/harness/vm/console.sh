# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Decides whether a run passed. verdict_test.sh shows each way to fail. Each cause is a line
# that starts with "FAILED: ", which test.sh repeats at the end of the run.

# Exit statuses of boot.sh other than the command's own
TIMED_OUT=124
BROKEN=125

# first_report CONSOLE GREP_OPTION...
first_report()
{
	local starts=(
		'WARNING:' '(watchdog: )?BUG[: ]' 'kernel BUG' 'Oops' 'Kernel panic' 'Call Trace:'
		'general protection fault' 'UBSAN:' 'INFO: ' 'rcu: INFO: ' 'Out of memory'
		'unreferenced object' 'kmemleak: .*(suspected|disabled)'
		'unregister_netdevice: waiting'
	) IFS='|'

	grep -a -m1 "${@:2}" -E "^(\[[^]]*\])* *(${starts[*]})" "$1"
}

# kernel_reports CONSOLE
# Prints the console around the first report, and fails if there is none.
kernel_reports()
{
	first_report "$1" -B5 -A80
}

# Prints that report's first line, and the place in the code if it gives one.
kernel_headline()
{
	first_report "$1" -A20 | tr -d '\r' |
		awk '{ sub(/^(\[[^]]*\])* */, "") } NR == 1 || /^RIP: / && !placed++'
}

# awk ends the last line, which a guest that was stopped may not have done.
console_tail()
{
	tail -n 20 "$1" | awk 1
}

# guest_verdict RESULTS QEMU_STATUS
# Returns the command's status, unless something worse happened.
guest_verdict()
{
	local results=$1 qemu_status=$2 status

	if kernel_reports "$results/console" >&2; then
		kernel_headline "$results/console" | sed 's/^/FAILED: the kernel reported: /' >&2
		return $BROKEN
	fi
	if [ "$qemu_status" = 124 ] || [ "$qemu_status" = 137 ]; then
		console_tail "$results/console" >&2
		echo "FAILED: the guest ran out of time" >&2
		return $TIMED_OUT
	fi
	status=$(cat "$results/status" 2>/dev/null)
	if [ "$qemu_status" != 0 ] || [ -z "$status" ]; then
		console_tail "$results/console" >&2
		echo "FAILED: the guest ended without a result, and QEMU with $qemu_status" >&2
		return $BROKEN
	fi
	return "$status"
}

# tap_verdict OUTPUT PROGRAMS GUEST_STATUS
# OUTPUT is TAP with one result for each of PROGRAMS programs, and their own TAP
# nested behind "# ". Counts the cases; anything else amiss is one more failure.
tap_verdict()
{
	awk -v programs="$2" -v status="$3" '
	function fail(why) { print "FAILED: " why; failed++ }
	function is_pass(line) { return line ~ /^ok / && toupper(line) !~ /# *(SKIP|TODO|XFAIL)/ }

	/^# selftests: / { name = $3 }
	/^# 1\.\.[0-9]+/ { plan = substr($2, 4) + 0 }
	/^# (not )?ok [0-9]/ {
		cases++
		if (is_pass(substr($0, 3))) {
			passed++
		} else {
			fail(name ": " substr($0, 3))
			explained = 1
		}
	}
	/^(not )?ok [0-9]/ {
		if (!plan || cases != plan)
			fail($0 ": " cases + 0 " results for a plan of " plan + 0)
		else if (!is_pass($0) && !explained)
			fail($0)
		finished++
		cases = plan = explained = 0
	}
	END {
		if (!programs || finished != programs)
			fail(finished + 0 " of " programs " programs finished" \
			     (plan ? "; " name " stopped in case " cases + 1 : ""))
		else if (status != 0)
			fail("the guest ended with status " status)
		print passed + 0 " passed, " failed + 0 " failed"
		exit failed > 0
	}' "$1"
}
