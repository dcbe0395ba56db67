#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tests the history and the report, without root or a guest. integration/history.sh tests how they
# are recorded. SEED and ROUNDS try other random changes, and more.
set -u -o pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
. "$HERE/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"
. "$HERE/build.sh"

OUT=$TOP/build/history
export TZ=UTC

before_case()
{
	rm -f db*
	sqlite3 db <"$HERE/version-1.sql"
}

# ask COMMAND ARGUMENT...
ask()
{
	"$OUT/bloomnfctl" "$@" --history db
}

periods_are_those_of_a_naive_model()
{
	local seed

	for seed in ${SEED:-1 2 3}; do
		rm -f db*
		"$OUT/model" db "$seed" "${ROUNDS:-300}"
	done
}

version_1_tells_of_the_past()
{
	exits 1 ask query --at '2026-03-03 14:00:04' 203.0.113.9
	says 'not blocked at 2026-03-03 14:00:04 UTC' 'list trial \(count\): 203.0.113.0/24'
	succeeds ask query --at '2026-03-03 14:00:12' 203.0.113.9 192.0.2.7 2001:db8:1:2::1
	says 'widened to 2001:db8:1:2::/64' '\\x1b\[31m \\xff Zoë'
	exits 1 ask query --at '2026-03-03 14:00:12' --port tcp/80 203.0.113.9
	exits 1 ask query --at '2026-03-03 14:00:39' 203.0.113.200
	succeeds ask history --json 203.0.113.9
	json '[.periods[] | [.action, .since, .until, .ending, .made_by.user]] ==
		[["count", 1772546403, 1772546406, "policy", "root"],
		 ["drop", 1772546406, 1772546419, "removed", "root"]]' \
		'.gaps[-1].since == 1772546421'
	succeeds ask history --since @1772546419 203.0.113.9
	says 'on no list'
	succeeds ask report --json
	json '[.since, .until, .dropped, .dropped_out] == [1772546400, 1772546440, 55, 1]' \
		'.over_time.in == [0, 0, 45, 0, 0, null, null, 9]' '.unrecorded_seconds == 13' \
		'.top.sources[0] == {address: "203.0.113.9", packets: 40, lists: ["trial"]}' \
		'[.bans[].bans] | add == 4'
	succeeds ask report --until @1772546415
	says 'Dropped   46: 45 inbound' '\\x1b\[31m'
}

the_seconds_that_are_shown_bound_the_period()
{
	succeeds ask history 192.0.2.7
	says 'from  2026-03-03 14:00:08' 'until 2026-03-03 14:00:17'
	exits 1 ask query --at '2026-03-03 14:00:07' 192.0.2.7
	succeeds ask query --at '2026-03-03 14:00:08' 192.0.2.7
	succeeds ask query --at '2026-03-03 14:00:16' 192.0.2.7
	exits 1 ask query --at '2026-03-03 14:00:17' 192.0.2.7
}

a_time_that_was_not_recorded_has_no_verdict()
{
	local time

	for time in 13:59:59/begins 14:00:25/gap 14:01/ends; do
		refuses "was not recorded.*${time#*/}" ask query --json --at "2026-03-03 ${time%/*}" ::1
		equal "$out" ''
	done
	refuses future ask query --at tomorrow ::1
	refuses 'not recorded' ask history --until 2026-03-01 ::1
	refuses gap ask history --since @1772546423 --until @1772546430 ::1
	refuses 'not recorded' ask report --until 2026-03-01
}

# means TEXT TIME
means()
{
	refuses "^bloomnfctl: $2[0-9:]* was not recorded" \
		faketime -f '2026-06-10 12:30:00' "$OUT/bloomnfctl" query --history db --at "$1" ::1
}

times_are_read_as_by_date_and_journalctl()
{
	local text

	for text in -2h '2h ago' '2 hours ago' -120min '-2 h' -1h60m 10:30 '2026-06-10 10:30' \
		2026-06-10T12:30+02:00 @1781087400; do
		means "$text" '2026-06-10 10:30:00'
	done
	means yesterday '2026-06-09 00:00:00'
	means today '2026-06-10 00:00:00'
	means 'last tuesday 14:00' '2026-06-09 14:00:00'
	TZ=CET-1 means @1781087400 '2026-06-10 11:30:00'
	for text in '' ' ' ago 2h +2h 1781087400 2026-02-30 never -99999d; do
		refuses '--at' ask query --at "$text" ::1
	done
}

