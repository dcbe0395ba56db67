# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# JSON. 203.0.113.0/24 is never to be listed.

reads 'JSON of any shape' '{"errors": [], "error": null, "version": "1.2.3.4",
	"values": [{"properties": {"addressPrefixes": ["192.0.2.0\\/30", " 2001:db8::/32 "]}}],
	"192.0.2.9": {"note": "met 203.0.113.1", "comment": "203.0.113.2", "error": "x"},
	"ioc": "203.0.113.3:443", "big": 1e999, "name": "caf\xe9"}' \
	'192.0.2.0/30 192.0.2.9 2001:db8::/32'
reads 'JSON Lines' '# feed\n{"ip":"192.0.2.1"}\r\n\r\n{"ip":"203.0.113.1","action":"allow"}\n{"n":1}' \
	192.0.2.1
reads 'a JSON key as the column' '[{"src":"192.0.2.1","dst":"203.0.113.1"}]' 192.0.2.1 --column src
reads 'text that begins with a bracket' '[2001:db8::1]:80\n' 2001:db8::1
reads 'text that begins with a brace' '{ 192.0.2.1, 192.0.2.3 }\n' '192.0.2.1 192.0.2.3'
reports 'a malformed JSON value' '[\n"192.0.2.1",\n"203.0.113.256"\n]' 192.0.2.1 'list:3: '
rejects 'a JSON error' '{"ip":"203.0.113.1","error":{"code":429}}' 'JSON error'
rejects 'a list of JSON errors' '{"errors":[{"detail":"no key","ip":"203.0.113.1"}]}' 'no key'
rejects 'broken JSON' '[\n"192.0.2.1"\n"192.0.2.3"]' 'broken on line 3'
rejects 'JSON with bare keys' '{ip: "192.0.2.1"}' 'JSON is broken'
rejects 'cut JSON Lines' '{"ip":"192.0.2.1"}\n{"ip":"192.0.2.3"' 'truncated'
rejects 'JSON without entries' '{"data":[]}' 'no address'
reads 'JSON in a Markdown fence' '\x60\x60\x60json\n[{"ip":"192.0.2.1","n":"a 203.0.113.1"}]\n\x60\x60\x60\n' \
	192.0.2.1
reports 'JSON files joined' '["192.0.2.1"]\n# "203.0.113.1"\n\xef\xbb\xbf["192.0.2.3",\n"1.2.3.999"]\x1a' \
	'192.0.2.1 192.0.2.3' 'list:4: '
rejects 'text after JSON' '["192.0.2.1"]\n\x60203.0.113.1\x60\n' 'broken on line 2'
rejects 'JSON after text' 'The list:\n{"ip":"192.0.2.1","n":"a 203.0.113.1"}\n' 'does not begin as JSON'
rejects 'JSON without its beginning' '"n":"a 203.0.113.1"}\n{"ip":"192.0.2.1"}\n' 'does not begin as JSON'
rejects 'a JSON failure' '{"ip":"203.0.113.1","success":false}' 'JSON error'
rejects 'JSON from nftables' '{"nftables":[{"prefix":{"addr":"203.0.113.0","len":24}}]}' 'without -j'
reports 'JSON ranges' '[{"endAddress":"192.0.2.3","startAddress":"192.0.2.0"},
	{"ip_from":"192.0.2.8","ip_to":"192.0.2.9"},
	{"start":"203.0.113.9","end":"203.0.113.1"}]' '192.0.2.0/30 192.0.2.8/31' 'list:3: '
reads 'JSON masks' '[{"netmask":"255.255.255.128","network":"192.0.2.0"},
	{"ip":"2001:db8::","prefix_length":32},
	{"ip":"198.51.100.16","len":28,"proto":6}]' '192.0.2.0/25 198.51.100.16 2001:db8::/32'
reads 'MISP ports' '["192.0.2.1|443","2001:db8::1|443"]' '192.0.2.1 2001:db8::1'
reads 'disabled in JSON' '[{"a":"203.0.113.1","disabled":true},{"a":"192.0.2.1","disabled":"false"}]' \
	192.0.2.1

for key in allowlist allowed_ips AllowedIPs ip_whitelist whitelisted-networks allow_ip_list allowedIpv4; do
	reports "the JSON key $key" "{\"$key\":[\"203.0.113.1\"],\"blocked_ips\":[\"192.0.2.1\"]}" \
		192.0.2.1 'left out addresses that it allows.*: 1$' --strict
