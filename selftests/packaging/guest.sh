#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What run.sh's guests do, a $PHASE for each boot. Each case builds on the one before.
. "$(dirname "$0")/../harness/guest.sh"
. "$(dirname "$0")/readme.sh"
. "$(dirname "$0")/selinux.sh"

STATE=/var/lib/bloomnf/state
LISTED=11.0.0.1
BANNED=11.0.0.2
OTHER=11.0.0.3

# Only the service may load the module here.
reload_module()
{
	:
}

setup()
{
	add_wan
	for source in $LISTED $BANNED $OTHER; do
		ip -n wan address add "$source" dev eth0
	done
	# With a route of their own they would be an inside network, which no feed blocks.
	ip route add default via 198.18.0.2
}

teardown()
{
	:
}

is_answered()
{
	inside wan ping -q -c 1 -w 30 -I "$1" 198.18.0.1 >/dev/null || fail "$1 got no answer"
}

is_dropped()
{
	local dropped

	stats dropped
	exits 1 inside wan ping -q -c 1 -W 1 -I "$1" 198.18.0.1
	stat_is dropped $((dropped + 1))
}

is_unfiltered()
{
	[ ! -d /sys/module/bloomnf ] || fail "the module is loaded"
	is_answered $BANNED
}

property()
{
	systemctl show --value -p "$2" "$1"
}

# journal_says UNIT REGEX...
journal_says()
{
	journalctl --sync
	succeeds journalctl -b -o cat -u "$1"
	says "${@:2}"
}

# systemd allows five starts in ten seconds.
start_service()
{
	systemctl reset-failed
	systemctl start bloomnf
}

# advice_cures REGEX
advice_cures()
{
	exits 1 bloomnfctl status
	says "$1"
	eval "$(sed -n 's/^    //p' <<<"$out")"
	succeeds bloomnfctl status
}

# Logs and apt's caches are not the packages' own. Kernel headers are many, and never change.
inventory()
{
	find / -xdev \( -path /test -o -path /tmp -o -path /var/tmp -o -path /var/log \
		-o -path /var/cache -o -path /var/lib/apt -o -path '/usr/src/linux-*' \) \
		-prune -o -print | sort
	cat /etc/passwd /etc/group
}

the_tools_install_and_the_service_starts()
{
	is_unfiltered
	dpkg -i --ignore-depends=bloomnf-dkms /test/bloomnf-tools_*.deb
	for unit in bloomnf{,-recorder,-history}.service bloomnf-feeds.timer; do
		equal "$(property "$unit" ActiveState)" active
	done
	succeeds bloomnf-feeds status
	says_not ' (new|ok|failed) '
}

the_timer_loads_a_feed()
{
	mkdir -p www /run/systemd/system/bloomnf-feeds.timer.d
	lines $LISTED 10.0.0.0/8 | gzip >www/list.gz
	background busybox httpd -f -p 127.0.0.1:8000 -h www
	eventually busybox wget -qO /dev/null http://127.0.0.1:8000/list.gz
	echo 'url = http://127.0.0.1:8000/list.gz' >/etc/bloomnf/feeds/local.feed
	printf '[Timer]\nOnActiveSec=1\nRandomizedDelaySec=0\nAccuracySec=1\n' \
		>/run/systemd/system/bloomnf-feeds.timer.d/soon.conf
	systemctl daemon-reload
	systemctl restart bloomnf-feeds.timer
	eventually grep -qs 'result ok' /var/lib/bloomnf/feeds/local.state
	is_dropped $LISTED
	is_answered $OTHER
	succeeds id _bloomnf
}

status_sees_the_units()
{
	succeeds bloomnfctl status
	systemctl stop bloomnf-feeds.timer bloomnf-recorder
	advice_cures 'no feed is refreshed.*a crash would lose'
	systemctl disable bloomnf
	advice_cures 'bloomnf.service will not start at boot'
	systemctl stop bloomnf
	advice_cures 'module is not loaded.*bloomnf.service is not running'
}

# A recorder that dies comes back, and misses nothing.
the_recorder_outlives_a_kill()
{
	systemctl kill -s KILL bloomnf-recorder
	bloomnfctl add --list gap 11.0.0.5
	eventually grep -qx 'added 11.0.0.5' $STATE.journal
	succeeds bloomnfctl query --at now 11.0.0.5
	says 'added by bloomnfctl'
}

