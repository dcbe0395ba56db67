#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh mutants
#
# Shows that the tests can fail. Each mutant is one fault, put into a copy of the
# module; it counts as caught only if its test fails with the expected complaint.
# CASES, a regular expression, selects mutants.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/harness/host.sh
. "$(dirname "$0")/../harness/host.sh"

HERE=$TOP/selftests/stress

# mutant NAME FILE SED_SCRIPT PROGRAM CASES COMPLAINT
# Builds a mutant for the debug kernel, which the next call of "try" runs.
mutant()
{
	local name=$1 file=$2 program=$4 dir subject=()

	[[ $name =~ ${CASES-} ]] || return 0
	sed -E "$3" "$work/sound/$file" >"$work/kmod/$file"
	! cmp -s "$work"/{sound,kmod}/"$file" || die "kmod/$file has changed; mend the mutant '$name'"
	dir=$(mktemp -d -p "$work/share")
	[ "$program" != ../kunit/results.sh ] || subject=(-C "$work/selftests/kunit")
	"$work/selftests/harness/vm/module.sh" "${subject[@]}" -o "$dir" debug >/dev/null
	cp "$work/sound/$file" "$work/kmod/$file"

	names+=("$name") complaints+=("$6") dirs+=("$dir")
	dir=/run/share/${dir##*/}
	job+="BLOOMNF_KO=$dir/bloomnf.ko UNIT_KO=$dir/bloomnf_test.ko CASES=${5@Q} "
	job+="${HERE@Q}/$program &>$dir/log || touch $dir/failed; "
}

# try [OPTION...]
# One guest serves several mutants, of which only one may upset the kernel. The tests of
# that one may pass, but then the runner must fail the guest.
try()
{
	local i evidence

	[ "$job" ] || return 0
	"$TOP/selftests/harness/vm/boot.sh" -N -c 2 -t 1800 -s "$work/share" -a "$TOP/build/stress/check" \
		-e PERCENT=10 "$@" debug bash -c "$job" &>"$work/report" && : >"$work/report"
	for i in "${!names[@]}"; do
		evidence=("$work/report")
		[ ! -e "${dirs[i]}/failed" ] || evidence+=("${dirs[i]}/log")
		if cat "${evidence[@]}" | grep -aE "${complaints[i]}" | sed -n '1s/^[# ]*/# /p'; then
			echo "ok $((passed++ + failed + 1)) caught: ${names[i]}"
		else
			tail -n 30 "$work/report" "${dirs[i]}/log" | sed 's/^/# /' || true
			echo "not ok $((passed + failed++ + 1)) missed: ${names[i]}"
		fi
	done
	names=() complaints=() dirs=() job=
}

[ $# = 0 ] || usage
work=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{selftests,share}
cp -R "$TOP"/{Kbuild,VERSION,kmod} "$work"
cp -R "$TOP"/selftests/{kunit,harness} "$work/selftests"
cp -R "$work/kmod" "$work/sound"
names=() complaints=() dirs=() job='' passed=0 failed=0

mutant 'the exact look-up is skipped' datapath/netfilter.c \
	's/outcome = (apply_lists\()/outcome = answer == BLOOMNF_ANSWER_MAYBE ? DROPPED : \1/' \
	stress.sh while_lists_change 'never_dropped.* is [0-9]+, not'

mutant 'a rebuilt filter is published before it is filled' core/pernet.c \
	'/get_random_bytes\(&salt/a\
	if (draft->filter) {\
		filter = draft->filter;\
		draft->filter = bloomnf_filter_build(NULL, 0, 1, room, \&salt);\
		smp_store_release(\&bloomnf_locked_view(blocklist)->filter, draft->filter);\
		synchronize_rcu();\
		bloomnf_filter_free(filter);\
	}' \
	stress.sh while_lists_change 'always_dropped.* is [0-9]+, not 0'

mutant 'opposite edits are not a grace period apart' core/pernet.c 's/cond_synchronize_rcu.*/barrier();/' \
	stress.sh sources_move 'PASSED\(.* is [0-9]+, not'

mutant 'an addition sets no bits' core/operations.c '/bloomnf_filter_add\(/d' \
	stress.sh take_effect_at_once 'PASSED\(number\) is [12], not 0'

mutant 'a failed addition is not undone' lookup/entries.c 's/while \(err && i--\)/while (false)/' \
	faults.sh '' 'wrong state after result -12'

mutant 'a closed socket keeps its loads' core/staging.c '/list_move\(&load->node/s/list_move.*/continue;/' \
	stress.sh killed_loader 'room_under_cap\(\) is'

mutant 'any socket may use a load' core/staging.c 's/ && load->portid == portid//' \
	stress.sh malformed 'load_(of_another_socket|never_begun)'

mutant 'root in a user namespace gets in' control/netlink.c 's/GENL_ADMIN_PERM/GENL_UNS_ADMIN_PERM/' \
	stress.sh real_administrator 'privilege.c.* expected -1'

mutant 'a load is never freed' core/staging.c '/kfree\(load\)/d' \
	stress.sh sees_nothing 'unreferenced object'
try

mutant 'a list may lack its counters' core/list.c 's/ \|\| !list->counters//' \
	faults.sh '' 'WARNING:'
try

mutant 'an old view is freed without a grace period' core/pernet.c 's/\<synchronize_rcu\(\)/barrier()/' \
	stress.sh while_lists_change 'BUG: KASAN'
try

mutant 'an entry is freed without a grace period' lookup/entries.c 's/kfree_rcu\(entry, rcu\)/kfree(entry)/' \
	../kunit/results.sh '' 'BUG: KASAN: slab-use-after-free'
try -k 'kunit.filter_glob=bloomnf_entries.a_deleted*'

echo "$passed passed, $failed failed"
[ $failed = 0 ]