done
for key in not_allowed disallowed_ips; do
	keeps_quiet "the JSON key $key" "{\"$key\":[\"192.0.2.1\"]}" 192.0.2.1
done
keeps_quiet 'an allow list as the column' '{"allowed_ips":["192.0.2.1"],"b":["203.0.113.1"]}' \
	192.0.2.1 --column allowed_ips
keeps_quiet 'a JSON key for each family' '{"v4":["192.0.2.1","192.0.2.3"],"v6":["2001:db8::1"]}' \
	'192.0.2.1 192.0.2.3 2001:db8::1'
keeps_quiet 'a JSON range is one key' '[{"start":"192.0.2.0","end":"192.0.2.3"}]' 192.0.2.0/30
keeps_quiet 'addresses as JSON keys' '{"192.0.2.1":{"ip":"192.0.2.1"},"192.0.2.3":{"ip":"192.0.2.3"}}' \
	'192.0.2.1 192.0.2.3'

reads 'what people and Python write for JSON' "[{'ip':'192.0.2.1','n':NaN}, /* 203.0.113.1 */\n]" 192.0.2.1
reads 'a repeated key' '[{"ip":"192.0.2.1","ip":"192.0.2.3"}]' '192.0.2.1 192.0.2.3'
rejects 'a source and a destination' '[{"src_ip":"192.0.2.1","dest_ip":"192.0.2.3"}]' \
	'"src_ip", "dest_ip".*--column'
rejects 'a nested destination' '[{"ip":"192.0.2.1","dst":{"ip":"192.0.2.3"}}]' '"dst".*--column'
reads 'only destinations' '[{"dst_ip":"192.0.2.1"}]' 192.0.2.1
reads 'an IPv6 mask' '[{"network":"2001:db8::","mask":"ffff:ffff::","len":9}]' 2001:db8::/32
reads 'a length' '[{"ip":"192.0.2.0","len":25}]' 192.0.2.0/25
reports 'networks around an entry' '[{"ip":"192.0.2.1","route":"192.0.2.0/24"},
	{"prefix":"198.51.100.0/25","parent":{"ip":"198.51.100.0","cidr":24}}]' '192.0.2.1 198.51.100.0/25' \
	'lying around an entry: 2$' --strict
reads 'verdicts for keys' '{"192.0.2.1":"ban","203.0.113.1":"allow","203.0.113.2":{"enabled":false}}' \
	192.0.2.1

decision='{"scope":"Ip","type":"ban","duration":"1h","value":"192.0.2.1"}'
spared=${decision/192.0.2/203.0.113}
reads "CrowdSec's stream" "{\"deleted\":[$spared],\"new\":[$decision,${spared/ban/captcha},${spared/1h/-1h}]}" \
	192.0.2.1
alert='{"scenario":"a","source":{"scope":"Ip","ip":"203.0.113.1","range":"203.0.113.0/24"},"decisions":'
reads "CrowdSec's alerts" "[${alert}[$decision]},${alert}null}]" 192.0.2.1
reads 'MISP' '{"Event":{"Attribute":[{"type":"domain|ip","to_ids":true,"value":"a.example|192.0.2.1"},
	{"type":"ip-dst|port","value":"192.0.2.3|443"},{"type":"text","to_ids":true,"value":"203.0.113.1"},
	{"type":"ip-dst","to_ids":false,"value":"203.0.113.2"}]}}' '192.0.2.1 192.0.2.3'
indicator='{"type":"indicator","name":"203.0.113.1","pattern":'
reads 'STIX' "[$indicator\"[ipv4-addr:value IN ('192.0.2.1', '192.0.2.3') OR url:value = '203.0.113.2']\"},
	$indicator\"[ipv6-addr:value='2001:db8::1' AND ipv4-addr:value != '203.0.113.3']\"},
	$indicator\"[ipv4-addr:value = '203.0.113.4']\",\"revoked\":true}]" '192.0.2.1 192.0.2.3 2001:db8::1'

