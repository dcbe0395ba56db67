#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# bloomnfctl status: it finds each problem, and its advice cures it. Scripts play systemd.
. "$TOP/selftests/integration/setup.sh"

SERVICE=$BACKENDS/bloomnf-service
DISK=/var/lib/bloomnf
FEEDS=/etc/bloomnf/feeds
PARAMETERS=/sys/module/bloomnf/parameters

setup()
{
	add_wan
	add_sink
	mkdir -p $DISK /etc/modprobe.d
	mount -t tmpfs -o size=8m disk $DISK
	trap 'umount $DISK; rm -rf /run/{bloomnf,systemd} $FEEDS/* "$WORK"; teardown' EXIT
	echo "install bloomnf insmod $BLOOMNF_KO \$CMDLINE_OPTS" >/etc/modprobe.d/bloomnf.conf
	PATH=$WORK/bin:$PATH
}

# As the service would leave it, but sooner.
before_case()
{
	rm -rf ${DISK:?}/* ${FEEDS:?}/* /run/{bloomnf,systemd} bin
	mkdir bin /run/bloomnf
	reload_module
	stat -c %i /sys/module/bloomnf >/run/bloomnf/restored
	echo 11.0.0.1 >$SYSFS/add
}

# stand_in PROGRAM SCRIPT
stand_in()
{
	lines '#!/bin/sh' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

is_healthy()
{
	succeeds bloomnfctl status --json
	json '.healthy and .problems == []'
}

# finds SUBJECT MESSAGE ADVICE
# That is the only problem. The message is a regular expression.
finds()
{
	exits 1 bloomnfctl status --json
	json '.healthy == false' "[.problems[].subject] == [\"$1\"]" \
		".problems[0].message | test(\"$2\")"
	advice=$(gojq -r '.problems[0].advice' <<<"$out")
	equal "$advice" "${3-$advice}"
}

the_advice_cures_it()
{
	eval "$advice"
	is_healthy
}

# What the units would do.
play_the_service()
{
	stand_in systemctl "[ \"\$*\" = 'restart bloomnf' ] && { $SERVICE stop; $SERVICE start; }"
	bloomnfctl save $DISK/state
}

a_protected_host_is_summed_up()
{
	bloomnfctl load --list feed - <<<$'12.0.0.0/24\n12.0.2.0/24'
	bloomnfctl allow 12.0.0.1
	bloomnfctl attach --mode ingress wan0
	bloomnfctl attach ppp0
	drops -n 3 12.0.0.2
	succeeds bloomnfctl status
	says "Module +$(<"$TOP/VERSION"), using" 'Lists +2 drop \(3 entries\), 1 allow \(1 entry\)' \
		'Dropped +3 of [0-9]+ packets; the busiest list is feed' 'Feeds +0 enabled' \
		'wan0 \(ingress\)' 'ppp0 \(absent\)' 'All is well'
	equal "$err" ''
	is_healthy
	json '[.drop_lists, .drop_entries, .dropped, .feeds_enabled] == [2, 3, 3, 0]' \
		".memory_cap_bytes == $(awk '/^MemTotal/ { print $2 * 512 }' /proc/meminfo)"
	refuses 'needs root' setpriv --reuid 65534 bloomnfctl status --json
	equal "$out" ''
	refuses 'not both' bloomnfctl status --json --prometheus
}

a_missing_module_is_a_problem_and_no_error()
{
	play_the_service
	rmmod bloomnf
	finds module 'not installed for this kernel' 'dkms autoinstall && systemctl restart bloomnf'
	json '.module_version == null and .drop_lists == 0'
	stand_in modinfo "cat $TOP/VERSION"
	exits 1 bloomnfctl status
	says 'nothing is filtered: the module is not loaded'
	equal "$err" ''
	finds module 'not loaded'
	the_advice_cures_it
}

an_old_or_frozen_module_is_found()
{
	stand_in modinfo 'echo 0.100.0'
	finds module 'but 0.100.0 is installed' 'systemctl restart bloomnf'
	stand_in modinfo 'echo 0.2.0'
	echo 0.2.0 >version
	mount --bind version /sys/module/bloomnf/version
	finds module '0.2.0 of the module is running' 'dkms autoinstall && systemctl restart bloomnf'
	umount /sys/module/bloomnf/version
	play_the_service
	echo Y >$PARAMETERS/frozen
	finds module frozen
	the_advice_cures_it
}

nothing_that_drops_is_found()
{
	bloomnfctl set manual --interface eth7
	finds lists 'no interface of list manual'
	the_advice_cures_it
	bloomnfctl set manual --action count
	bloomnfctl set empty
	finds lists 'no drop list has an entry' 'bloomnf-feeds enable recommended'
}

an_allow_list_that_covers_everything_is_found()
{
	bloomnfctl allow 203.0.113.7 0.0.0.0/1 192.0.0.0/3
	is_healthy
	bloomnfctl allow 128.0.0.0/2
	finds lists 'list allow allows every public IPv4 address'
	the_advice_cures_it
	equal "$(bloomnfctl show allow)" 203.0.113.7
	bloomnfctl load --list wide --action allow - <<<2000::/3
	finds lists 'list wide allows every public IPv6 address'
	the_advice_cures_it
}

a_port_or_interface_may_be_open_to_all()
{
	bloomnfctl allow --port tcp/80-443 0.0.0.0/0
	is_healthy
	bloomnfctl set manual --port tcp/443
	finds lists 'allows every'
	bloomnfctl set allow --port any --interface lan0
	is_healthy
	bloomnfctl set allow --interface 'wan*'
	finds lists 'allows every'
	bloomnfctl set allow --for 20.0.0.0/8
	is_healthy
	bloomnfctl set manual --for 20.0.0.0/24
	finds lists 'allows every'
	bloomnfctl set allow --direction out
	is_healthy
}

a_change_that_awaits_confirm_is_found()
{
	bloomnfctl add --revert-after 1h 11.0.0.2
	finds confirm 'list manual will be reverted in (1h|59m)'
	json '.problems[0].name == "manual"'
	the_advice_cures_it
}

# An interface that returns has no XDP program until udev renews it.
an_attachment_that_fell_back_is_found()
{
	local name="-a'\$(b);"

	bloomnfctl attach --mode xdp -- "$name"
	bloomnfctl attach auto0
	is_healthy
	ip link add name "$name" type veth peer name auto0
	finds attachment 'fallen back'
	the_advice_cures_it
	ip link del dev "$name"
}

state_that_is_not_saved_is_found()
{
	play_the_service
	reload_module
	echo 11.0.0.2 >$SYSFS/add
	finds state 'not saved'
	the_advice_cures_it

	mount -o remount,ro $DISK
	background $BACKENDS/bloomnf-recorder follow
	echo 11.0.0.3 >$SYSFS/add
	eventually test -s /run/bloomnf/problem
	mount -o remount,rw $DISK
	kill $!
	finds state 'Read-only file system' 'systemctl restart bloomnf-recorder.service'
}

# Bans are what the cap charges more for than they take.
memory_is_found_near_its_cap_before_a_ban_is_refused()
{
	local batch

	echo 1 >$PARAMETERS/max_memory_mb
	is_healthy
	for ((batch = 0; status == 0; batch++)); do
		holds "$batch < 40"
		printf "12.$batch.%s\n" {0..3}.{1..250} | bloomnfctl add -
		run bloomnfctl status
	done
	note "near the cap of 1 MiB with $batch,000 bans"
	finds memory 'cap of 1.0 MiB'
	the_advice_cures_it
	grep -x "options bloomnf max_memory_mb=$(<$PARAMETERS/max_memory_mb)" \
		/etc/modprobe.d/bloomnf.conf
	sed -i /^options/d /etc/modprobe.d/bloomnf.conf
}

# unit NAME ACTIVE_STATE FILE_STATE [JOB [LOAD_STATE]]
unit()
{
	lines "LoadState=${5-loaded}" "ActiveState=$2" "UnitFileState=$3" "Job=${4-}" >"bloomnf$1"
}

units_that_do_not_run_are_found()
{
	mkdir -p /run/systemd/system
	stand_in systemctl "cat $WORK/\$4"
	unit .service active enabled
	unit -recorder.service inactive static 42
	unit -feeds.timer inactive disabled
	unit -history.service failed static
	finds history 'no history is recorded' 'systemctl start bloomnf-history.service'
	unit -history.service inactive masked
	is_healthy
	unit -history.service inactive static
	touch /run/bloomnf/history-off
	is_healthy
	feeds_are '{name: "a", enabled: true, state: "ok"}'
	finds service 'no feed is refreshed' 'systemctl enable --now bloomnf-feeds.timer'
	unit -feeds.timer active enabled
	unit -recorder.service activating static
	finds state 'a crash would lose' 'systemctl start bloomnf-recorder.service'
	unit -recorder.service active static
	unit .service active disabled
	finds service 'not start at boot' 'systemctl enable --now bloomnf.service'
	unit .service failed enabled
	finds service 'has failed' 'systemctl start bloomnf.service'
	unit .service inactive masked
	finds service 'not running' 'systemctl unmask bloomnf.service && systemctl start bloomnf.service'
	unit .service inactive masked-runtime
	finds service 'masked for this boot' 'systemctl reboot'
	unit .service inactive '' '' not-found
	finds service 'not installed' 'make install'
	stand_in systemctl 'echo no bus >&2; exit 1'
	finds service 'cannot ask systemd: no bus'
}

# feeds_are FILTER
feeds_are()
{
	gojq -cn "{feeds: [$1]}" >feeds.json
	stand_in bloomnf-feeds "cat $WORK/feeds.json"
}

real_feed()
{
	lines 12.0.0.0/24 >/etc/bloomnf/a.txt
	echo 'file = /etc/bloomnf/a.txt' >$FEEDS/a.feed
}

a_feed_is_followed_through_its_life()
{
	real_feed
	finds feed 'feed a is new'
	the_advice_cures_it
	json '.feeds_enabled == 1 and .feeds_ok == 1'
	bloomnfctl flush a
	finds feed 'feed a is unloaded'
	the_advice_cures_it
	lines 12.{1..4}.{1..250}.1 >/etc/bloomnf/a.txt
	bloomnf-feeds refresh
	real_feed
	run bloomnf-feeds refresh
	finds feed 'feed a is held' 'bloomnf-feeds refresh --accept a'
	the_advice_cures_it
	rm $FEEDS/a.feed
	finds feed 'feed a is orphaned'
	the_advice_cures_it
}

the_feeds_own_words_are_passed_on()
{
	feeds_are '{name: "a", enabled: true, state: "ok", spared: [{}, {}]},
		{name: "cdn", enabled: true, state: "ok", list: null, spared: [{}]},
		{name: "off", enabled: false, state: "disabled"}'
	succeeds bloomnfctl status
	says 'Feeds +2 enabled, 2 ok; 3 ranges are spared'
	feeds_are '{name: "a", enabled: true, state: "held", reason: "\"x\"\n\u001b[2J", advice: "do %s"}'
	finds feed 'feed a is held' 'do %s'
	json '.problems[0].message | endswith("\n\u001b[2J")'
	exits 1 bloomnfctl status
	says 'held: "x"\\x0a\\x1b\[2J'
}

every_state_but_ok_and_disabled_is_a_problem()
{
	# shellcheck disable=SC2016 # jq's variable
	feeds_are '("ok", "held", "overdue", "stale") as $state |
		{name: $state, enabled: true, $state, list: null, advice: null}'
	exits 1 bloomnfctl status --json
	json '[.problems[].name] == ["held", "overdue", "stale"]' '.feeds_ok == 1' \
		'.problems[1].advice == "bloomnf-feeds refresh overdue"'
}

feeds_that_cannot_be_checked_are_a_problem_unless_there_is_no_program()
{
	stand_in bloomnf-feeds 'echo "{\"feeds\": []}"; echo cannot read >&2; exit 2'
	finds feed 'cannot check the feeds: cannot read' 'bloomnf-feeds status'
	stand_in bloomnf-feeds 'echo "{\"feeds\": 7}"'
	finds feed 'not understood'
	stand_in bloomnf-feeds 'kill -ALRM $$'
	finds feed 'no answer in 30 seconds'
	rm bin/bloomnf-feeds
	succeeds env PATH=/nowhere "$(type -P bloomnfctl)" status --json
	json '.feeds_enabled == 0'
	mv /usr/sbin/bloomnf-feeds bin/away
	run bloomnfctl status --json
	mv bin/away /usr/sbin/bloomnf-feeds
	json '.healthy and .feeds_enabled == null'
}

hundreds_of_lists_and_feeds_fit_on_one_screen()
{
	bloomnfctl save | awk '/^list /, /^added / { list = list $0 "\n"; next }
		/^end/ { for (i = 0; i < 250; i++) { copy = list; sub(/manual/, "list" i, copy); printf "%s", copy } }
		!list || /^end/' | bloomnfctl restore
	bloomnfctl set list7 --revert-after 1h --log yes
	feeds_are 'range(250) | {name: "f\(.)", enabled: true, state: "failed", reason: ("why " * 30)}'
	exits 1 bloomnfctl status
	says '250 drop' '251 problems need' 'confirm list7' 'refresh f0' 'shows 2[0-9]{2} more'
	holds "$(fold -w 80 <<<"$out" | wc -l) < 24"
	exits 1 bloomnfctl status --verbose
	says 'refresh f249'
}

another_namespace_has_neither_service_nor_feeds()
{
	real_feed
	rm /run/bloomnf/restored
	exits 1 inside wan bloomnfctl status --json
	json '[.problems[].advice] == ["bloomnfctl load FILE"]'
	inside wan bloomnfctl add 11.0.0.1
	succeeds inside wan bloomnfctl status
	says "not the host's network namespace"
}

# Runs the manual's crontab as cron would, and leaves the metrics in $out.
collect()
{
	local command path

	path=$(sed -n 's/^PATH=//p' "$TOP/docs/monitoring.md")
	sed -n 's/^\* \* \* \* \* root //p' "$TOP/docs/monitoring.md" >commands
	while read -r command; do
		succeeds env -i PATH="$path" /bin/sh -c "$command"
		equal "$out$err" ''
	done <commands
	succeeds cat /var/lib/prometheus/node-exporter/*.prom
}

the_manuals_set_up_collects_every_metric()
{
	mkdir -p /var/lib/prometheus/node-exporter
	real_feed
	bloomnf-feeds refresh
	collect
	says $'\nbloomnf_healthy 1\n' $'\nbloomnf_lists 2\n' 'problems\{subject="module"\} 0' \
		'bloomnf_feed_up\{feed="a",list="a"\} 1'
	grep -ohE 'bloomnf_[a-z_]+' "$TOP"/userspace/monitoring/* | sort -u >wanted
	equal "$(grep -o '^bloomnf_[a-z_]*' <<<"$out" | sort -u | comm -13 - wanted)" ''
	succeeds "$PROMTOOL" check metrics <<<"$out"
	rmmod bloomnf
	collect
	says $'\nbloomnf_healthy 0\n' 'problems\{subject="module"\} 1' 'feed_up\{feed="a",list="a"\} 0'
}

bash_completes_it()
{
	local COMP_WORDS=(bloomnfctl statu) COMP_CWORD=1 COMPREPLY

	# shellcheck source=/dev/null
	. "$TOP/userspace/completion/bloomnfctl.bash"
	_bloomnfctl bloomnfctl statu bloomnfctl || true
	equal "${COMPREPLY[*]}" status
	COMP_WORDS=(bloomnfctl status --p) COMP_CWORD=2
	_bloomnfctl bloomnfctl --p status || true
	equal "${COMPREPLY[*]}" --prometheus
}

run_cases a_protected_host_is_summed_up a_missing_module_is_a_problem_and_no_error \
	an_old_or_frozen_module_is_found nothing_that_drops_is_found \
	an_allow_list_that_covers_everything_is_found a_port_or_interface_may_be_open_to_all \
	a_change_that_awaits_confirm_is_found an_attachment_that_fell_back_is_found \
	state_that_is_not_saved_is_found memory_is_found_near_its_cap_before_a_ban_is_refused \
	units_that_do_not_run_are_found a_feed_is_followed_through_its_life \
	the_feeds_own_words_are_passed_on every_state_but_ok_and_disabled_is_a_problem \
	feeds_that_cannot_be_checked_are_a_problem_unless_there_is_no_program \
	hundreds_of_lists_and_feeds_fit_on_one_screen another_namespace_has_neither_service_nor_feeds \
	the_manuals_set_up_collects_every_metric bash_completes_it
