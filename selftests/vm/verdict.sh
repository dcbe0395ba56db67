# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Decides whether a run passed. verdict_test.sh shows each way to fail.

# Exit statuses of run.sh other than the command's own
TIMED_OUT=124
BROKEN=125

# kernel_reports CONSOLE
# Prints the console around the first report, and fails if there is none.
kernel_reports()
{
	local starts=(
		'WARNING:' '(watchdog: )?BUG[: ]' 'kernel BUG' 'Oops' 'Kernel panic' 'Call Trace:'
		'general protection fault' 'UBSAN:' 'INFO: ' 'rcu: INFO: ' 'Out of memory'
		'unreferenced object' 'kmemleak: .*(suspected|disabled)'
		'unregister_netdevice: waiting'
	) IFS='|'

	grep -a -m1 -B5 -A80 -E "^(\[[^]]*\])* *(${starts[*]})" "$1"
}

# guest_verdict RESULTS QEMU_STATUS
# Returns the command's status, unless something worse happened.
guest_verdict()
{
	local results=$1 qemu_status=$2 status

	if kernel_reports "$results/console" >&2; then
		say "the kernel reported the problem above"
		return $BROKEN
	fi
	if [ "$qemu_status" = 124 ] || [ "$qemu_status" = 137 ]; then
		tail -n 20 "$results/console" >&2
		say "the guest ran out of time"
		return $TIMED_OUT
	fi
	status=$(cat "$results/status" 2>/dev/null)
	if [ "$qemu_status" != 0 ] || [ -z "$status" ]; then
		tail -n 20 "$results/console" >&2
		say "the guest ended without a result"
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
			fail(finished + 0 " of " programs " programs finished")
		else if (status != 0)
			fail("the guest ended with status " status)
		print passed + 0 " passed, " failed + 0 " failed"
		exit failed > 0
	}' "$1"
}