# What the lists hold and do. The times at which entries end go to the file "expiries".
describe()
{
	bloomnfctl save | awk '
		$1 == "saved" { now = $2; next }
		$1 == "age-ms" || $1 == "matched" || $1 == "packets" { next }
		$1 == "added" && NF == 3 { print "expiry", int((now + $3) / 1000) >"expiries"; NF = 2 }
		{ print }'
}

# Nothing reaches the disk from here on unless it is synced.
changes_are_made_and_then_the_power_is_cut()
{
	mount -o remount,commit=3600 /
	echo 0 >/proc/sys/vm/dirty_writeback_centisecs
	sync
	bloomnfctl add --timeout 1d --comment 'a reason' $BANNED
	echo 11.0.0.6 >$SYSFS/add
	echo 11.0.0.5 >$SYSFS/del
	lines 11.1.0.0/24 | bloomnfctl load --list loaded --port tcp/22 -
	bloomnfctl add --revert-after 1h $OTHER
	describe >/test/before-the-cut
	cp expiries /test/
	sync /test/before-the-cut /test/expiries
	echo 'must be lost' >/test/not-synced
}

what_was_acknowledged_has_survived()
{
	local before after

	[ ! -s /test/not-synced ] || fail "the guest was not cut off in earnest"
	describe | diff /test/before-the-cut -
	grep -A 2 -x "added $BANNED" /test/before-the-cut | tr '\n' ' ' | grep 'added-at .*a%20reason'
	read -r _ before </test/expiries
	read -r _ after <expiries
	holds "$after - $before < 30 && $before - $after < 30"
}

lists_are_in_force_before_the_network()
{
	local ready network

	is_dropped $LISTED
	is_dropped $BANNED
	is_answered $OTHER
	ready=$(property bloomnf ActiveEnterTimestampMonotonic)
	network=$(property systemd-networkd ExecMainStartTimestampMonotonic)
	holds "0 < $ready && $ready <= $network"
}

a_dead_server_fails_the_unit_and_keeps_the_list()
{
	echo 'strict = yes' >>/etc/bloomnf/feeds/local.feed
	exits 1 systemctl start bloomnf-feeds
	succeeds systemctl is-failed bloomnf-feeds
	journal_says bloomnf-feeds 'local: the download failed'
	is_dropped $LISTED
}

the_unit_can_be_given_a_proxy()
{
	local feed=/etc/bloomnf/feeds/proxied.feed

	echo 'url = https://feeds.invalid/list' >$feed
	lines '[Service]' Environment=https_proxy=http://127.0.0.1:3128 >drop-in
	SYSTEMD_EDITOR="cp $WORK/drop-in" script -qec 'systemctl edit bloomnf-feeds' /dev/null
	exits 1 systemctl start bloomnf-feeds
	journal_says bloomnf-feeds 'proxied: curl.* 127.0.0.1 port 3128'
	systemctl revert bloomnf-feeds
	rm $feed
}

purging_leaves_nothing()
{
	# A unit that has failed must go too.
	echo nonsense >/etc/bloomnf/feeds/broken.feed
	exits 1 systemctl start bloomnf-feeds
	apt-get -y purge bloomnf-tools bloomnf-dkms
	is_unfiltered
	# DKMS keeps a directory and a key for the modules of all its packages.
	inventory | diff -I '/updates\(/dkms\)\?$' -I '^/var/lib/dkms/mok' /test/before -
	equal "$(find /run -name '*bloomnf*')" ''
	equal "$(systemctl list-units --all --no-legend 'bloomnf*')" ''
}

the_module_followed_the_kernel_upgrade_and_has_XDP()
{
	succeeds uname -r
	says '^6\.12\.'
	equal "$(property bloomnf ActiveState)" active
	is_dropped $BANNED
	bloomnfctl attach --mode xdp wan0
	bloomnfctl detach wan0
}

stopping_saves_and_unfilters()
{
	systemctl stop bloomnf
	is_unfiltered
	equal "$(property bloomnf-feeds.timer ActiveState)" inactive
	equal "$(property bloomnf-recorder ActiveState)" inactive
	equal "$(property bloomnf-history ActiveState)" inactive
	refuses 'not loaded' bloomnfctl lists
	is_unfiltered
	start_service
	is_dropped $BANNED
	equal "$(property bloomnf-feeds.timer ActiveState)" active
	equal "$(property bloomnf-recorder ActiveState)" active
	eventually bloomnfctl query --at now $BANNED
}

is_attached_at_XDP()
{
	[[ $(bloomnfctl attach) = *'spare0 '*xdp* ]]
}

