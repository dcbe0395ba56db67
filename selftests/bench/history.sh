#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: history.sh [MONTHS...]
#
# Times "query --at", "history" and "report" on a simulated history of the server workload, of one
# month unless other lengths are named. Each month has a million bans, and 256 MB. A history takes
# minutes a month to make, and is kept in build/bench/history. Every answer is checked.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/history/build.sh"

OUT=$TOP/build/bench/history
TIMEFORMAT='%3R %3U %3S'

# Storing a load takes as long as the list is large, while the history grows only by what changes.
# So a longer history has smaller lists, of which just as many entries change.
simulate()
{
	say "simulating $(($2 * 30)) days"
	{
		time "$OUT/simulate" "$1/db" $(($2 * 256)) $(($2 * 30)) $((1400000 / $2)) $((200 / $2)) \
			$(($2 * 1000000)) >"$1/made"
	} 2>"$1/cost"
}

made()
{
	awk -v key="$1" '$1 == key { $1 = ""; print substr($0, 2) }' "$data/made"
}

# timed JQ_CHECK ARGUMENT...
timed()
{
	time "$OUT/bloomnfctl" "${@:2}" --history "$data/db" --json >"$OUT/answer"
	jq -e "$1" "$OUT/answer" >/dev/null || die "a wrong answer from: ${*:2}"
}

# row NAME <TIMES
row()
{
	awk '{ print $1, $2 + $3 }' | sort -n | awk -v name="$1" -v months="$months" '
		{ wall[NR] = $1; cpu[NR] = $2 }
		END { m = int((NR + 1) / 2)
			printf "| %d | %s | %.3f | %.3f | %.3f |\n", months, name, wall[m], wall[NR], cpu[m] }'
}

time_all()
{
	local time address list

	read -r time address list < <(made probe)
	for _ in 1 2 3; do
		dd if="$data/db" iflag=nocache count=0 status=none
		timed '.results[0].blocked' query --at "@$time" "$address" 2>>"$OUT/cold"
	done
	cksum "$data/db" >/dev/null
	while read -r time address list; do
		timed "any(.results[0].matches[]; .list == \"$list\")" query --at "@$time" "$address" \
			2>>"$OUT/query"
		timed "any(.periods[]; .list == \"$list\")" history "$address" 2>>"$OUT/history"
	done < <(made probe)
	for _ in 1 2 3 4 5; do
		timed '.dropped > 0' report 2>>"$OUT/day"
		timed ".dropped == $(made dropped) and .bans[0].bans == $(made bans)" report --since @1 \
			2>>"$OUT/whole"
	done
}

[ $# -gt 0 ] || set -- 1
need jq:jq
build_history_programs "$OUT"
recipe=$(cksum <"$TOP/selftests/history/simulate.c")
for months; do
	data=$OUT/$months-${recipe%% *}
	cached "$data" simulate "$data" "$months"
	rm -f "$OUT"/{cold,query,history,day,whole}
	time_all || die "$(cat "$OUT"/{cold,query,history,day,whole})"
	(($(made peak_bytes) <= months * 256000000)) || die "the history has outgrown its limit"
	echo "$(made loads) loads changed $(made changed) ranges, beside $(made bans) bans." \
		"The files took at most $(($(made peak_bytes) / 1000000)) MB." \
		"Simulating took (wall, user, system): $(<"$data/cost") s."
	printf '\n%s\n' '| Months | Command | Median s | Slowest s | Processor s |'
	echo '|--:|---|--:|--:|--:|'
	row 'query --at' <"$OUT/query"
	row 'query --at, from the disk' <"$OUT/cold"
	row history <"$OUT/history"
	row 'report, of a day' <"$OUT/day"
	row 'report, of all' <"$OUT/whole"
	echo
done
