# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Reads a guest's console and exit status. Each cause of failure is a line that starts with
# "FAILED: ", which summary.awk repeats at the end of the run.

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

# guest_status RESULTS QEMU_STATUS
# Returns the command's status, unless something worse happened.
guest_status()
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
