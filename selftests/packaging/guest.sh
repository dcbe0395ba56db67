#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What run.sh's guests do, a $PHASE for each boot. Each case builds on the one before.
. "$(dirname "$0")/../harness/guest.sh"
. "$(dirname "$0")/readme.sh"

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
	ip route add 11.0.0.0/24 via 198.18.0.2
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
	inventory | grep -v bloomnf >/test/before
	is_unfiltered
	/test/debian/install-packages /test/bloomnf-tools_*.deb
	for unit in bloomnf.service bloomnf-{save,feeds}.timer; do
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
	bloomnfctl add --timeout 1d $BANNED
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

the_module_followed_the_kernel_upgrade()
{
	succeeds uname -r
	says '^6\.12\.'
	equal "$(property bloomnf ActiveState)" active
}

stopping_saves_and_unfilters()
{
	systemctl stop bloomnf
	is_unfiltered
	equal "$(property bloomnf-feeds.timer ActiveState)" inactive
	refuses 'not loaded' bloomnfctl lists
	is_unfiltered
	start_service
	is_dropped $BANNED
	equal "$(property bloomnf-feeds.timer ActiveState)" active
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

the_timer_saves()
{
	bloomnfctl add 11.0.0.4
	mkdir -p /run/systemd/system/bloomnf-save.timer.d
	printf '[Timer]\nOnActiveSec=1\nAccuracySec=1\n' \
		>/run/systemd/system/bloomnf-save.timer.d/soon.conf
	systemctl daemon-reload
	systemctl restart bloomnf-save.timer
	eventually grep -qF 11.0.0.4 $STATE
	rm -r /run/systemd/system/bloomnf-save.timer.d
	systemctl daemon-reload
}

an_upgrade_does_not_interrupt_filtering()
{
	local started

	started=$(property bloomnf InvocationID)
	dpkg -i /test/bloomnf-tools_*.deb
	equal "$(property bloomnf InvocationID)" "$started"
	is_dropped $BANNED
}

a_restart_loses_no_ban_of_a_backend()
{
	local count=0 restart

	mkfifo input
	timeout 120 /usr/libexec/bloomnf/bloomnf-sshguard <input &
	exec 5>input
	systemctl restart bloomnf 5>&- &
	restart=$!
	while kill -0 $restart 2>/dev/null && ((count < 5000)); do
		echo "block 12.0.$((count / 100)).$((count % 100 * 2)) 4 32" >&5
		count=$((count + 1))
		pause 0.01
	done
	wait $restart
	exec 5>&-
	wait
	equal "$(bloomnfctl show sshguard | grep -c '^12')" $count
	note "$count bans during the restart"
	bloomnfctl destroy sshguard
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
	systemctl stop bloomnf
	umount ${STATE%/*}
	succeeds systemctl is-failed bloomnf
	is_unfiltered
	cmp good $STATE
}

# This is the check that Secure Boot turns on. It lasts until the next boot.
a_refused_signature_is_explained()
{
	echo 1 >/sys/module/module/parameters/sig_enforce
	exits 1 start_service
	journal_says bloomnf 'Secure Boot' 'mokutil --import /var/lib/dkms/mok.pub'
	test -s /var/lib/dkms/mok.pub
	is_unfiltered
}

a_masked_unit_filters_nothing()
{
	is_unfiltered
	exits 1 systemctl start bloomnf-feeds
	refuses 'not loaded' bloomnfctl add $OTHER
	is_unfiltered
}

the_saved_lists_can_be_mended()
{
	sh -c "s=/usr/libexec/bloomnf/bloomnf-service; \$s start; bloomnfctl allow $LISTED; \$s stop"
	is_unfiltered
	grep -F $BANNED $STATE
	grep -w allow $STATE
	cp $STATE /test/state
	dkms uninstall -m bloomnf -v "$(modinfo -F version bloomnf)" -k "$(uname -r)"
}

without_the_module_the_host_boots_unfiltered()
{
	succeeds systemctl is-failed bloomnf
	journal_says bloomnf 'no bloomnf module for Linux' 'not filtered'
	equal "$(property systemd-networkd ActiveState)" active
	is_unfiltered
	cmp /test/state $STATE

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
install) run_cases the_tools_install_and_the_service_starts the_timer_loads_a_feed ;;
service)
	run_cases the_module_followed_the_kernel_upgrade lists_are_in_force_before_the_network \
		a_dead_server_fails_the_unit_and_keeps_the_list the_unit_can_be_given_a_proxy \
		stopping_saves_and_unfilters the_timer_saves an_upgrade_does_not_interrupt_filtering \
		a_restart_loses_no_ban_of_a_backend a_failed_restore_never_overwrites_the_file \
		a_module_reloaded_by_hand_is_not_saved udev_renews_an_attachment \
		a_failed_save_still_unfilters a_refused_signature_is_explained
	;;
masked) run_cases a_masked_unit_filters_nothing the_saved_lists_can_be_mended ;;
missing) run_cases without_the_module_the_host_boots_unfiltered purging_leaves_nothing ;;
esac
