#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# False positives, and a filter that sizes itself. KUnit checks the targets below 1%.
. "$(dirname "$0")/../harness/guest.sh"

HOSTS=$DATA/hosts

# The margins are five standard deviations or more. A small volume has too few probes for
# those of a full one: 10% over the target, and 15% between prediction and measurement.
the_rate_holds_at_ppm()
{
	local target=$1 over=10 apart=15 probes

	is_full_volume || over=55 apart=55
	echo "$target" >$SYSFS/fp_target_ppm
	bloomnfctl load "$HOSTS/listed"
	passes -t 600 -f "$HOSTS/unlisted"
	stat_is dropped 0
	stats probes false_positives fp_measured_ppm fp_predicted_ppm filter_bits entries
	# A few sources lie in regions without an entry.
	holds "$probes <= $sent && $probes * 100 >= $sent * 99"
	! is_full_volume || holds "$probes * $target >= 2500 * 1000000"

	note "$entries keys in $filter_bits bits; $fp_measured_ppm ppm measured over $probes probes," \
		"$fp_predicted_ppm predicted"
	holds "$false_positives > 0 && $fp_measured_ppm == $false_positives * 1000000 / $probes"
	holds "$fp_measured_ppm * 100 <= $target * (100 + $over)"
	holds "$fp_predicted_ppm * 100 <= $fp_measured_ppm * (100 + $apart)"
	holds "$fp_predicted_ppm * 100 >= $fp_measured_ppm * (100 - $apart)"
	holds "$filter_bits * 10 <= $entries * ($target == 10000 ? 105 : 53)"
}

a_false_positive_lasts_until_a_rebuild()
{
	local address rebuild

	head -n 10000 "$HOSTS/listed" | bloomnfctl load --list hosts -
	head -n 2500 "$HOSTS/unlisted" >candidates
	exits 1 bloomnfctl query - <candidates
	address=$(grep -m1 'a false positive' <<<"$out")
	address=${address%%:*}

	passes -n 10000 "$address"
	stat_is false_positives 10000
	stat_is dropped 0
	exits 1 bloomnfctl query --json "$address"
	json '.results[0] | .false_positive and .filter == "maybe" and (.blocked | not)'

	# It survives all three once in a million runs.
	for rebuild in 1 2 3; do
		bloomnfctl rebuild
		exits 1 bloomnfctl query "$address"
		[[ $out = *'false positive'* ]] || break
	done
	says_not filter
	exits 1 bloomnfctl query --verbose "$address"
	says 'filter: no'
	note "gone with rebuild $rebuild"
	passes -n 100 "$address"
	stat_is false_positives 10000
}

# Few enough keys for the smallest filter, so that no rebuild changes the salt.
the_same_keys_twice_change_nothing()
{
	local keys=(10.0.{1..4}.{1..200} 10.1.{1..50}.0/24 2001:db8::{1..200} 2001:db8:{1..50}::/48)

	bloomnfctl add "${keys[@]}"
	bloomnfctl rebuild
	stats filter_keys fill_ppm entries
	equal "$entries" ${#keys[@]}
	holds "$filter_keys > 1000 && $fill_ppm > 0"

	bloomnfctl add "${keys[@]}"
	stat_is entries "$entries"
	stat_is filter_keys "$filter_keys"
	stat_is fill_ppm "$fill_ppm"
}

# A filter at 50% has one bit a key, so that many keys share theirs.
deleting_never_unblocks_another_after()
{
	head -n 10000 "$HOSTS/listed" >all
	head -n 2000 all >deleted
	tail -n +2001 all >kept
	bloomnfctl rebuild --fp-rate 50%
	bloomnfctl "$1" --list hosts - <all
	bloomnfctl del - <deleted
	drops -f kept
	passes -f deleted
	bloomnfctl rebuild
	drops -f kept
}

# In kilobytes, as the kernel itself sees it
kernel_memory()
{
	awk '/^(SUnreclaim|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

kernel_memory_is_below()
{
	(($(kernel_memory) < $1))
}

# The worker rebuilds at one and a half times the target.
rate_is_within_twice_the_target()
{
	local before

	eventually stat_holds fp_predicted_ppm '<= 15000'
	stats false_positives
	before=$false_positives
	passes -f unlisted
	stats false_positives
	holds "($false_positives - $before) * 50 <= $sent"
}

the_filter_grows_and_shrinks_by_itself()
{
	local count=20000 part empty kernel_empty kernel_full

	! is_full_volume || count=200000
	head -n $count "$HOSTS/listed" >all
	head -n 10000 "$HOSTS/unlisted" >unlisted
	split -l $((count / 4)) all part-
	bloomnfctl add 10.0.0.1
	stats memory_bytes
	empty=$memory_bytes kernel_empty=$(kernel_memory)

	for part in part-*; do
		bloomnfctl add - <"$part"
		rate_is_within_twice_the_target
	done
	stat_is entries $((count + 1))
	drops -n 10000 -f all
	stats memory_bytes rebuilds
	kernel_full=$(kernel_memory)
	note "$count added entries in $memory_bytes bytes, after $rebuilds rebuilds"

	for part in part-*; do
		bloomnfctl del - <"$part"
	done
	stat_is entries 1
	eventually stat_holds memory_bytes "<= $empty + 4096"
	rate_is_within_twice_the_target
	passes -n 10000 -f all
	drops 10.0.0.1
	# At a small volume the kernel's other allocations would drown it.
	! is_full_volume ||
		eventually kernel_memory_is_below $((kernel_empty + (kernel_full - kernel_empty) / 4))
}

run_cases 'the_rate_holds_at_ppm '{10000,100000} a_false_positive_lasts_until_a_rebuild \
	the_same_keys_twice_change_nothing 'deleting_never_unblocks_another_after '{add,load} \
	the_filter_grows_and_shrinks_by_itself
