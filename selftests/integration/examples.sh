#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The manual's examples, and its reference against the programs.
# The examples need an nftables set, which the debug kernel cannot bear.
. "$TOP/selftests/integration/setup.sh"

# the_examples_work PAGE MINIMUM
# Runs the bloomnfctl commands in the page's shell blocks and in the last column of its tables.
the_examples_work()
{
	local line

	lines 192.168.0.0/16 192.0.2.128/25 | tee feed.txt addresses.txt >firehol_level1.netset
	lines 203.0.113.0/24 | tee bad.v4.txt >country-v4.txt
	lines 2001:db8::/32 >bad.v6.txt
	lines 2001:2::/32 >country-v6.txt
	ipset restore -exist <<<$'create blocklist hash:net\nadd blocklist 192.0.2.64/26'
	nft 'table inet filter { set blocklist { type ipv4_addr; elements = { 192.0.2.1 }; }; }'
	# shellcheck disable=SC2016 # Markdown's backquotes
	sed -nE '/^```sh/,/^```/{/^(sudo |```)/d; /bloomnfctl /p}
		s/^\|.* \| `(bloomnfctl [^`]*)`.*/\1/p' "$TOP/$1" >examples
	holds "$(wc -l <examples) >= $2"
	while read -ru 4 line; do
		run eval "${line/--duration 5/--duration 0.1}"
		[[ $status = 0 || $status$line =~ ^1bloomnfctl\ (query|status) ]] || fail "$line: $err"
	done 4<examples
}

# is_described PROGRAM MINIMUM <WORDS
# Each word has to be a term in the program's reference: in a heading, or in a table's first cells.
is_described()
{
	local word words

	sort -u >words
	mapfile -t words <words
	holds "${#words[@]} >= $2"
	# shellcheck disable=SC2016 # Markdown's backquotes
	grep -oE '^#### .*|^\|( `[^|]*\|)+' "$TOP/docs/reference/$1.md" |
		sed 's/ = [^`]*//; /^#### `[a-z].* --json/d' | tr -s '`, ' '\n' >terms
	for word in "${words[@]}"; do
		grep -qxF -e "$word" terms || fail "docs/reference/$1.md does not describe $word"
	done
}

# the_reference_has_every_command_and_option PROGRAM COMMANDS OPTIONS
the_reference_has_every_command_and_option()
{
	local command

	"$1" --help >help
	awk '/^  [a-z]/ { print $1 }' help >commands
	is_described "$1" "$2" <commands
	while read -r command; do
		"$1" "$command" --help
	done <commands >>help
	grep -oE -e '--[a-z0-9-]+' help | is_described "$1" "$3"
}

the_reference_has_every_feed_key_and_statistic()
{
	sed -En 's/^\t\{ "([a-z0-9-]+)", .*/\1/p' "$TOP/userspace/feeds/config/keys.c" |
		is_described bloomnf-feeds 29
	bloomnfctl stats --json | jq -r 'keys[]' | is_described bloomnfctl 22
	bloomnfctl status --prometheus >metrics
	awk '/^# TYPE/ { print $3 }' metrics | is_described bloomnfctl 31
	awk -F '"' '/^bloomnf_problems/ { print $2 }' metrics | is_described bloomnfctl 8
	bloomnf-feeds status --prometheus | awk '/^# TYPE/ { print $3 }' | is_described bloomnf-feeds 5
}

run_cases 'the_examples_work '{'README.md 5','docs/reference/bloomnfctl.md 6'} \
	'the_examples_work docs/'{'getting-started.md 7','blocking.md 18','policies.md 10'} \
	'the_examples_work docs/'{'lockout.md 6','state.md 3','migrating.md 35','autoban.md 5'} \
	'the_reference_has_every_command_and_option '{'bloomnfctl 22 31','bloomnf-feeds 7 14'} \
	the_reference_has_every_feed_key_and_statistic
