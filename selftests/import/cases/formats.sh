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

two_ipsets='create allow hash:ip\nadd allow 192.0.2.1\ncreate bad hash:net\nadd bad 192.0.2.3\n'
rejects 'two ipsets' "$two_ipsets" 'allow, bad.*--set'
reads 'one of two ipsets' "$two_ipsets" 192.0.2.1 --set allow
rejects 'an ipset that is not there' "$two_ipsets" 'named worse' --set worse
rejects 'an empty ipset beside a full one' 'create a hash:ip\ncreate b hash:ip\nadd b 203.0.113.1\n' \
	'--set'
rejects '--set for a plain list' '192.0.2.1\n' '--set is for' --set a
reads 'an ipset for each family' 'create a hash:net family inet\ncreate b hash:net family inet6
create c bitmap:port range 1-9\nadd c 5\nipset -exist add a 192.0.2.1 comment "nomatch"
add a 203.0.113.1 nomatch\ndel a 203.0.113.2\nadd b 2001:db8::1\n' '192.0.2.1 2001:db8::1'
reports 'ipset timeouts' 'add a 192.0.2.1 timeout 9\nadd a 192.0.2.3 timeout 0\n' \
	'192.0.2.1 192.0.2.3' 'timeouts.*: 1$' --strict
reports 'ipset ports' 'add a 192.0.2.1,tcp:80,203.0.113.1\n' 192.0.2.1 'ports.*: 1$' --strict
reads 'ipset list' 'Name: bad\nType: hash:net\nRevision: 7\nHeader: family inet hashsize 64
Size in memory: 504\nReferences: 0\nMembers:\n192.0.2.1\n203.0.113.1 nomatch\n' 192.0.2.1

two_nft_sets='table inet t {
	set good { type ipv4_addr; elements = { 192.0.2.1 } }
	set bad {
		type ipv4_addr . inet_service
		elements = { 192.0.2.3 . 22 timeout 1h expires 5m comment "203.0.113.1",
			     192.0.2.5 . 23 }
	}
}\n'
rejects 'two nftables sets' "$two_nft_sets" 'good, bad.*--set'
reports 'one of two nftables sets' "$two_nft_sets" '192.0.2.3 192.0.2.5' 'ports.*: 2$' --set bad
reads 'nftables rules' 'flush ruleset\ntable ip t {\n\tchain c {
		type filter hook input priority 0; policy accept;
		ip saddr 203.0.113.1 accept
		ip saddr { 203.0.113.2,\n203.0.113.3 } tcp dport { 22, 80 } accept
		ip saddr != 203.0.113.4 drop
		ip saddr { 192.0.2.1,\n192.0.2.3 } ip daddr 203.0.113.5 counter drop\n\t}\n}\n' \
	'192.0.2.1 192.0.2.3'
reads 'nft commands' 'add table inet t\nadd set inet t bad { type ipv4_addr; flags interval; }
add element inet t bad { 192.0.2.1, 192.0.2.3 }\nnft add element inet t bad { 192.0.2.5 }
delete element inet t bad { 203.0.113.1 }\n' '192.0.2.1 192.0.2.3 192.0.2.5'
# shellcheck disable=SC2016
reads 'a set filled from a define' 'define gateway = 203.0.113.1\ndefine bad = { 192.0.2.1 }
table ip t {\n\tset s {\n\t\ttype ipv4_addr\n\t\telements = $bad\n\t}\n}\n' 192.0.2.1
rejects 'a cut nftables set' 'define bad = {\n192.0.2.1,\n192.0.2.3,\n' 'truncated'

reads 'JSON of any shape' '{"errors": [], "error": null, "version": "1.2.3.4",
	"values": [{"properties": {"addressPrefixes": ["192.0.2.0\\/30", " 2001:db8::/32 "]}}],
	"192.0.2.9": {"note": "met 203.0.113.1", "comment": "203.0.113.2", "error": "x"},
	"ioc": "192.0.2.11:443", "big": 1e999, "name": "caf\xe9"}' \
	'192.0.2.0/30 192.0.2.9 192.0.2.11 2001:db8::/32'
reads 'JSON Lines' '# feed\n{"ip":"192.0.2.1"}\r\n\r\n{"ip":"203.0.113.1","action":"allow"}\n{"n":1}' \
	192.0.2.1
reads 'a JSON key as the column' '[{"src":"192.0.2.1","dst":"203.0.113.1"}]' 192.0.2.1 --column src
reads 'text that begins with a bracket' '[2001:db8::1]:80\n' 2001:db8::1
reads 'a log that begins with a bracket' '[2025-01-01 10:00:00] ban 192.0.2.1\n' 192.0.2.1
reads 'text that begins with a brace' '{ 192.0.2.1, 192.0.2.3 }\n' '192.0.2.1 192.0.2.3'
reports 'a malformed JSON value' '[\n"192.0.2.1",\n"203.0.113.256"\n]' 192.0.2.1 'list:3: '
rejects 'a JSON error' '{"ip":"203.0.113.1","error":{"code":429}}' 'JSON error'
rejects 'a list of JSON errors' '{"errors":[{"detail":"no key","ip":"203.0.113.1"}]}' 'no key'
rejects 'broken JSON' '[\n"192.0.2.1"\n"192.0.2.3"]' 'broken on line 3'
rejects 'a trailing comma' '["192.0.2.1",\n]' 'line 2 .a comma'
rejects 'NaN' '{"ip":"192.0.2.1","score":NaN}' 'NaN and Infinity'
rejects 'single quotes' "['192.0.2.1']" 'double quotes'
rejects 'JSON with bare keys' '{ip: "192.0.2.1"}' 'JSON is broken'
rejects 'cut JSON Lines' '{"ip":"192.0.2.1"}\n{"ip":"192.0.2.3"' 'truncated'
rejects 'JSON without entries' '{"data":[]}' 'no address'
reads 'JSON in a Markdown fence' '\x60\x60\x60json\n{"ip":"192.0.2.1","n":"a 203.0.113.1"}\n\x60\x60\x60\n' \
	192.0.2.1