# Objects that are too large for one tree.
long_array="[$(printf '"192.0.2.1",%.0s' {1..12000})\"192.0.2.3\"]"
rejects 'a verdict behind a long array' "[{\"ips\":$long_array,\"action\":\"allow\"}]" 'before the addresses'
reads 'a field before a long array' "[{\"a\":1,\"ips\":$long_array},{\"a\":2,\"ip\":\"203.0.113.1\"}]" \
	'192.0.2.1 192.0.2.3' --where a=1
rejects 'a field behind a long array' "{\"ips\":$long_array,\"a\":1}" 'before the addresses' --where a=1
reads 'a long ipset' "[{\"name\":\"a\",\"type\":\"hash:net\",\"members\":[$(
	printf '{"elem":"192.0.2.0/24"},%.0s' {1..6000}){\"elem\":\"192.0.2.0/25\",\"nomatch\":true}]}]" 192.0.2.128/25
events=$(printf '{"meta":[{"key":"target","value":"203.0.113.2"}]},%.0s' {1..3000})
reads 'a long CrowdSec alert' "${alert}[$decision],\"events\":[$events]}" 192.0.2.1
observable='{"type":"ipv4-addr","spec_version":"2.1","value":"192.0.2.3"}'
reads 'STIX observables' "[$observable]" 192.0.2.3
reads 'STIX observables beside indicators' "[$observable,$indicator\"[ipv4-addr:value = '192.0.2.1']\"}]" \
	192.0.2.1
rejects 'a JSON key that is not there' '{"nets":["203.0.113.0/24"]}' 'no key "ips"' --column ips
reads 'a description' '{"about":{"description":"203.0.113.0/24"},"nets":["192.0.2.0/24"]}' 192.0.2.0/24

for document in '{"ip":"192.0.2.1"}' '{"message":"Forbidden","client":{"ip":"192.0.2.1"}}'; do
	doubts "no collection in $document" "$document" 'error message' 192.0.2.1 --column ip
done
for document in '{"status":429,"ips":["203.0.113.1"]}' '{"ip":"192.0.2.1"}\n{"error":"quota","ip":"203.0.113.1"}' \
	'{"status":429,"ip":"203.0.113.1"}\n{"status":429,"ip":"203.0.113.1"}'; do
	rejects "an error in $document" "$document" 'JSON error'
done
rejects 'an error, whatever the column' '{"error":"quota","ip":"203.0.113.1"}' 'JSON error' --column ip
rejects 'a message alone' '{"message":"Internal server error"}' 'without a list'
reports 'fields beside the collection' '{"for":"203.0.113.1","meta":{"by":"203.0.113.2"},"ips":["192.0.2.1"]}' \
	192.0.2.1 'beside the list: 2$' --strict
reads 'parts of one list' '{"hosts":["192.0.2.1"],"blocked_networks":["192.0.2.4/30"]}' '192.0.2.1 192.0.2.4/30'
reads 'a collection in each record' '[{"sshd":["192.0.2.1"]},{"mail":["192.0.2.3"]}]' '192.0.2.1 192.0.2.3'
doubts 'two collections' '{"a":["192.0.2.1"],"dns":["203.0.113.1"],"b":["192.0.2.3"]}' '"a", "dns"' \
	'192.0.2.1 192.0.2.3' --column a,b
doubts 'a second address in a record' '[{"ip":"192.0.2.1","peer":"203.0.113.1"}]' '"ip", "peer"' 192.0.2.1 --column ip
doubts 'a host in a network' '[{"cidr":"192.0.2.0/24","sample":"192.0.2.7"}]' '"cidr", "sample"' 192.0.2.0/24 \
	--column cidr
doubts 'nested keys' '[{"source":{"ip":"192.0.2.1"},"to":{"ip":"203.0.113.1"}}]' '"source", "to"' 192.0.2.1 \
	--column source.ip
doubts 'ends of unknown names' '[{"lo":"192.0.2.0","hi":"192.0.2.3"}]' '"lo", "hi"' 192.0.2.0/30 --column lo-hi
doubts 'rows of two addresses' '[["192.0.2.1","192.0.2.3"]]' 'rows' '192.0.2.1 192.0.2.3' --format any
doubts 'rows that may have lengths' '[["192.0.2.0",24]]' 'prefix lengths' 192.0.2.0 --format any
reads 'rows of one address' '[["192.0.2.1",9,"ssh"],["192.0.2.3",24,"web"]]' '192.0.2.1 192.0.2.3'
reads 'several entries in a string' '[{"ips":"192.0.2.1, 192.0.2.3"}]' '192.0.2.1 192.0.2.3'
reports 'values that are no addresses' '["192.0.2.1","a.example"]' 192.0.2.1 'no addresses: 1$' --strict
reports 'a sentence among entries' '["192.0.2.1","203.0.113.1 is over its quota"]' 192.0.2.1 'more than an entry'

states='[{"ip":"192.0.2.1","state":"banned"},{"ip":"192.0.2.3","state":"probation"}]'
doubts 'a state that is not known' "$states" '"state".*"probation"' 192.0.2.1 --where state=banned
reads 'every state' "$states" '192.0.2.1 192.0.2.3' --where 'state=*'
reads 'one state that is not known' "${states/banned/probation}" '192.0.2.1 192.0.2.3'
reads 'known states' "${states/probation/unbanned}" 192.0.2.1
reads 'an action beside the address' '[{"ip":"192.0.2.1","rule":{"action":"drop"},"geo":{"state":"TX"}},
	{"ip":"203.0.113.1","rule":{"action":"allow"},"geo":{"state":"CA"}}]' 192.0.2.1