udev_renews_an_attachment()
{
	bloomnfctl attach spare0
	systemctl restart bloomnf
	ip link add spare0 type veth
	eventually is_attached_at_XDP
	systemctl stop bloomnf
	is_unfiltered
	start_service
	is_attached_at_XDP
	bloomnfctl detach spare0
	ip link del spare0
}

the_unit_saves_at_once()
{
	bloomnfctl add 11.0.0.4
	systemctl start bloomnf-save
	grep -x 'added 11.0.0.4' $STATE
}

# As when the machine has not been restarted since it had the last release.
an_upgrade_from_the_last_release_loses_nothing()
{
	inventory | grep -v bloomnf >/test/before
	insmod /test/last/bloomnf.ko
	dpkg -i /test/last/build/bloomnf-tools_*.deb
	bloomnfctl add --comment old $BANNED
	bloomnfctl allow $LISTED

	/test/debian/install-packages /test/bloomnf-tools_*.deb
	equal "$(systemctl list-units --all --no-legend 'bloomnf-save.timer')" ''
	eventually grep -qsx "added $BANNED" $STATE
	journal_says bloomnf-recorder 'every 15 minutes.*restart the service'
	exits 1 bloomnfctl status
	says 'of the module is running, but .* is installed'
	bloomnfctl add 11.0.0.4

	systemctl restart bloomnf
	equal "$(<"/sys/module/bloomnf/version")" "$(modinfo -F version bloomnf)"
	stat_is entries 3
	bloomnfctl add 11.0.0.5
	eventually grep -qx 'added 11.0.0.5' $STATE.journal
}

an_upgrade_does_not_interrupt_filtering()
{
	local started

	started=$(property bloomnf InvocationID)
	dpkg -i --ignore-depends=bloomnf-dkms /test/bloomnf-tools_*.deb
	equal "$(property bloomnf-recorder ActiveState)" active
	equal "$(property bloomnf InvocationID)" "$started"
	is_dropped $BANNED
}

# The tools wait for the restart to end. Through sysfs a ban may fail, but is then not counted.
a_restart_loses_no_ban()
{
	local by_backend=0 by_sysfs=0 by_tool=0 tool

	mkfifo input
	timeout 120 /usr/libexec/bloomnf/bloomnf-sshguard <input &
	exec 5>input
	while [ ! -e restarted ] && ((by_tool < 250)); do
		bloomnfctl add --list tool 13.0.0.$((by_tool += 1)) 2>>failures && echo
	done >by_tool 5>&- &
	tool=$!
	background sh -c 'systemctl restart bloomnf && touch restarted' 5>&-
	while [ ! -e restarted ] && ((by_backend < 5000)); do
		echo "block 12.0.$((by_backend / 100)).$((by_backend % 100 * 2)) 4 32" >&5
		if echo 14.0.$((by_backend / 100)).$((by_backend % 100)) >$SYSFS/add; then
			by_sysfs=$((by_sysfs + 1))
		fi 2>/dev/null
		by_backend=$((by_backend + 1))
		pause 0.02
	done
	wait $!
	exec 5>&-
	wait $tool
	wait
	by_tool=$(grep -cx '' by_tool)
	note "bans during the restart: $by_backend by a backend, $by_tool by the tool, $by_sysfs by sysfs"
	equal "$(<failures)" ''
	equal "$(bloomnfctl show sshguard | grep -c '^12')" $by_backend
	equal "$(bloomnfctl show tool | grep -c '^13')" "$by_tool"
	equal "$(bloomnfctl show manual | grep -c '^14')" $by_sysfs
	equal "$(property bloomnf-recorder ActiveState)" active
}

a_failed_restore_never_overwrites_the_file()
{
	systemctl stop bloomnf
	cp $STATE good
	head -c -10 good | tee cut >$STATE
	exits 1 start_service
	journal_says bloomnf 'was not restored'
	is_unfiltered

	modprobe bloomnf
	exits 1 systemctl start bloomnf-save
	refuses 'Not saving' /usr/libexec/bloomnf/bloomnf-service save
	systemctl stop bloomnf
	cmp cut $STATE
	cp good $STATE
	start_service
	is_dropped $BANNED
}

a_module_reloaded_by_hand_is_not_saved()
{
	cp $STATE good
	rmmod bloomnf
	modprobe bloomnf
	exits 1 systemctl start bloomnf-save
	systemctl stop bloomnf
	cmp good $STATE
	is_unfiltered
	start_service
	is_dropped $BANNED
}

