# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The sets of ipset and nftables. 203.0.113.0/24 is never to be listed.

two_ipsets='create allow hash:ip\nadd allow 192.0.2.1\ncreate bad hash:net\nadd bad 192.0.2.3\n'
rejects 'two ipsets' "$two_ipsets" 'allow, bad.*--set'
reads 'one of two ipsets' "$two_ipsets" 192.0.2.1 --set allow
rejects 'an ipset that is not there' "$two_ipsets" 'named worse' --set worse
rejects 'a second ipset that is not there' "$two_ipsets" 'named worse' --set bad --set worse
reads 'both ipsets' "$two_ipsets" '192.0.2.1 192.0.2.3' --set allow --set bad
rejects 'an empty ipset beside a full one' 'create a hash:ip\ncreate b hash:ip\nadd b 203.0.113.1\n' \
	'--set'
rejects '--set for a plain list' '192.0.2.1\n' '--set is for' --set a
reads 'an ipset for each family' 'create a hash:net family inet\ncreate b hash:net family inet6
create c bitmap:port range 1-9\nadd c 5\nipset -exist add a 192.0.2.1 comment "nomatch"
add a 203.0.113.1 nomatch\ndel a 203.0.113.2\nadd b 2001:db8::1\n' '192.0.2.1 2001:db8::1'
reports 'ipset timeouts' 'add a 192.0.2.1 timeout 9\nadd a 192.0.2.3 timeout 0\n' \
	'192.0.2.1 192.0.2.3' 'timeouts.*: 1$' --strict
doubts 'ipset ports' 'add a 192.0.2.1,tcp:80,203.0.113.1\n' 'line 1 .*port' 192.0.2.1 --ignore-conditions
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
rejects 'an nftables set with ports' "$two_nft_sets" 'line 5 .*--ignore-conditions' --set bad
reports 'both nftables sets' "$two_nft_sets" '192.0.2.1 192.0.2.3 192.0.2.5' 'conditions.*: 2$' --set bad \
	--set good --ignore-conditions
reads 'nftables rules' 'flush ruleset\ntable ip t {\n\tchain c {
		type filter hook input priority 0; policy accept;
		ip saddr 203.0.113.1 accept
		ip saddr { 203.0.113.2,\n203.0.113.3 } tcp dport { 22, 80 } accept
		ip saddr { 192.0.2.1,\n192.0.2.3 } counter packets 1 bytes 2 drop
		ip saddr != 203.0.113.4 drop\n\t}\n}\n' \
	'192.0.2.1 192.0.2.3'
reads 'nft commands' 'add table inet t\nadd set inet t bad { type ipv4_addr; flags interval; }
add element inet t bad { 192.0.2.1, 192.0.2.3 }\nnft add element inet t bad { 192.0.2.5 }
delete element inet t bad { 203.0.113.1 }\n' '192.0.2.1 192.0.2.3 192.0.2.5'
# shellcheck disable=SC2016
reads 'a set filled from a define' 'define gateway = 203.0.113.1\ndefine bad = { 192.0.2.1 }
table ip t {\n\tset s {\n\t\ttype ipv4_addr\n\t\telements = $bad\n\t}\n}\n' 192.0.2.1
rejects 'a cut nftables set' 'define bad = {\n192.0.2.1,\n192.0.2.3,\n' 'truncated'

reads 'an ipset with a netmask' 'create a hash:ip netmask 24\nadd a 192.0.2.0\n' 192.0.2.0/24
reports 'an ipset deletion' 'create a hash:ip\nadd a 192.0.2.1\ndel a 203.0.113.1\n' 192.0.2.1 \
	'left out addresses.*: 1$' --strict
reports 'an nftables deletion' \
	'add element inet t a { 192.0.2.1 }\ndelete element inet t a { 203.0.113.1 }\n' 192.0.2.1 \
	'left out addresses.*: 1$' --strict

reads 'nomatch inside a network' 'add a 192.0.2.0/24\nadd a 192.0.2.128/25 comment "a\\" nomatch\n' \
	192.0.2.0/25
reads 'an ipset with a bitmask' 'create a hash:ip bitmask 255.255.255.128\nadd a 192.0.2.0\n' 192.0.2.0/25
reads 'an ipset that is swapped in' 'create a hash:ip\nadd a 203.0.113.1\ncreate new hash:ip
add new 192.0.2.1\nswap new a\ndestroy new\n' 192.0.2.1
reads 'an ipset member that is deleted' 'add a 192.0.2.1\nadd a 203.0.113.1\ndel a 203.0.113.1\n' 192.0.2.1

json_set='{"name":"a","type":"hash:net","header":{"family":"inet"},"members":[{"elem":"192.0.2.0/24"},
{"elem":"192.0.2.128/25","nomatch":true,"comment":"203.0.113.1"}]}'
xml_set='<ipset name="a"><type>hash:net</type><header><family>inet</family></header><members>
<member><elem>192.0.2.0/24</elem></member><member><elem>192.0.2.128/25</elem><nomatch/></member>
</members></ipset>'
reads "ipset's JSON" "[$json_set]" 192.0.2.0/25
reads "ipset's XML" "<ipsets>$xml_set</ipsets>" 192.0.2.0/25
json_set="[$json_set,"'{"name":"b","type":"hash:ip","header":{"netmask":30},"members":[{"elem":"10.0.0.0"}]}]'
xml_set="<ipsets>$xml_set"'<ipset name="b"><type>hash:ip</type><header><netmask>30</netmask></header>
<members><member><elem>10.0.0.0</elem></member></members></ipset></ipsets>'
for sets in "$json_set" "$xml_set"; do
	rejects "two ipsets in ${sets:0:8}" "$sets" 'a, b.*--set'
	reads "one of two ipsets in ${sets:0:8}" "$sets" 10.0.0.0/30 --set b
