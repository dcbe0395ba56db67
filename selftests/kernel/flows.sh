#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A ban cuts real connections, whatever the rest of the firewall does.
. "$(dirname "$0")/../harness/connections.sh"

# The kind of firewall under which a ban in a later rule would never meet an open connection
stateful_firewall()
{
	nft -f - <<-EOF
		flush ruleset
		table inet firewall {
			chain redirects {
				type nat hook prerouting priority dstnat
				tcp dport 8000 dnat ip to 198.19.0.2:7000
				udp dport 8000 dnat ip to 198.19.0.2:7000
				tcp dport 8000 dnat ip6 to [2001:2:0:1::2]:7000
				udp dport 8000 dnat ip6 to [2001:2:0:1::2]:7000
			}
			chain established {
				type filter hook prerouting priority filter
				ct state established counter accept
			}
		}
	EOF
}

# open_flow tcp|udp 4|6 PEER [SERVER_NETNS]
# Lines written to $say go from "wan" to an echo server, and come back on $hear.
open_flow()
{
	local listener=(socat -b 8192 "$1$2-listen:7000,reuseaddr" pipe) table=/proc/net/$1${2%4}

	rm -f say hear
	mkfifo say hear
	exec {say}<>say {hear}<>hear
	if [ "${4-}" ]; then
		background nsenter --net="/run/netns/$4" "${listener[@]}"
		eventually inside "$4" grep -Eq ':1B58 0+:0000' "$table"
	else
		background "${listener[@]}"
		eventually grep -Eq ':1B58 0+:0000' "$table"
	fi
	background nsenter --net=/run/netns/wan socat 'open:say!!open:hear' "$1$2:$3"
}

# a_ban_cuts_established tcp|udp IPv4|IPv6 local|forwarded|DNAT
a_ban_cuts_established()
{
	local protocol=$1 family=${2#IPv} source=198.18.0.2 host=198.18.0.1 server=198.19.0.2 line

	[ "$family" = 4 ] || source=2001:2::2 host='[2001:2::1]' server='[2001:2:0:1::2]'
	stateful_firewall
	case $3 in
	local) open_flow "$protocol" "$family" "$host:7000" ;;
	forwarded) open_flow "$protocol" "$family" "$server:7000" lan ;;
	DNAT) open_flow "$protocol" "$family" "$host:8000" lan ;;
	esac
	echoes first
	echoes established
	succeeds nft list chain inet firewall established
	says 'packets [1-9]'

	bloomnfctl add $source
	echo banned >&"$say"
	eventually stat_holds dropped '> 0'
	! read -rt 0.3 -u "$hear" line || fail "'$line' got through"

	# Only TCP sends the lost line again, so the order of echoes proves the loss for UDP.
	bloomnfctl del $source
	[ "$protocol" = udp ] || hears banned
	echoes again
}

reassemblies()
{
	awk '$1 == "Ip:" && column { n += $column } $1 == "Ip6ReasmReqds" { n += $2 }
		$1 == "Ip:" { for (i = 2; i <= NF; i++) if ($i == "ReasmReqds") column = i }
		END { print n }' /proc/net/snmp{,6}
}

fragments_are_dropped_before_reassembly()
{
	local before

	stateful_firewall
	add_sink
	inside wan ping -nq -c 1 -w 30 -s 4000 198.18.0.1
	before=$(reassemblies)
	holds "$before >= 3"

	bloomnfctl add 198.18.0.2 2001:2::2
	for offset in 0 1480; do
		drops -F $offset 198.18.0.2 2001:2::2
		passes -F $offset 198.18.0.3 2001:2::3
	done
	exits 1 inside wan ping -nq -c 1 -W 0.5 -s 4000 198.18.0.1
	stat_is dropped 7
	equal "$(reassemblies)" "$before"
}

a_ban_survives_a_flush_of_the_ruleset()
{
	stateful_firewall
	bloomnfctl add 198.18.0.2
	nft flush ruleset
	exits 1 inside wan ping -nq -c 1 -W 0.5 198.18.0.1
	stat_is dropped 1
	bloomnfctl del 198.18.0.2
	answers wan 198.18.0.1
}

by_default_only_sources_are_matched()
{
	bloomnfctl add 198.19.0.2
	inside lan nft 'add table inet seen
		add chain inet seen in { type filter hook input priority 0; }
		add rule inet seen in icmp type echo-request counter'
	exits 1 inside wan ping -nq -c 1 -W 0.5 198.19.0.2
	eventually stat_holds dropped '== 1'
	succeeds inside lan nft list ruleset
	says 'packets 1 '
}

run_cases 'a_ban_cuts_established '{tcp,udp}' IPv'{4,6}' '{local,forwarded,DNAT} \
	fragments_are_dropped_before_reassembly a_ban_survives_a_flush_of_the_ruleset \
	by_default_only_sources_are_matched