a_failed_save_still_unfilters()
{
	cp $STATE good
	mount --bind -o ro ${STATE%/*} ${STATE%/*}
	bloomnfctl add 11.0.0.7
	eventually test -s /run/bloomnf/problem
	journal_says bloomnf-recorder 'Read-only file system; trying again'
	systemctl stop bloomnf
	umount ${STATE%/*}
	succeeds systemctl is-failed bloomnf
	is_unfiltered
	cmp good $STATE
	start_service
	bloomnfctl query 11.0.0.7
}

# The unit has fewer rights than root's shell, and must need no more to keep them in force.
the_recommended_feeds_load_and_the_unit_mends_them()
{
	bloomnf-feeds disable local
	is_answered $LISTED
	serve_the_recommended_feeds
	bloomnf-feeds enable recommended
	bloomnfctl destroy spamhaus-drop
	systemctl start bloomnf-feeds
	is_dropped $LISTED
	succeeds bloomnfctl status
}

# This is the check that Secure Boot turns on. It lasts until the next boot.
a_refused_signature_is_explained()
{
	systemctl stop bloomnf
	echo 1 >/sys/module/module/parameters/sig_enforce
	exits 1 start_service
	journal_says bloomnf 'Secure Boot' 'mokutil --import /var/lib/dkms/mok.pub'
	test -s /var/lib/dkms/mok.pub
	is_unfiltered
	cp $STATE /test/state
	dkms uninstall -m bloomnf -v "$(modinfo -F version bloomnf)" -k "$(uname -r)"
}

a_masked_unit_filters_nothing()
{
	is_unfiltered
	exits 1 systemctl start bloomnf-feeds
	refuses 'not loaded' bloomnfctl add $OTHER
	exits 1 bloomnfctl status
	says 'masked for this boot'
	is_unfiltered
}

the_saved_lists_can_be_mended()
{
	sh -c "s=/usr/libexec/bloomnf/bloomnf-service; \$s start; bloomnfctl allow $LISTED; \$s stop"
	is_unfiltered
	grep -F $BANNED $STATE
	grep -w allow $STATE
	grep -A 1 "^added $BANNED" $STATE | grep -xFf <(grep ^added-at /test/before-the-cut)
	grep -x 'added 11.0.0.7' $STATE
}

without_the_module_the_host_boots_unfiltered()
{
	succeeds systemctl is-failed bloomnf
	journal_says bloomnf 'no bloomnf module for Linux' 'not filtered'
	equal "$(property systemd-networkd ActiveState)" active
	is_unfiltered
	cmp /test/state $STATE
	exits 1 bloomnfctl status
	says 'not installed for this kernel' 'dkms autoinstall' 'bloomnf.service has failed'

	dkms autoinstall
	start_service
	is_dropped $BANNED
	is_answered $LISTED
}

case $PHASE in
readme) run_cases an_earlier_make_install_is_noticed two_commands_protect_the_host ;;
refused) run_cases secure_boot_refuses_the_module_and_the_unit_says_why ;;
enrolled)
	run_cases with_the_key_enrolled_and_the_server_gone_the_feed_is_in_force \
		purging_leaves_nothing
	;;
install)
	run_cases the_tools_install_and_the_service_starts the_timer_loads_a_feed \
		status_sees_the_units the_recorder_outlives_a_kill \
		changes_are_made_and_then_the_power_is_cut
	pause 10
	echo '# cut the power'
	pause 600
	;;
service)
	run_cases what_was_acknowledged_has_survived lists_are_in_force_before_the_network \
		a_dead_server_fails_the_unit_and_keeps_the_list the_unit_can_be_given_a_proxy \
		stopping_saves_and_unfilters the_unit_saves_at_once \
		an_upgrade_does_not_interrupt_filtering a_restart_loses_no_ban \
		a_failed_restore_never_overwrites_the_file a_module_reloaded_by_hand_is_not_saved \
		udev_renews_an_attachment a_failed_save_still_unfilters \
		the_recommended_feeds_load_and_the_unit_mends_them
	;;
selinux) run_cases fail2ban_may_ban_only_with_the_policy_module ;;
upgrade) run_cases an_upgrade_from_the_last_release_loses_nothing ;;
upgraded)
	run_cases the_module_followed_the_kernel_upgrade_and_has_XDP a_refused_signature_is_explained
	;;
masked) run_cases a_masked_unit_filters_nothing the_saved_lists_can_be_mended ;;
missing) run_cases without_the_module_the_host_boots_unfiltered purging_leaves_nothing ;;
esac