reports 'JSON files joined' '["192.0.2.1"]\n# "203.0.113.1"\n\xef\xbb\xbf["192.0.2.3",\n"1.2.3.999"]\x1a' \
	'192.0.2.1 192.0.2.3' 'list:4: '
rejects 'text after JSON' '["192.0.2.1"]\n\x60203.0.113.1\x60\n' 'broken on line 2'
rejects 'JSON after text' 'The list:\n{"ip":"192.0.2.1","n":"a 203.0.113.1"}\n' 'line 2 is JSON'
rejects 'JSON without its beginning' '"n":"a 203.0.113.1"}\n{"ip":"192.0.2.1"}\n' 'line 1 is JSON'
rejects 'a JSON failure' '{"ip":"203.0.113.1","success":false}' 'JSON error'
reads 'failures in JSON Lines' '{"ip":"192.0.2.1","success":false}\n{"ip":"192.0.2.3"}' \
	'192.0.2.1 192.0.2.3'
rejects 'JSON from nftables' '{"nftables":[{"prefix":{"addr":"203.0.113.0","len":24}}]}' 'without -j'
reports 'JSON ranges' '[{"endAddress":"192.0.2.3","startAddress":"192.0.2.0"},
	{"first_seen_ip":"192.0.2.9","last_seen_ip":"192.0.2.99"},
	{"start":"203.0.113.9","end":"203.0.113.1"}]' '192.0.2.0/30 192.0.2.9 192.0.2.99' 'list:3: '
reads 'JSON masks' '[{"netmask":"255.255.255.128","network":"192.0.2.0"},
	{"ip":"2001:db8::","prefix_length":32}, {"ip":"198.51.100.7","prefix":24},
	{"ip":"198.51.100.16","len":28}]' '192.0.2.0/25 198.51.100.7 198.51.100.16 2001:db8::/32'
reads 'MISP ports' '["192.0.2.1|443","2001:db8::1|443"]' '192.0.2.1 2001:db8::1'
reads 'disabled in JSON' '[{"a":"203.0.113.1","disabled":true},{"a":"192.0.2.1","disabled":"false"}]' \
	192.0.2.1
reads 'an ipset with a netmask' 'create a hash:ip netmask 24\nadd a 192.0.2.0\n' 192.0.2.0/24
reads 'a P2P name in braces' '{a} Ltd:192.0.2.0-192.0.2.1\n' 192.0.2.0/31
check 'a saved state' refused 'bloomnfctl restore' "$TOP/selftests/compat/0.1.0/version-1.state"
check 'a saved state as text' refused 'bloomnfctl restore' --format text \
	"$TOP/selftests/compat/0.1.0/version-1.state"

for key in allowlist allowed_ips AllowedIPs ip_whitelist whitelisted-networks allow_ip_list allowedIpv4; do
	reports "the JSON key $key" "{\"$key\":[\"203.0.113.1\"],\"blocked_ips\":[\"192.0.2.1\"]}" \
		192.0.2.1 'left out addresses that it allows.*: 1$' --strict
done
for key in not_allowed disallowed_ips; do
	keeps_quiet "the JSON key $key" "{\"$key\":[\"192.0.2.1\"]}" 192.0.2.1
done
keeps_quiet 'an allow list as the column' '{"allowed_ips":["192.0.2.1"],"b":["203.0.113.1"]}' \
	192.0.2.1 --column allowed_ips
reports 'an ipset deletion' 'create a hash:ip\nadd a 192.0.2.1\ndel a 203.0.113.1\n' 192.0.2.1 \
	'left out addresses.*: 1$' --strict
reports 'an nftables deletion' \
	'add element inet t a { 192.0.2.1 }\ndelete element inet t a { 203.0.113.1 }\n' 192.0.2.1 \
	'left out addresses.*: 1$' --strict
reports 'several JSON keys' '{"src_ip":"192.0.2.1","dest_ip":"192.0.2.3"}' '192.0.2.1 192.0.2.3' \
	'"src_ip", "dest_ip".*--column' --strict
reports 'several nested JSON keys' '[{"src":{"ip":"192.0.2.1"},"dst":["192.0.2.3"]}]' \
	'192.0.2.1 192.0.2.3' '"src", "dst".*--column' --strict
keeps_quiet 'a JSON key for each family' '{"v4":["192.0.2.1","192.0.2.3"],"v6":["2001:db8::1"]}' \
	'192.0.2.1 192.0.2.3 2001:db8::1'
keeps_quiet 'a JSON range is one key' '{"start":"192.0.2.0","end":"192.0.2.3"}' 192.0.2.0/30
keeps_quiet 'addresses as JSON keys' '{"192.0.2.1":{"ip":"192.0.2.1"},"192.0.2.3":{"ip":"192.0.2.3"}}' \
	'192.0.2.1 192.0.2.3'
