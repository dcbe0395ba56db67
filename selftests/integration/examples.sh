#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The manual's examples. They need an nftables set, which the debug kernel cannot bear.
. "$TOP/selftests/integration/setup.sh"

# the_examples_work PAGE
# Runs the page's shell blocks, and the commands in the right-hand column of its tables.
the_examples_work()
{
	local line

	lines 192.168.0.0/16 192.0.2.128/25 | tee feed.txt addresses.txt >firehol_level1.netset
	lines 203.0.113.0/24 >country-v4.txt
	lines 2001:2::/32 >country-v6.txt
	ipset restore -exist <<<$'create blocklist hash:net\nadd blocklist 192.0.2.64/26'
	nft 'table inet filter { set blocklist { type ipv4_addr; elements = { 192.0.2.1 }; }; }'
	# shellcheck disable=SC2016 # Markdown's backquotes
	sed -nE '/^```sh/,/^```/{/^```/!p}; s/^\|.* \| `(bloomnfctl [^`]*)`.*/\1/p' \
		"$TOP/docs/$1" >examples
	holds "$(wc -l <examples) >= 10"
	while read -ru 4 line; do
		run eval "${line/--duration 5/--duration 0.1}"
		[[ $status = 0 || $status$line = '1bloomnfctl query'* ]] || fail "$line: $err"
	done 4<examples
}

run_cases 'the_examples_work '{usage,migrating}.md
