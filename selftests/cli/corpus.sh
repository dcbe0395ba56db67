#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What "load" reads is what "show" gives back, for real feeds too if they are at hand.
. "$(dirname "$0")/../harness/guest.sh"

load_and_show()
{
	succeeds bloomnfctl load --force --list corpus "$1"
	bloomnfctl show corpus >shown
}

# is_refused FILE
is_refused()
{
	stats entries
	exits 2 bloomnfctl load --force --list corpus "$1"
	stat_is entries "$entries"
}

show_gives_the_cover_that_parse_does()
{
	lines 10.0.0.3-10.0.1.9 10.0.1.10 2001:db8::1-2001:db8::1:0 >mixed
	cat "$DATA"/generated-ipv6/0.list >>mixed
	load_and_show mixed
	bloomnfctl parse mixed | cmp - shown
	load_and_show shown
	bloomnfctl parse mixed | cmp - shown
	drops 10.0.0.3 10.0.1.10 2001:db8::1:0
	passes 10.0.0.2 10.0.1.11 2001:db8::1:1
}

every_real_feed_comes_back()
{
	local feed digest count=0

	while IFS=$'\t' read -r feed _ _ _ _ _ _ digest; do
		if [ "$digest" = refuse ]; then
			is_refused "$SAMPLES/feeds/$feed"
		else
			load_and_show "$SAMPLES/feeds/$feed"
			equal "$feed $(sha256sum <shown)" "$feed $digest  -"
		fi
		count=$((count + 1))
	done < <(tail -n +2 "$SAMPLES/feeds/MANIFEST.tsv")
	holds "$count > 0"
	note "$count feeds"
}

every_small_case_comes_back()
{
	local input inputs=("$SAMPLES"/cases/*.in)

	for input in "${inputs[@]}"; do
		if [ -e "${input%.in}.refuse" ]; then
			is_refused "$input"
		else
			load_and_show "$input"
			equal "$input $(<shown)" "$input $(<"${input%.in}.out")"
		fi
	done
	note "${#inputs[@]} cases"
}

cases=(show_gives_the_cover_that_parse_does)
if [ "$SAMPLES" ] && is_full_volume; then
	cases+=(every_real_feed_comes_back every_small_case_comes_back)
fi
run_cases "${cases[@]}"
