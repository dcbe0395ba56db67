#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The history as the service records it from the module. history/ has the tests that need neither.
. "$TOP/selftests/integration/setup.sh"

SERVICE=$BACKENDS/bloomnf-service
DISK=/var/lib/bloomnf
HISTORY=$DISK/history.db
SETTINGS=/etc/bloomnf/history.conf

setup()
{
	add_wan
	add_sink
	mkdir -p $DISK /etc/modprobe.d /etc/bloomnf/feeds
	mount -t tmpfs -o size=64m disk $DISK
	trap 'umount $DISK; rm -r /run/bloomnf "$WORK"; teardown' EXIT
	echo "install bloomnf insmod $BLOOMNF_KO \$CMDLINE_OPTS" >/etc/modprobe.d/bloomnf.conf
}

before_case()
{
	[ ! -d $SYSFS ] || unload_module
	rm -rf ${DISK:?}/* /run/bloomnf log $SETTINGS /etc/bloomnf/feeds/*
	$SERVICE start
}

# Asking makes the recorder catch up.
is_recorded()
{
	run bloomnfctl query --at now 192.0.2.255
	[ "$status" = 1 ]
}

start_recording()
{
	background $BACKENDS/bloomnf-recorder history 2>>log
	recorder=$!
	eventually "${@:-is_recorded}"
}

stop_recording()
{
	kill "$recorder"
	wait "$recorder" || true
}

# mark VARIABLE
mark()
{
	pause 0.01
	printf -v "$1" @%s "$EPOCHREALTIME"
	pause 0.01
}

has_problem()
{
	grep -qs "$1" /run/bloomnf/history-problem
}

# The recorder is stopped meanwhile, so all of this lies between two of its polls.
bans_are_told_with_their_times_and_authors()
{
	local before banned deleted

	start_recording
	mark before
	stop_recording
	echo 0 >/proc/self/loginuid
	bloomnfctl add --comment $'<b>"\n' 11.0.0.1
	mark banned
	echo 11.0.0.1 >$SYSFS/del
	mark deleted
	bloomnfctl add --timeout 300ms 11.0.0.0/24
	"$BACKENDS/bloomnf-crowdsec" <<<'{"action": "add", "value": "11.0.0.1", "scope": "Ip", "type": "ban", "duration": "1h", "scenario": "ssh-bf"}'
	bloomnfctl allow 11.0.0.1
	start_recording

	exits 1 bloomnfctl query --at "$before" 11.0.0.1
	succeeds bloomnfctl query --at "$banned" 11.0.0.1
	says 'list manual \(drop\): 11.0.0.1, "<b>\\"\\x0a"' 'added by bloomnfctl \(user root\)' \
		'removed by history.sh'
	exits 1 bloomnfctl query --at "$deleted" 11.0.0.1
	exits 1 bloomnfctl query --at now 11.0.0.1
	says 'list allow' 'due to expire'
	succeeds bloomnfctl history --json 11.0.0.1
	json '[.periods[] | [.list, .made_by.program, .ending]] == [["manual", "bloomnfctl", "removed"],
		["manual", "bloomnfctl", "expired"], ["crowdsec", "bloomnf-crowdsec", "expired"],
		["allow", "bloomnfctl", null]]' '.periods[2] | .until - .since - 3600 | fabs <= 1' \
		'.gaps == []'
	equal "$(stat -c '%a %U' $HISTORY* | sort -u)" '600 root'
}

loads_policies_feeds_and_reverts_are_told()
{
	local counted dropped

	start_recording
	lines 12.0.0.0/24 2a00::/32 >list
	bloomnfctl load --list trial --action count list
	is_recorded
	mark counted
	bloomnfctl set trial --action drop --revert-after 3s
	mark dropped
	is_recorded
	eventually is_free 12.0.0.7
	is_recorded
	bloomnfctl load --list trial --force - <<<12.0.0.0/30
	exits 1 bloomnfctl query --at "$counted" 12.0.0.7
	succeeds bloomnfctl query --at "$dropped" 12.0.0.7 2a00::1
	succeeds bloomnfctl history --json 12.0.0.7
	json '[.periods[] | [.action, .policy_by.program, .ending]] == [["count", "bloomnfctl", "policy"],
		["drop", "bloomnfctl", "policy"], ["count", "revert", "removed"]]'

	lines 13.0.0.1 13.0.0.3 >/etc/bloomnf/mine.txt
	lines 'file = /etc/bloomnf/mine.txt' >/etc/bloomnf/feeds/mine.feed
	bloomnf-feeds refresh mine
	drops -n 3 13.0.0.1
	succeeds bloomnfctl report --json
	json '.feeds | map([.name, .state, .entries, .unique_packets]) == [["mine", "ok", 2, 3]]'
	bloomnfctl destroy mine
	succeeds bloomnfctl history 13.0.0.1
	says 'loaded by bloomnf-feeds \(feed mine\)' 'removed by bloomnfctl'
}

# SEED and ROUNDS try other policies, and more.
the_past_verdict_is_that_of_the_module()
{
	local options=('--action allow' '--action drop' '--action drop' '--port tcp/22' '--port any'
		'--port tcp/20-30 --port udp/53' '--interface wan0' '--interface !wan0' '--interface w*'
		'--interface any' '--direction out' '--direction both' '--for 20.0.0.0/24' '--for any'
		'--for !20.0.0.1' '--widen4 24' '--widen4 no' '--replies stateless')
	local packets=('' '' '--port tcp/22' '--interface wan0' '--for 20.0.0.1' '--direction in')
	local addresses=(11.0.0.1 11.0.0.2 11.0.1.1 64:ff9b::b00:1) asked=() answers=() round time

	set -f
	RANDOM=${SEED:-1}
	bloomnfctl add --list l0 11.0.0.1 11.0.1.1
	bloomnfctl add --list l1 11.0.0.1
	bloomnfctl load --list l2 - <<<11.0.1.0/24
	start_recording
	# shellcheck disable=SC2086 # several words
	for ((round = 0; round < ${ROUNDS:-10}; round++)); do
		bloomnfctl set --force l$((RANDOM % 3)) ${options[RANDOM % 18]} &>/dev/null || true
		mark time
		asked+=("--at $time ${packets[RANDOM % 6]}")
		run bloomnfctl query --json ${asked[-1]#* * } "${addresses[@]::3}"
		answers+=("$(grep -o '"blocked":[a-z]*' <<<"$out")")
		run bloomnfctl query --json ${asked[-1]} "${addresses[@]::3}"
		equal "$(grep -o '"blocked":[a-z]*' <<<"$out")" "${answers[-1]}"
	done
	[[ ${answers[*]} = *true* && ${answers[*]} = *false* ]]
	bloomnfctl add --list l3 11.0.0.1
	bloomnfctl destroy l0
	bloomnfctl destroy l1
	succeeds bloomnfctl query --at now "${addresses[3]}"
	# shellcheck disable=SC2086
	run bloomnfctl query --json ${asked[0]} "${addresses[@]::3}"
	equal "$(grep -o '"blocked":[a-z]*' <<<"$out")" "${answers[0]}"
}

what_was_not_seen_is_a_gap()
{
	local between down

	bloomnfctl add --timeout 1d 11.0.0.1
	refuses 'nothing has been recorded' bloomnfctl query --at now 11.0.0.1
	start_recording
	refuses 'not recorded: the history begins' bloomnfctl query --at -1h 11.0.0.1
	stop_recording
	bloomnfctl load --list twice - <<<12.0.0.1
	mark between
	bloomnfctl load --list twice - <<<$'12.0.0.2\n12.0.0.4'
	echo 12.0.0.4 >$SYSFS/del
	refuses 'not recorded: the history ends' bloomnfctl query --at now 11.0.0.1
	refuses 'not recorded: the history ends' bloomnfctl report --since "$between"
	start_recording
	refuses 'not recorded: the history has a gap' bloomnfctl query --at "$between" 12.0.0.1
	succeeds bloomnfctl query --at now 12.0.0.2
	says 'several programs'

	stop_recording
	$SERVICE stop
	mark down
	$SERVICE start
	bloomnfctl destroy twice
	start_recording
	refuses 'gap' bloomnfctl query --at "$down" 11.0.0.1
	succeeds bloomnfctl history --json 11.0.0.1
	json '.periods | length == 1 and .[0].made_by.program == null' '.gaps | length == 2'
	succeeds bloomnfctl history 12.0.0.2
	says 'removed at an earlier time, which was not recorded'
}

# With such comments, the trail has room for 16,384 entries. Renewals are the quickest to record.
a_vast_batch_keeps_its_author()
{
	start_recording
	stop_recording
	awk 'BEGIN { for (i = 0; i < 2100; i++) printf "12.0.%d.%d\n", i / 128, i % 128 * 2 }' >entries
	for _ in {1..8}; do
		bloomnfctl add --comment "$(printf %0200d 0)" - <entries
	done
	bloomnfctl add 13.0.0.1
	bloomnfctl del 12.0.0.0
	start_recording
	exits 1 bloomnfctl query --at now 12.0.0.0
	succeeds bloomnfctl history --json 13.0.0.1
	json '.periods | length == 1 and .[0].made_by.program == "bloomnfctl"' '.gaps | length == 1'
}

an_automatic_ban_is_told_with_its_rule()
{
	start_recording
	bloomnfctl autoban trap --on udp/9 --timeout 1h
	traffic -q -D 11.0.0.1
	eventually stat_holds autobans '== 1'
	succeeds bloomnfctl history --json 11.0.0.1
	json '[.periods[] | [.list, .made_by.program, .comment, .autoban.ports]] ==
		[["trap", "autoban", "autoban: a packet to udp/9", ["udp/9"]]]'
	succeeds bloomnfctl report --json
	json '.bans == [{list: "trap", program: "autoban", bans: 1}]'
}

the_report_counts_real_packets()
{
	bloomnfctl add --list a --comment old 11.0.0.1
	drops -n 9 11.0.0.1
	start_recording
	bloomnfctl add --list b --comment scan 11.0.0.1 11.0.0.2
	bloomnfctl add --list c2 --direction out --force 198.18.0.2
	drops -n 5 -u 9:53 11.0.0.1
	is_recorded
	bloomnfctl zero
	is_recorded
	drops -n 7 -u 9:123 11.0.0.2
	exits 1 ping -c 1 -W 0.1 198.18.0.2
	bloomnfctl set a --revert-after 1h --log yes
	succeeds bloomnfctl report --json
	json '[.dropped, .dropped_in, .dropped_out] == [13, 12, 1]' '.over_time.in | add == 12' \
		'[.lists[] | [.name, .packets, .unique_packets]] == [["b", 12, 7], ["a", 5, 0], ["c2", 1, 1]]' \
		'[.top.sources[] | [.address, .packets, .lists]] == [["11.0.0.2", 7, ["b"]], ["11.0.0.1", 5, ["a", "b"]]]' \
		'[.top.ports[] | [.port, .direction]] == [["udp/123", "in"], ["udp/53", "in"], ["icmp", "out"]]' \
		'[.top.callers[] | [.host, .address]] == [["198.18.0.1", "198.18.0.2"]]' \
		'[.bans[] | [.list, .bans]] == [["b", 2], ["c2", 1]]' '.top.reasons[0].comment == "scan"' \
		'any(.problems[]; .subject == "confirm")'
	succeeds bloomnfctl report --html -
	says 'Needs attention' 'bloomnfctl confirm'
}

a_damaged_history_or_a_full_disk_stops_nothing()
{
	yes junk | head -c 9000 >$HISTORY || true
	refuses damaged bloomnfctl history 11.0.0.1
	start_recording
	grep -q junk $HISTORY.damaged
	exits 1 bloomnfctl status
	says 'a damaged history was set aside'

	fallocate -l 50m $DISK/filler
	eventually has_problem 'make room'
	exits 1 bloomnfctl status
	says 'no history is recorded'
	bloomnfctl add 11.0.0.1
	drops 11.0.0.1
	$SERVICE save
	rm $DISK/filler
	succeeds bloomnfctl query --at now 11.0.0.1
	says 'added by bloomnfctl'
}

# load_scattered COUNT
# The history needs about 40 bytes for each of these addresses, and 20 once they have gone.
load_scattered()
{
	awk -v count="$1" 'BEGIN { for (i = 0; i < count; i++) printf "%x:%x::1\n", 8200 + i / 3, i }' |
		bloomnfctl load --list large -
}

the_oldest_part_makes_room_for_a_large_load()
{
	local first

	echo 'max-mb = 1' >$SETTINGS
	start_recording
	load_scattered 12000
	mark first
	succeeds bloomnfctl query --at "$first" 2008::1
	bloomnfctl destroy large
	is_recorded
	load_scattered 12000
	eventually is_recorded
	grep -q 'is full' log
	succeeds bloomnfctl query --at now 2008::1
	refuses 'history begins' bloomnfctl query --at "$first" 2008::1

	load_scattered 30000
	eventually has_problem 'is full'
	refuses 'history ends' bloomnfctl query --at now 2008::1
	holds "$(stat -c %s $HISTORY) <= 1000000"
	bloomnfctl add 11.0.0.1
	drops 11.0.0.1
	$SERVICE save
	bloomnfctl destroy large
	eventually is_recorded
}

the_rankings_of_a_flood_push_out_no_ban()
{
	local banned

	echo 'max-mb = 1' >$SETTINGS
	start_recording
	bloomnfctl add 11.0.0.1
	mark banned
	bloomnfctl del 11.0.0.1
	is_recorded
	stop_recording
	/usr/bin/python3 - $HISTORY <<-'EOF'
		import itertools, sqlite3, sys
		db, sources = sqlite3.connect(sys.argv[1]), itertools.count()
		while db.execute("PRAGMA page_count").fetchone()[0] < 200: db.executemany(
		    "INSERT INTO counts SELECT 6, 5000, ended, ?, '', 1 FROM progress",
		    ([f"{next(sources):099}"] for _ in range(50)))
		db.commit()
	EOF
	start_recording
	succeeds bloomnfctl query --at "$banned" 11.0.0.1
}

a_new_network_does_not_rewrite_the_past()
{
	local banned

	start_recording
	bloomnfctl add --widen4 24 11.0.0.1
	mark banned
	is_recorded
	ip address add 11.0.0.200/25 dev wan0
	pause 1
	bloomnfctl add 11.0.0.1
	run bloomnfctl query --at "$banned" 11.0.0.222
	ip address del 11.0.0.200/25 dev wan0
	equal "$status" 0
}

the_settings_are_checked_and_can_turn_it_off()
{
	lines '# how long' 'days = 30d' >$SETTINGS
	start_recording has_problem 'history.conf:2: days is a whole number'
	stop_recording
	echo days=0 >$SETTINGS
	succeeds $BACKENDS/bloomnf-recorder history
	says 'turned it off'
	[ ! -e $HISTORY ]
	[ -e /run/bloomnf/history-off ]
}

a_clock_that_is_set_loses_nothing()
{
	start_recording
	bloomnfctl add --timeout 1h 11.0.0.1
	is_recorded
	date -s '-1 day' >/dev/null
	eventually has_problem 'clock is behind'
	date -s '+2 days' >/dev/null
	eventually is_recorded
	succeeds bloomnfctl query --at now 11.0.0.1
	refuses gap bloomnfctl query --at -12h 11.0.0.1
	succeeds bloomnfctl history 11.0.0.1
	date -s '-1 day' >/dev/null
	says 'added by bloomnfctl'
}

run_cases bans_are_told_with_their_times_and_authors loads_policies_feeds_and_reverts_are_told \
	the_past_verdict_is_that_of_the_module what_was_not_seen_is_a_gap a_vast_batch_keeps_its_author \
	the_report_counts_real_packets a_damaged_history_or_a_full_disk_stops_nothing \
	the_oldest_part_makes_room_for_a_large_load the_settings_are_checked_and_can_turn_it_off \
	a_clock_that_is_set_loses_nothing an_automatic_ban_is_told_with_its_rule \
	the_rankings_of_a_flood_push_out_no_ban a_new_network_does_not_rewrite_the_past
