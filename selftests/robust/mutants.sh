#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: mutants.sh
#
# Shows that the tests can fail. Each mutant is one fault, put into a copy of the
# checkout; it counts as caught only if its test fails with the expected complaint.
# CASES, a regular expression, selects mutants.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/vm/host.sh
. "$(dirname "$0")/../vm/host.sh"

# is_caught FILE SED_SCRIPT SUITE CASES COMPLAINT
is_caught()
{
	sed -E "$2" "$work/sound/$1" >"$work/kmod/$1"
	if cmp -s "$work/sound/$1" "$work/kmod/$1"; then
		echo "# kmod/$1 has changed, and the mutant no longer applies"
		return 1
	fi
	if CASES=$4 "$work/selftests/robust/run.sh" "$3" &>"$work/log" ||
		! grep -aE -m1 "$5" "$work/log"; then
		tail -n 30 "$work/log" | sed 's/^/# /'
		return 1
	fi
}

# mutant NAME FILE ARGUMENT...
mutant()
{
	[[ $1 =~ ${CASES-} ]] || return 0
	if is_caught "${@:2}"; then
		echo "ok $((passed++ + failed + 1)) caught: $1"
	else
		echo "not ok $((passed + failed++ + 1)) missed: $1"
	fi
	cp "$work/sound/$2" "$work/kmod/$2"
}

[ $# = 0 ] || usage
work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$work"' EXIT
cp -a "$TOP"/{Kbuild,VERSION,kmod,selftests,userspace} "$work"
cp -a "$TOP/kmod" "$work/sound"
export SAMPLES=${SAMPLES-$TOP/../shared}
passed=0 failed=0

mutant 'the exact look-up is skipped' hook.c \
	's/outcome = (apply_lists\()/outcome = answer == BLOOMNF_ANSWER_MAYBE ? DROPPED : \1/' \
	6.12 no_verdict_is_wrong 'never_dropped.* is [0-9]+, not'

mutant 'a rebuilt filter is published before it is filled' blocklist.c \
	'/get_random_bytes\(&salt/a\
	if (draft->filter) {\
		filter = draft->filter;\
		draft->filter = bloomnf_filter_build(NULL, 0, 1, room, \&salt);\
		smp_store_release(\&bloomnf_locked_view(blocklist)->filter, draft->filter);\
		synchronize_rcu();\
		bloomnf_filter_free(filter);\
	}' \
	6.12 no_verdict_is_wrong 'always_dropped.* is [0-9]+, not 0'

mutant 'an addition sets no bits' change.c '/bloomnf_filter_add\(/d' \
	6.12 take_effect_at_once 'PASSED\(number\) is [12], not 0'

mutant 'an old view is freed without a grace period' blocklist.c 's/synchronize_rcu\(\)/barrier()/' \
	debug no_verdict_is_wrong 'BUG: KASAN'

mutant 'an entry is freed without a grace period' entries.c 's/kfree_rcu\(entry, rcu\)/kfree(entry)/' \
	debug:unit.sh '' 'BUG: KASAN: slab-use-after-free'

mutant 'a failed addition is not undone' entries.c 's/while \(err && i--\)/while (false)/' \
	debug:faults.sh '' 'wrong state after result -12'

mutant 'a load is never freed' staging.c '/kfree\(load\)/d' \
	debug sees_nothing 'unreferenced object'

mutant 'a closed socket keeps its loads' staging.c '/list_move\(&load->node/s/list_move.*/continue;/' \
	6.12 killed_loader 'room_under_cap\(\) is'

mutant 'any socket may use a load' staging.c 's/ && load->portid == portid//' \
	6.12 malformed 'load_(of_another_socket|never_begun)'

mutant 'root in a user namespace gets in' netlink.c 's/GENL_ADMIN_PERM/GENL_UNS_ADMIN_PERM/' \
	6.12 real_administrator 'privilege.c.* expected -1'

mutant 'a reader races with a plain write' entries.c \
	's/WRITE_ONCE\(entries->count, (.*)\);/entries->count = \1;/' \
	kcsan no_verdict_is_wrong 'BUG: KCSAN: .*bloomnf'

echo "$passed passed, $failed failed"
[ $failed = 0 ]
