#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --dry-run, and --json with "changed", on every command that changes something.
. "$(dirname "$0")/../harness/guest.sh"

# Sets $state to what a change could change, less the times.
take_state()
{
	local line

	state=
	bloomnfctl save >.state
	while read -r line; do
		case $line in
		saved\ * | age-ms\ * | added-at\ *) ;;
		added\ *\ *) state+="${line% *} for a while;" ;;
		*) state+="$line;" ;;
		esac
	done <.state
}

# changed BOOLEAN ARGUMENT...
changed()
{
	succeeds bloomnfctl --json "${@:2}"
	[[ $out = '{'*'"changed":'$1'}' && $out != *$'\n'* ]] || fail "not changed: $1, for ${*:2}: $out"
}

# The dry run foresees a change and makes none; the command makes it; then there is none left.
changes_once()
{
	local before

	take_state
	before=$state
	changed true --dry-run "$@"
	take_state
	equal "$state" "$before"
	changed true "$@"
	take_state
	[ "$state" != "$before" ] || fail "$* changed nothing"
	changed false --dry-run "$@"
	changed false "$@"
}

each_change_is_foreseen_and_reported_once()
{
	lines 11.0.0.0/24 2001:db8::1 >feed
	changes_once add 10.0.0.1
	changes_once allow --comment why 10.0.0.1
	changes_once load feed
	lines 11.0.0.0/25 2001:db8::1 >feed
	changes_once load feed
	changes_once set feed --mark 4
	changes_once attach --mode ingress wan0
	bloomnfctl save saved
	changes_once del 11.0.0.7
	changes_once flush manual
	changes_once detach --all
	changes_once restore saved
}

the_rest_change_whenever_they_succeed()
{
	bloomnfctl add 10.0.0.1
	bloomnfctl attach --mode ingress wan0
	drops 10.0.0.1
	changed true --dry-run zero
	stat_is dropped 1
	stats rebuilds
	changed true --dry-run rebuild
	stat_is rebuilds "$rebuilds"
	changed true --dry-run detach wan0
	changed true --dry-run destroy manual
	changed true zero manual
	changed true rebuild
	changed true detach wan0
	changed true destroy manual
	refuses 'no list named manual' bloomnfctl destroy --dry-run manual
	refuses 'not attached' bloomnfctl detach --dry-run wan0
	changed false del --dry-run --list manual 10.0.0.1
	changed false add - </dev/null
}

only_a_later_expiry_or_another_comment_renews()
{
	bloomnfctl add --timeout 1h --comment why 10.0.0.{1..100}
	changed false add --timeout 1m --comment why 10.0.0.{1..100}
	changed true add --timeout 1m --comment other 10.0.0.1
	changed true add --timeout 2h 10.0.0.2
	succeeds bloomnfctl add --dry-run 10.0.0.{3,3,0/24}
	equal "$out" "$(lines '+ 10.0.0.0/24' '~ 10.0.0.3' \
		'manual (dry run): would add 1 prefix, renew 1 and remove 0')"
}

a_dry_run_covers_every_list_in_question()
{
	bloomnfctl load --list feed - <<<10.0.0.0/24
	bloomnfctl add --timeout 1h 10.0.0.{1,2}
	bloomnfctl save saved
	bloomnfctl allow 10.0.0.1
	succeeds bloomnfctl del --dry-run --json 10.0.0.1
	json '.lists | map([.list, .removed]) == [["feed", ["10.0.0.1"]], ["manual", ["10.0.0.1"]]]'
	bloomnfctl del 10.0.0.1
	bloomnfctl add --action count 10.0.0.{2,3}
	bloomnfctl attach --mode ingress wan0
	succeeds bloomnfctl restore --dry-run --json saved
	json '.lists | map([.list, .added, .removed, .renewed, .old_policy.action, .destroyed]) == [
		["feed", ["10.0.0.1"], [], [], null, false],
		["manual", ["10.0.0.1"], ["10.0.0.3"], ["10.0.0.2"], "count", false],
		["allow", [], ["10.0.0.1"], [], null, true]]' '.detached == ["wan0"]'
	succeeds bloomnfctl restore --dry-run saved
	says 'would destroy list allow' 'would detach wan0'
	refuses 'standard input' bloomnfctl restore --dry-run < <(head -n -1 saved)
}

a_dry_run_is_refused_as_the_change_would_be()
{
	refuses 'would be refused' bloomnfctl add --dry-run --json 198.18.0.0/24
	json '.objections[0].guard == "lock-out" and .refused and .changed == false'
	changed true add --dry-run --force 198.18.0.0/24
	refuses 'needs a --mark' bloomnfctl set --dry-run marked --action mark
	stat_is lists 0
}

run_cases each_change_is_foreseen_and_reported_once the_rest_change_whenever_they_succeed \
	only_a_later_expiry_or_another_comment_renews a_dry_run_covers_every_list_in_question \
	a_dry_run_is_refused_as_the_change_would_be
