# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Formats with a reader of their own. 203.0.113.0/24 is never to be listed.

reads 'DShield' '# by 203.0.113.1\nStart\tEnd\tNetmask\tAttacks
192.000.002.000\t192.000.002.255\t24\t9\tAS 203.0.113.2\n' '192.0.2.0/24'
reports 'a cut DShield row' '192.0.2.0 192.0.2.255 24\n10.0.0.0 10.0.0.255 24\n203.0.113.0 203.0.113.2' \
	'10.0.0.0/24 192.0.2.0/24' 'list:3: '
reads 'P2P' 'My list\n203.0.113.1 Ltd:192.0.2.0-192.0.2.1\nallow #2; a:b:192.0.2.4 - 192.0.2.5
<b>caf\xe9:192.0.2.8-192.0.2.9\n' '192.0.2.0/31 192.0.2.4/31 192.0.2.8/31'
reads 'eMule' '192.0.2.0 - 192.0.2.3 , 126 , 203.0.113.1\n203.0.113.0 - 203.0.113.9 , 127 , a\n' \
	'192.0.2.0/30'
reads 'a count is no eMule level' 'range,hits\n192.0.2.0-192.0.2.3,500\n' '192.0.2.0/30'
reads 'RIR statistics' '2|test|20250101|4|19700101|20250101|+0000\ntest|*|ipv4|*|2|summary
test|NL|asn|64496|1|20010101|assigned\ntest|NL|ipv4|192.0.2.0|12|20010101|assigned
test||ipv4|203.0.113.0|256||available\ntest|NL|ipv6|2001:db8::|32|20010101|allocated\n' \
	'192.0.2.0/29 192.0.2.8/30 2001:db8::/32'
reports 'an RIR count past the last address' \
	'a|NL|ipv4|192.0.2.0|1|1|assigned\na|NL|ipv4|255.255.255.0|257|1|assigned\n' 192.0.2.0 'list:2: '
reads '--format overrides' 'a 192.0.2.9:192.0.2.0-192.0.2.1\n192.0.2.4-192.0.2.5\n' \
	'192.0.2.0/31 192.0.2.4/31' --format p2p

reads 'a P2P name in braces' '{a} Ltd:192.0.2.0-192.0.2.1\n' 192.0.2.0/31
check 'a saved state' refused 'bloomnfctl restore' "$TOP/selftests/compat/0.1.0/version-1.state"
check 'a saved state as text' refused 'bloomnfctl restore' --format text \
	"$TOP/selftests/compat/0.1.0/version-1.state"

reads 'RSS' '<?xml version="1.0"?>\n<rss><channel><title>By 203.0.113.1</title>
<item><title>192.0.2.1 | H</title><description>203.0.113.2</description></item>
<item><title><![CDATA[Seen: 192.0.2.3]]></title></item></channel></rss>' '192.0.2.1 192.0.2.3'
rejects 'cut RSS' '<rss><channel><item><title>192.0.2.1</title></item>' 'truncated'
reads 'RSS descriptions' '<rss><item><title>A&nbsp;b</title><description>At 192.0.2.1.</description></item></rss>' \
	192.0.2.1