bad_requests_and_files_are_refused()
{
	refuses 'single addresses' ask history 192.0.2.0/24
	refuses 'single addresses' ask query --at now 192.0.2.0/24
	refuses 'give --at' ask query 192.0.2.1
	refuses 'would begin' ask report --since 2026-03-04 --until 2026-03-03
	refuses 'not both' ask report --json --html page
	refuses 'cannot write' ask report --html nowhere/page

	sqlite3 db "UPDATE chunks SET ranges = x'80'"
	refuses damaged ask query --at @1772546412 203.0.113.9
	equal "$out" ''
	sqlite3 db "UPDATE policies SET state = replace(state, 'port', 'sport')"
	refuses 'policy that this tool cannot read' ask report
	sqlite3 db 'PRAGMA user_version = 2'
	refuses 'version 2, newer' ask report
	cp db db.before
	refuses 'version 2, newer' "$OUT/simulate" db 10 1 1000 10 10
	cmp db db.before
	truncate -s 5000 db
	refuses damaged ask report
	rm db
	refuses 'nothing has been recorded' ask report
}

# made KEY
made()
{
	sed -n "s/^$1 //p" made
}

merged_counts_keep_their_totals()
{
	rm db
	"$OUT/simulate" db 256 3 2000 20 3000 >made
	succeeds ask report --since @1 --json
	json ".dropped == $(made dropped)" '.dropped == ([.lists[].packets] | add)' \
		'.dropped == (.over_time | .in + .out | add)' '.bans[0].bans == 3000' \
		'.unrecorded_seconds == 0'
	equal "$(sqlite3 db 'SELECT DISTINCT span FROM counts ORDER BY 1' | xargs)" '5000 600000 3600000'
}

the_oldest_part_goes_at_the_size_limit()
{
	local time address list

	rm db
	"$OUT/simulate" db 4 4 2000 20 16000 >made
	holds "$(stat -c %s db) <= 4000000"
	read -r time address list < <(made probe)
	refuses 'not recorded: the history begins' ask query --at "@$time" "$address"
	read -r time address list < <(made probe | tail -n 1)
	succeeds ask query --at "@$time" "$address"
	says "list $list"
}

# in_browser light|dark
# No name resolves there, so nothing can leave this machine.
in_browser()
{
	local scheme=1 flags=()

	[ "$1" = light ] || scheme=0
	# As root it starts only without its sandbox.
	[ "$(id -u)" != 0 ] || flags=(--no-sandbox)
	cp "$HERE/browser.html" .
	HOME=$WORK timeout 120 chromium "${flags[@]}" --headless --user-data-dir="$WORK/$1" \
		--no-first-run --disable-{gpu,quic,sync,background-networking,component-update} \
		--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' \
		--allow-file-access-from-files --blink-settings=preferredColorScheme=$scheme \
		--dump-dom "file://$WORK/browser.html" |
		sed -n 's/.*RESULT \([A-Za-z0-9+/=]*\) END.*/\1/p' | base64 -d
}

the_page_fits_a_phone_and_keeps_text_as_text()
{
	ask report --html page.html
	LC_ALL=C exits 1 grep -E '[^ -~]|.{998}' page.html
	succeeds in_browser light
	json '.title == "bloomnf report"' '.requests == 0' '.overflowing == 0' \
		'.tags - ("html head meta style title body div h1 h2 p b span i table thead tbody tr th td" / " ") == []' \
		'.background > 200 and .text < 60' '.bars | .[2] > 150 and .[2] / .[7] > 4.5 and .[0] == 0' \
		'any(.cells[]; . == "<" * 255)' 'any(.cells[]; endswith("><b>x"))' \
		'any(.cells[]; startswith("</td><script>") and contains("&amp;") and endswith("xff Zoë"))'
	succeeds in_browser dark
	json '.background < 60 and .text > 200'
}

need gcc:gcc sqlite3:sqlite3 gojq:gojq faketime:faketime chromium:chromium
build_history_programs "$OUT" || die "cannot build the tools"
run_cases periods_are_those_of_a_naive_model version_1_tells_of_the_past \
	the_seconds_that_are_shown_bound_the_period a_time_that_was_not_recorded_has_no_verdict \
	times_are_read_as_by_date_and_journalctl bad_requests_and_files_are_refused \
	merged_counts_keep_their_totals the_oldest_part_goes_at_the_size_limit \
	the_page_fits_a_phone_and_keeps_text_as_text