done
reads "firewalld's set" '<ipset type="hash:net"><short>203.0.113.1</short><entry>192.0.2.1</entry></ipset>' \
	192.0.2.1

nft_set='table inet t {\n set a { type ipv4_addr; elements = { 192.0.2.1 } }\n chain c {\n RULE\n }\n}\n'
for rule in 'ip saddr @a accept' 'ip saddr != @a drop' 'ip saddr @a log' 'ip daddr @a drop' \
	'ip saddr @a limit rate over 1/second drop'; do
	rejects "an nftables set in '$rule'" "${nft_set/RULE/$rule}" 'no rule.*--set a'
done
reads 'an nftables set that --set insists on' "${nft_set/RULE/ip saddr @a accept}" 192.0.2.1 --set a
reads 'an nftables set that is dropped' "${nft_set/RULE/ip saddr @a counter drop; ip daddr @a drop}" 192.0.2.1
reads 'nftables conditions and maps' 'table ip t {\n chain pests { log prefix "accept"; drop; }\n chain c {
 ip saddr vmap { 192.0.2.1 : drop, 203.0.113.1 : accept, 192.0.2.3 : jump pests }
 ip saddr 203.0.113.2 ct state invalid drop\n ip saddr 203.0.113.3 limit rate over 1/second drop
 ip saddr 203.0.113.4 snat to 203.0.113.5\n }\n chain out { type filter hook output priority 0;
 ip saddr 203.0.113.6 drop\n }\n}\n' '192.0.2.1 192.0.2.3'
rejects 'an nftables map of addresses' \
	'map m { type ipv4_addr : ipv4_addr; elements = { 203.0.113.1 : 203.0.113.2 } }\n' 'no address to list'
same_name='add element ip a s { 192.0.2.1 }\nadd element ip b s { 192.0.2.3 }\n'
rejects 'one name in two nftables tables' "$same_name" 'ip/a/s, ip/b/s'
reads 'a set by its table' "$same_name" 192.0.2.3 --set b/s
# shellcheck disable=SC2016
reads 'lists beside nftables rules' 'define dns = { 203.0.113.1 }\ndefine bad = { 192.0.2.1 }\ntable ip t {
 set a { type ipv4_addr; elements = { 203.0.113.2 } }\n chain c {\n ip saddr @a accept\n ip saddr $bad drop
 ip saddr 192.0.2.3 log flags all drop\n }\n}\n' '192.0.2.1 192.0.2.3'
rejects 'rules behind an ipset listing' 'Name: a\nType: hash:ip\nMembers:\n203.0.113.1
-A INPUT -m set --match-set a src -j ACCEPT\n' 'no rule.*--set a'

reads 'a host that is deleted from a range' 'create a hash:ip\nadd a 192.0.2.0/31\ndel a 192.0.2.1\n' 192.0.2.0
reads 'a host that is deleted beside a network' 'create a hash:net\nadd a 192.0.2.0/31\nadd a 192.0.2.1
del a 192.0.2.1\n' 192.0.2.0/31
reads 'a member that is added again' 'add a 192.0.2.1\ndel a 192.0.2.1\nadd a 192.0.2.1\n' 192.0.2.1
reads 'a set less another' 'ipset add bad 192.0.2.0/31; ipset add good 192.0.2.1
iptables -A INPUT -m set --match-set bad src -m set ! --match-set good src -j DROP\n' 192.0.2.0
reports 'a set that no rule uses' "${nft_set/RULE/ip saddr 192.0.2.3 drop}" 192.0.2.3 'does not block.*: 1$' --strict
reads 'a named verdict map' 'table ip t {\n map m { type ipv4_addr : verdict
 elements = { 192.0.2.1 : accept, 192.0.2.3 : drop } }\n chain c { type filter hook input priority 0;
 ip saddr vmap @m\n ip saddr 192.0.2.0/31 drop\n }\n}\n' '192.0.2.0 192.0.2.3'
reads 'nft in a script' "nft add table inet t\nnft 'add chain inet t c { type filter hook input priority 0; }'
nft add rule inet t c ip saddr 192.0.2.0/31 drop\nnft insert rule inet t c ip saddr 192.0.2.1 accept\n" 192.0.2.0
reads 'a ruleset that is flushed' 'add element ip t a { 203.0.113.1 }\nflush ruleset\nadd element ip t b { 192.0.2.1 }\n' \
	192.0.2.1
doubts 'a set that is named as an allow list' 'add whitelist 192.0.2.1\n' 'no rule' 192.0.2.1 --set whitelist
doubts 'a table for NAT' 'table <a> { 192.0.2.1 }\nnat on em0 from <a> to any -> em0\n' 'no rule' 192.0.2.1 --set a
