#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each feed of the catalogue, against a sample in its publisher's format. The samples are made up,
# after stored copies of the feeds and other tools' parsers; no publisher is asked.
. "$TOP/selftests/integration/feed_setup.sh"

# Each prints a sample whose addresses begin with $1, and sets $holds to what it lists.

sample_plain()
{
	holds="$1.0.1 $1.0.3"
	lines "$1".0.{3,1}
}

sample_commented()
{
	holds="$1.0.1 $1.1.0/24"
	lines '#' '# Updated: 2026-01-01 00:00 UTC' '# Entries: 2' '#' '' "$1.0.1" "$1.1.0/24"
}

sample_netset()
{
	sample_commented "$1"
	lines 10.0.0.0/8 224.0.0.0/3
}

sample_both_families()
{
	sample_plain "$1"
	holds+=" 2a00:${1#*.}::1"
	lines "2a00:${1#*.}::1"
}

sample_ipv6()
{
	holds=2a00:${1#*.}::/32
	lines '# last updated 1767225600' "$holds" fe80::/10
}

sample_spamhaus()
{
	holds=${2:-$1.0.0/20}
	lines '{"cidr":"'"$holds"'","sblid":"SBL1","rir":"apnic"}' \
		'{"type":"metadata","timestamp":1767225600,"size":60,"records":1,"copyright":"(c) Test"}'
}

sample_spamhaus6()
{
	sample_spamhaus '' "2a00:${1#*.}::/32"
}

sample_dshield()
{
	holds="$1.0.0/24 $1.2.0/24"
	lines '#   updated: 2026-01-01T00:00:00' '#    (3) subnet (/24 for class C)'
	printf '%s\t%s\t24\t170\t%s\t%s\t%s\n' "$1".0.{0,255} TEST US abuse@example.net \
		"$1".2.{0,255} - - -
}

sample_bruteforceblocker()
{
	holds="$1.0.1 $1.0.3"
	printf '# IP\t\t\t# Last Reported\t\tCount\tID\n'
	printf '%s\t\t# 2026-01-01 10:00:00\t\t23\t2800001\n' "$1".0.{1,3}
}

sample_turris()
{
	holds="$1.0.1 2a00:${1#*.}::1"
	lines '# For the terms of use see https://example.net/LICENSE.txt' Address,Tags \
		"$1.0.1,\"ftp,http\"" "2a00:${1#*.}::1,telnet"
}

sample_dataplane()
{
	holds="$1.0.1 $1.0.3"
	lines '# ASN | ASname | ipaddr | lastseen | category' '#'
	printf '%-12s |  %-30s  |  %15s  |  2026-01-01 10:00:00  |  sshpwauth\n' \
		64500 'EXAMPLE-AS Example, Inc., US' "$1.0.1" NA NA "$1.0.3"
}

sample_feodo()
{
	holds="$1.0.1 $1.0.3"
	printf '%s\r\n' '####' '# Last updated: 2026-01-01 00:00:00 UTC #' '# DstIP' "$1".0.{1,3} \
		'# END 2 entries'
}

sample_c2intel()
{
	holds="$1.0.1 $1.0.3"
	lines '#ip,ioc' "$1".0.{1,3}',Possible Cobaltstrike C2 IP'
}

sample_annotated()
{
	holds="$1.0.1 $1.0.3"
	lines "$1".0.{1,3}'    # US  AS64500   Example, Inc.'
}

sample_ipthreat()
{
	holds="$1.0.1 $1.1.0/24"
	lines '# Format: IP # ThreatLevel ThreatLevelTimestamp CountryCode' \
		"$1".{0.1,1.0/24}' # 100 2026-01-01T10:00:00Z US' | gzip
}

sample_zip()
{
	sample_plain "$1" >listed_ip_7.txt
	# Given a file, zip would seek back over the headers.
	zip -q - listed_ip_7.txt | cat
}

sample_tor()
{
	holds=$1.0.1
	lines 'ExitNode 0123456789ABCDEF0123456789ABCDEF01234567' 'Published 2026-01-01 08:00:00' \
		'LastStatus 2026-01-01 09:00:00' "ExitAddress $1.0.1 2026-01-01 09:10:00"
}

sample_ipverse()
{
	holds="$1.0.0/16 2a00:${1#*.}::/32"
	lines '{' '"country": "Test",' '"prefixes": {' "\"ipv4\": [\"$1.0.0/16\"]," \
		"\"ipv6\": [\"2a00:${1#*.}::/32\"]" '}' '}'
}

# The format of each URL
declare -A FORMATS=(
	[abuseipdb-mirror]=annotated [binary-defense]=commented [blocklist-de]=both_families
	[blocklist-de-mail]=both_families [blocklist-de-ssh]=both_families [bogons]='netset ipv6'
	[bruteforceblocker]=bruteforceblocker [c2intel]=c2intel [cins-army]=plain
	[data-shield]=plain [datacenters]=commented [dataplane-ssh]=dataplane
	[dataplane-telnet]=dataplane [doh]='annotated ipv6' [dshield]=dshield [et-block]=netset
	[et-compromised]=plain [feodo]=feodo [firehol-level1]=netset [firehol-level2]=netset
	[firehol-level3]=netset [firehol-level4]=netset [firehol-webclient]=netset
	[greensnow]=plain [hagezi-tif]=plain [ipsum]=plain [ipthreat]=ipthreat
	[reportedip]=commented [spamhaus-drop]=spamhaus [spamhaus-drop6]=spamhaus6
	[stopforumspam]=zip [stopforumspam-toxic]=commented [threatview]=plain [tor-exits]=tor
	[turris]=turris [voipbl]=commented [vpn]=commented
)
declare -A expected

publish_samples()
{
	local file name formats key url holds number=0

	for file in "$SHARE"/feeds/*.feed; do
		name=${file##*/} name=${name%.feed} number=$((number + 1))
		read -ra formats <<<"${FORMATS[$name]-}"
		while read -r key _ url; do
			[ "$key" = url ] || continue
			[ "${formats[0]-}" ] || fail "no sample for $url"
			url=${url#https://}
			{
				printf '%s\r\n' 'HTTP/1.1 200 Test' 'Connection: close' ''
				"sample_${formats[0]}" "11.$number"
			} >"$SERVED/${url//\//_}"
			expected[$name]+=${expected[$name]:+ }$holds
			formats=("${formats[@]:1}")
		done <"$file"
	done
}

every_feed_says_what_it_is()
{
	succeeds setpriv --reuid=nobody bloomnf-feeds list --json
	json '.feeds | length == '$((${#FORMATS[@]} + 3)) \
		'.feeds | all(.description and .terms and .credit and (.urls | all(startswith("https:"))))' \
		'.feeds | all(.non_commercial or (.terms | contains("-NC-") | not))' \
		'[.feeds[] | select(.replies == "drop" and .direction == "in") | .name] | sort ==
			["firehol-level1", "ipsum", "spamhaus-drop", "spamhaus-drop6"]' \
		'.feeds | map(select(.description | test("ommand server"))) |
			length == 4 and all(.direction != "in")' \
		'.feeds | map(select(.credit == "The Spamhaus Project") | .min_interval_seconds) ==
			[3600, 3600]'
	succeeds bloomnf-feeds list
	says 'dshield +in +1h +The 20' 'Terms: NON-COMMERCIAL use only. CC BY-NC-SA 2.5' country:CC
}

every_feed_reads_its_format()
{
	local name

	no_feeds
	play_the_publishers
	publish_samples
	succeeds bloomnf-feeds enable "${!FORMATS[@]}"
	says 'dshield: for non-commercial use only'
	says_not 'the key'
	for name in "${!FORMATS[@]}"; do
		succeeds bloomnfctl show "$name"
		equal "$name: ${out//$'\n'/ }" "$name: ${expected[$name]}"
	done
}

a_probe_tries_every_url_and_loads_nothing()
{
	# A few feeds stand for the catalogue, as an emulated download is slow.
	mkdir few
	cp "$SHARE"/feeds/{bogons,cins-army,spamhaus-drop}.feed few
	trap 'umount "$SHARE/feeds"' EXIT
	mount --bind few "$SHARE/feeds"
	no_feeds
	play_the_publishers
	publish_samples
	sample_ipverse 11.200 | publish https://aggregated.json
	rm "$SERVED"/cinsscore.com*
	refuses 'cins-army: the server answered 404' bloomnf-feeds list --probe --json
	json '[.feeds[] | select(.entries > 0) | .name] ==
		["bogons", "spamhaus-drop", "country-de", "only-country", "asn-3333"]' \
		'.feeds[0].entries == 3'
	stat_is lists 0
	equal "$(ls $FEEDS)" ''

	: >"$SERVED/requests"
	succeeds bloomnf-feeds list --probe spamhaus-drop
	says 'spamhaus-drop: ok, 1 entry'
	requests_are 0
}

run_cases \
	every_feed_says_what_it_is \
	a_probe_tries_every_url_and_loads_nothing \
	every_feed_reads_its_format
