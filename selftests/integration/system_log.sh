#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What the tool and the backends write to the system log, read back from systemd's journal.
. "$TOP/selftests/integration/setup.sh"

start_journal()
{
	rm -rf /run/{log,systemd}/journal /var/log/journal
	echo 0123456789abcdef0123456789abcdef >/etc/machine-id
	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 cgroup /sys/fs/cgroup
	background /lib/systemd/systemd-journald
	eventually test -S /run/systemd/journal/dev-log
	ln -sf /run/systemd/journal/dev-log /dev/log
}

# journal_ends_with LINE
journal_ends_with()
{
	run journalctl -q -o cat -t bloomnfctl -t bloomnf-crowdsec -t bloomnf-sshguard --facility daemon
	[[ $out = *"$1" ]]
}

each_change_leaves_a_line_and_a_batch_a_summary()
{
	start_journal
	bloomnfctl add --timeout 90m --comment $'100%s\n"forged"' 11.0.0.1 11.0.1.0/24
	bloomnfctl add --dry-run 11.0.0.2
	refuses refused bloomnfctl add 198.18.0.0/24
	bloomnfctl add --action count --comment bulk 11.0.2.{1..17}
	bloomnfctl del 11.0.0.9
	bloomnfctl del 11.0.0.1
	bloomnfctl del --list manual 11.0.2.{1..17}
	bloomnfctl load --list feed - <<<12.0.0.0/24
	bloomnfctl attach --mode ingress wan0
	bloomnfctl save state
	bloomnfctl detach wan0
	bloomnfctl flush manual
	bloomnfctl restore state
	bloomnfctl zero
	bloomnfctl destroy feed
	eventually journal_ends_with 'destroyed list feed'
	diff - <(echo "$out") <<-'EOT'
		created list manual: drop on any
		added 11.0.0.1 to list manual (drop) for 1h30m: "100%s\x0a\"forged\""
		added 11.0.1.0/24 to list manual (drop) for 1h30m: "100%s\x0a\"forged\""
		changed list manual from 'drop on any' to 'count on any'
		added 17 entries to list manual (count) for ever: "bulk"
		deleted 11.0.0.1 from all but allow lists
		deleted 17 entries from list manual
		created list feed: drop on any
		loaded list feed (drop): 1 range
		attached wan0 in mode ingress
		detached wan0
		flushed list manual
		restored 2 lists with 2 entries
		attached wan0 in mode ingress
		reset the counters of all lists
		destroyed list feed
	EOT
}

the_manuals_search_finds_a_ban_that_has_ended()
{
	start_journal
	"$BACKENDS/bloomnf-crowdsec" <<<'{"action": "add", "value": "203.0.113.7", "scope": "Ip", "type": "ban", "duration": "1s", "scenario": "crowdsecurity/ssh-bf"}'
	"$BACKENDS/bloomnf-sshguard" <<<$'block 203.0.113.7 4 32\nblock 203.0.113.70 4 32\nrelease 203.0.113.7 4 32'
	eventually is_free 203.0.113.7
	eventually journal_ends_with 'deleted 203.0.113.7 from list sshguard'
	succeeds eval "$(sed -n 's/^# \(journalctl -t .*--grep\)/\1/p' "$TOP/docs/monitoring.md")"
	says 'bloomnf-crowdsec\[[0-9]+\]: added 203.0.113.7 to list crowdsec \(drop\) for 1s: "crowdsecurity/ssh-bf"' \
		'bloomnf-sshguard\[[0-9]+\]: added 203.0.113.7 to list sshguard' 'deleted 203.0.113.7'
	says_not 203.0.113.70
}

a_backend_keeps_the_action_of_its_list()
{
	start_journal
	bloomnfctl set crowdsec --action allow
	bloomnfctl set sshguard --action allow
	"$BACKENDS/bloomnf-crowdsec" <<<'{"action": "add", "value": "11.0.0.1", "scope": "Ip", "type": "ban", "duration": "1h"}'
	"$BACKENDS/bloomnf-sshguard" <<<'block 11.0.0.1 4 32'
	eventually journal_ends_with 'added 11.0.0.1 to list sshguard (allow) for ever'
	succeeds bloomnfctl lists --json
	json '[.lists[].action] == ["allow", "allow"]'
}

run_cases each_change_leaves_a_line_and_a_batch_a_summary a_backend_keeps_the_action_of_its_list \
	the_manuals_search_finds_a_ban_that_has_ended
