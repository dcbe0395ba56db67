#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Shows that each kind of trouble fails a run: first on made-up output, then in guests.
set -uo pipefail
. "$(dirname "$0")/host.sh"
. "$TOP/selftests/harness/lib.sh"
. "$TOP/selftests/harness/vm/console.sh"

# expect STATUS DESCRIPTION COMMAND...
expect()
{
	check "$2" exits "$1" "${@:3}"
}

# guest CONSOLE COMMAND_STATUS QEMU_STATUS
guest()
{
	printf '[    1.000000] booting\r\n[   12.345678] %s\r\n' "$1" >console
	rm -f status
	[ -z "$2" ] || echo "$2" >status
	guest_status . "$3"
}

# summary SUITE_STATUS LINE...
summary()
{
	lines "${@:2}" "# exit status $1" >suite.log
	awk -f "$TOP/selftests/harness/summary.awk" suite.log
}

# prints LINE COMMAND...
prints()
{
	"${@:2}" >printed 2>&1
	cat printed
	grep -qxF "$1" printed
}

in_guest()
{
	"$VM/boot.sh" -N -t "$1" "${KERNEL:-6.12}" sh -c "$2"
}

# cases 'COMMAND'...
cases()
{
	bash -c '. "$0"; early() { false; true; }; run_cases "$@"' "$TOP/selftests/harness/lib.sh" "$@"
}

start_tests
cd "$WORK" || exit
expect 0 "a clean guest passes" guest 'reboot: Power down' 0 0
expect 0 "a processor's flaw is no report" guest 'RETBleed: WARNING: Spectre v2 mitigation' 0 0
expect 3 "the command's status comes back" guest '' 3 0
expect $TIMED_OUT "a time-out fails" guest '' 0 124
expect $BROKEN "a missing status fails" guest '' '' 0
expect $BROKEN "a failure of QEMU fails" guest '' 0 1
while read -r report; do
	expect $BROKEN "fails on: $report" guest "$report" 0 0
done <<'END'
WARNING: CPU: 1 PID: 90 at kmod/datapath/netfilter.c:10 hook+0x1/0x2 [bloomnf]
WARNING: possible circular locking dependency detected
WARNING: suspicious RCU usage
BUG: KASAN: slab-use-after-free in hook+0x1/0x2
BUG: KCSAN: data-race in add / hook
BUG: sleeping function called from invalid context at mm/slab.h:1
BUG kmalloc-64 (Not tainted): Redzone overwritten
Oops: 0000 [#1] PREEMPT SMP
UBSAN: shift-out-of-bounds in kmod/util/addr.c:1:1
rcu: INFO: rcu_preempt detected stalls on CPUs/tasks:
INFO: task rmmod:90 blocked for more than 120 seconds.
watchdog: BUG: soft lockup - CPU#0 stuck for 22s!
Out of memory: Killed process 90 (bloomnfctl)
kmemleak: 1 new suspected memory leaks (see /sys/kernel/debug/kmemleak)
unregister_netdevice: waiting for wan0 to become free. Usage count = 2
END

oops=$'Oops: int3: 0000 [#1]\r\n[   12.4] CPU: 1\r\n[   12.5] RIP: 0010:ip_rcv+0x42/0x1f0'
expect 0 "a report's first line is a cause" \
	prints 'FAILED: the kernel reported: Oops: int3: 0000 [#1]' guest "$oops" '' 0
expect 0 "and so is its place" \
	prints 'FAILED: the kernel reported: RIP: 0010:ip_rcv+0x42/0x1f0' guest "$oops" '' 0

printf 'half a li' >console
expect 0 "a cause starts a line of its own" \
	prints 'FAILED: the guest ran out of time' guest_status . 124

echo CONFIG_JUMP_LABEL=y >patching
echo '# CONFIG_JUMP_LABEL is not set' >constant
expect 0 "processors take turns if the kernel rewrites itself" \
	prints tcg,thread=single emulator patching
expect 0 "or if that is not known" prints tcg,thread=single emulator absent
expect 0 "and else run in parallel" prints tcg,thread=multi emulator constant
expect 1 "as those of the checking kernels do" grep -r ^CONFIG_JUMP_LABEL "$VM/configs"

start='# selftests: first.sh' end='# exit status 0'
good=("$start" '1..2' 'ok 1 a' 'ok 2 b' "$end")
expect 0 "complete results pass" summary 0 "${good[@]}" "${good[@]}"
expect 0 "and are counted" prints '4 passed, 0 failed' summary 0 "${good[@]}" "${good[@]}"
expect 0 "the plan may come last" summary 0 'TAP version 13' 'ok 1 a' '1..1'
expect 1 "a failed case fails" summary 0 "$start" '1..1' 'not ok 1 a' "$end"
expect 1 "a skipped case fails" summary 0 "$start" '1..1' 'ok 1 a # SKIP no reason' "$end"
expect 1 "a skipped program fails" summary 0 "${good[@]}" "$start" '1..0 # SKIP' "$end"
expect 1 "a missing case fails" summary 0 "$start" '1..2' 'ok 1 a' "$end"
expect 1 "a missing plan fails" summary 0 "$start" 'ok 1 a' "$end"
expect 1 "a missing program fails" summary 0 "${good[@]}" "$start" "$end"
expect 1 "a program's exit status fails" summary 0 "$start" '1..1' 'ok 1 a' '# exit status 1'
expect 1 "also behind half a line" summary 0 "$start" '1..1' 'ok 1 a' 'half# exit status 1'
expect 1 "a report after good results fails" summary $BROKEN "${good[@]}"
expect 1 "no output fails" summary 0
expect 0 "the case that a guest died in is named" \
	prints 'FAILED: suite: second.sh stopped in case 2 of 3' \
	summary $BROKEN "${good[@]}" '# selftests: second.sh' '1..3' 'ok 1 a'
expect 0 "a failed command ends its case" prints 'not ok 1 early' cases early true
expect 1 "and fails the program" cases early true

expect $BROKEN "a warning in a real guest's log fails" \
	in_guest 300 'echo "<4>WARNING: made up by the test" >/dev/kmsg'
cp .err warned
expect 0 "and is shown" grep 'WARNING: made up by the test' warned

# One argument makes it overflow an int, and two a buffer.
cc -x c -o faulty "${SANITIZER_FLAGS[@]}" - "${SANITIZER_LIBS[@]}" <<'END'
int main(int argc, char **argv)
{
	return argc == 2 ? __INT_MAX__ + argc : *(__builtin_strdup(*argv) + 100 * argc);
}
END
expect $BROKEN "a sanitizer's report fails, though the command hides it" \
	in_guest 300 "{ $PWD/faulty 1; $PWD/faulty 1 2; true; } 2>/dev/null"
cp .err reported
expect 0 "that of UBSan is shown" grep 'signed integer overflow' reported
expect 0 "and that of ASan" grep 'AddressSanitizer: heap-buffer-overflow' reported
expect $TIMED_OUT "a real guest is stopped at its limit" in_guest 2 'sleep 60'
end_tests