reads 'a negation' '[{"ips":["192.0.2.1"],"negated":false},{"ips":["203.0.113.1"],"negated":true}]' 192.0.2.1
reports 'expiry' '[{"ip":"192.0.2.1","expires_at":"2999-01-01T00:00:00Z"},{"ip":"192.0.2.3","expires_at":0},
	{"ip":"203.0.113.1","expires_at":"2020-01-01T00:00:00Z"},{"ip":"203.0.113.2","expires_at":1577836800}]' \
	'192.0.2.1 192.0.2.3' 'expired: 2$' --strict
doubts "a cloud firewall's rules" '[{"RuleNumber":1,"RuleAction":"deny","Cidr":"192.0.2.1"}]' "firewall's rules" \
	192.0.2.1 --column cidr
doubts 'a network policy' '{"ingress":[{"from":[{"ipBlock":{"cidr":"0.0.0.0/0","except":["192.0.2.1"]}}]}]}' \
	"firewall's rules" 192.0.2.1 --column except
for document in '[{"error":"rate limited","ip":"192.0.2.1"}]' '{"message":"No","details":[{"ip":"192.0.2.1"}]}' \
	'{"ip":"192.0.2.1","code":403}\n{"ip":"192.0.2.1","code":404}'; do
	doubts "an error, or a record, in $document" "$document" 'JSON error message' 192.0.2.1 --column ip
done
reads 'one failed request in a log' '{"ip":"192.0.2.1","code":403}\n{"ip":"192.0.2.3","code":200}' '192.0.2.1 192.0.2.3'
doubts 'host bits beside a length' '[{"ip":"192.0.2.7","prefixlen":24}]' 'host bits' 192.0.2.7 --column ip
doubts 'a rule for a port' '[{"action":"DROP","ports":"22","ips":["192.0.2.1"]}]' 'some port' 192.0.2.1 --ignore-conditions
reads 'a log of blocked ports' '[{"action":"blocked","port":22,"ip":"192.0.2.1"}]' 192.0.2.1
rejects 'a rule without an action' '[{"direction":"in","port":"22","source_ips":["203.0.113.1"]}]' "firewall's rules"
doubts 'a mode that is not known' '[{"mode":"block","ip":"192.0.2.1"},{"mode":"js","ip":"203.0.113.1"}]' '"js"' 192.0.2.1 \
	--where mode=block
reads 'types that are no verdicts' '[{"type":"scan","ip":"192.0.2.1"},{"type":"spam","ip":"192.0.2.3"}]' '192.0.2.1 192.0.2.3'
reads 'a nested status' '[{"ip":"192.0.2.1"},{"ip":"203.0.113.1","ban":{"status":"expired"}}]' 192.0.2.1
rejects 'a table in arrays' '[["ip","status"],["203.0.113.1","allowed"]]' 'table with a status'
rejects 'trusted proxies' '{"trusted_proxies":["203.0.113.1"]}' 'allows'
reads 'records under their numbers' '{"7":[{"ioc":"192.0.2.1:443"}],"8":{"ioc":"192.0.2.3"}}' '192.0.2.1 192.0.2.3'
