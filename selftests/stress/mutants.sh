#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh mutants
#
# Shows that the tests can fail. Each mutant is one fault, put into a copy of the
# module; it counts as caught only if its test fails with the expected complaint.
# CASES, a regular expression, selects mutants.
set -uo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"

HERE=$TOP/selftests/stress

# mutant NAME FILE SED_SCRIPT PROGRAM CASES COMPLAINT
# Builds a mutant for the debug kernel, which the next call of "try" runs.
mutant()
{
	local name=$1 file=$2 program=$4 dir subject=()

	is_selected "$name" || return 0
	sed -E "$3" "$WORK/sound/$file" >"$WORK/kmod/$file"
	! cmp -s "$WORK"/{sound,kmod}/"$file" || die "kmod/$file has changed; mend the mutant '$name'"
	dir=$(mktemp -d -p "$WORK/share")
	[ "$program" != ../kunit/results.sh ] || subject=(-C "$WORK/selftests/kunit")
	"$WORK/selftests/harness/vm/module.sh" "${subject[@]}" -o "$dir" debug >/dev/null || exit
	cp "$WORK/sound/$file" "$WORK/kmod/$file"

	names+=("$name") complaints+=("$6") dirs+=("$dir")
	dir=/run/share/${dir##*/}
	job+="BLOOMNF_KO=$dir/bloomnf.ko UNIT_KO=$dir/bloomnf_test.ko CASES=${5@Q} "
	job+="${HERE@Q}/$program &>$dir/log || touch $dir/failed; "
}

# is_caught COMPLAINT DIR
is_caught()
{
	local evidence=("$WORK/report") line

	[ ! -e "$2/failed" ] || evidence+=("$2/log")
	line=$(grep -ahE -m1 "$1" "${evidence[@]}") || fail "$(tail -n 30 "$WORK/report" "$2/log")"
	note "${line%%$'\n'*}"
}

# try [OPTION...]
# One guest serves several mutants, of which only one may upset the kernel. The tests of
# that one may pass, but then the runner must fail the guest.
try()
{
	local i

	[ "$job" ] || return 0
	"$VM/boot.sh" -N -c 2 -t 1800 -s "$WORK/share" -a "$TOP/build/stress/check" \
		-e PERCENT=10 "$@" debug bash -c "$job" &>"$WORK/report" && : >"$WORK/report"
	for i in "${!names[@]}"; do
		CASES='' check "caught: ${names[i]}" is_caught "${complaints[i]}" "${dirs[i]}"
	done
	names=() complaints=() dirs=() job=
}

[ $# = 0 ] || usage
start_tests
mkdir "$WORK"/{selftests,share}
cp -R "$TOP"/{Kbuild,VERSION,kmod} "$WORK"
cp -R "$TOP"/selftests/{kunit,harness} "$WORK/selftests"
cp -R "$WORK/kmod" "$WORK/sound"
names=() complaints=() dirs=() job=''

mutant 'the exact look-up is skipped' datapath/enforce.c \
	'/^\t\t\tcount_unlisted/{n;s/NF_ACCEPT/NF_DROP/}' \
	stress.sh while_lists_change 'never_dropped.* is [0-9]+, not'

mutant 'a new filter lacks the added entries' change/refilter.c \
	's/^\t\tbloomnf_edit_walk\(pernet, list, list->added, add_entry\)/\t\tif (list->id) &/' \
	stress.sh while_lists_change 'always_dropped.* is [0-9]+, not 0|is_blocked'

mutant 'a look-up mixes the edits of two requests' added/table.h \
	's/READ_ONCE\(table->edits\) == edits/edits || !edits/' \
	stress.sh sources_move 'PASSED\(.* is [0-9]+, not'

mutant 'a look-up mixes new entries with an old policy' state/lookup.h \
	's/rcu_access_pointer\(\*live\) != snapshot/false/' \
	stress.sh sources_move 'PASSED\(FRIEND.* is [0-9]+, not'

mutant 'a filter that is being built misses an addition' change/refilter.c \
	'/pernet->next_prefilter = filter/d' \
	stress.sh take_effect_at_once 'PASSED\(number\) is [12], not 0'

mutant 'an index answers for a list that has changed' loaded/index.c \
	's/ & wanted->bits\[i\]//' \
	stress.sh match_a_model 'PASSED\(FIRST.* is [0-9]+, not'

mutant 'a source at the limit is convicted' filter/meter.c 's/count > meter->limit/count >= meter->limit/' \
	stress.sh cpus_count 'AUTOBANS|AT_THE_LIMIT'

mutant 'a failed addition is not undone' added/entries.c 's/while \(err && i--\)/while (false)/' \
	faults.sh '' 'wrong state after result -12'

mutant 'a closed socket keeps its loads' state/staging.c '/list_move\(&load->node/s/list_move.*/continue;/' \
	stress.sh killed_loader 'room_under_cap\(\) is'

mutant 'any socket may use a load' state/staging.c 's/ && load->portid == portid//' \
	stress.sh malformed 'load_(of_another_socket|never_begun)'

mutant 'root in a user namespace gets in' control/netlink.c 's/GENL_ADMIN_PERM/GENL_UNS_ADMIN_PERM/' \
	stress.sh real_administrator 'privilege.c.* expected -1'

mutant 'a load is never freed' state/staging.c '/kfree\(load\)/d' \
	stress.sh sees_nothing 'unreferenced object'
try

mutant 'a list may lack its counters' state/list.c 's/ \|\| !list->counters//' \
	faults.sh '' 'WARNING:'
try

mutant 'an old snapshot is freed without a grace period' change/transaction.c 's/\<synchronize_rcu\(\)/barrier()/' \
	stress.sh while_lists_change 'BUG: KASAN'
try

mutant 'an entry is freed without a grace period' added/entry.c \
	's/call_rcu\(&entry->rcu, free_memory\)/free_memory(\&entry->rcu)/' \
	../kunit/results.sh '' 'BUG: KASAN: slab-use-after-free'
try -k 'kunit.filter_glob=bloomnf_entries.a_deleted*'

end_tests
