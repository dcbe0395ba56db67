# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Firewall rules and server configuration. 203.0.113.0/24 is never to be listed.

reads 'iptables-save' '*filter
:INPUT ACCEPT [0:0]
:allow - [0:0]
-A INPUT -i lo -j ACCEPT
-A INPUT -s 203.0.113.1/32 -j ACCEPT
-A INPUT -s 203.0.113.2/32 -j RETURN
-A INPUT -s 203.0.113.3/32 -j LOG --log-prefix "DROP "
-A INPUT ! -s 203.0.113.4/32 -j DROP
-A INPUT -s ! 203.0.113.5 -j DROP
-A INPUT -d 203.0.113.6/32 -p tcp -m tcp --dport 23 -j DROP
-A INPUT -s 192.0.2.1/32 -j DROP
-A INPUT -s 192.0.2.3/32 -m comment --comment "ACCEPT 203.0.113.8" -j REJECT
-A INPUT -j allow
-A allow -s 192.0.2.5,192.0.2.7 -j DROP
-A INPUT ! -i lo -m iprange --src-range 192.0.2.8-192.0.2.9 -j DROP
COMMIT\n' '192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.8/31'
reads 'an iptables script' '#!/bin/sh
iptables -F
/sbin/iptables -I INPUT -s 192.0.2.1 -j DROP
iptables -A OUTPUT -d 203.0.113.4 -j DROP
iptables -C INPUT -s 203.0.113.5 -j DROP || iptables -A INPUT -s 192.0.2.3 -j DROP
sudo iptables -D INPUT -s 203.0.113.1 -j DROP
/sbin/iptables -D INPUT -s 203.0.113.3 -j DROP
iptables -A INPUT -s 203.0.113.2 \\
	-j ACCEPT\n' '192.0.2.1 192.0.2.3'
reads 'ufw' "ufw deny from 192.0.2.1 to any
sudo ufw insert 1 reject from 192.0.2.3 comment 'allow 203.0.113.2'
ufw allow from 203.0.113.3
ufw limit from 203.0.113.4
ufw delete deny from 203.0.113.5\n" '192.0.2.1 192.0.2.3'
reads 'ufw status' 'Status: active\n\nTo    Action    From\n--    ------    ----
22/tcp    ALLOW IN    203.0.113.1
22/tcp    LIMIT IN    203.0.113.2
Anywhere  DENY IN     192.0.2.1\n' '192.0.2.1'
reads 'firewalld' "firewall-cmd --add-rich-rule='rule source address=\"192.0.2.1\" reject'
firewall-cmd --add-rich-rule='rule source address=\"203.0.113.1\" accept'
firewall-cmd --add-rich-rule='rule source NOT address=\"203.0.113.3\" drop'
firewall-cmd --zone=drop --remove-source=203.0.113.2\n" '192.0.2.1'
reads 'pf' 'table <bad> persist { 192.0.2.1, !203.0.113.1, \\
	192.0.2.3 }
block in quick from { <bad>, 192.0.2.5 } to any
block in from ! 203.0.113.4 to any
pass in from 203.0.113.3 to any\n' '192.0.2.1 192.0.2.3 192.0.2.5'
reads 'Cisco' '! by 203.0.113.1
no access-list 101
access-list 101 remark seen by 203.0.113.2
access-list 101 deny ip 192.0.2.0 0.0.0.127 any
access-list 101 deny ip host 192.0.2.200 any log
access-list 101 deny ip any 203.0.113.0 0.0.0.255
access-list 101 permit ip host 203.0.113.4 any
no access-list 1 deny 203.0.113.5
ip access-list extended bad
 10 deny ip 198.51.100.0 0.0.0.255 any
 20 permit ip 203.0.113.0 0.0.0.255 any\n' '192.0.2.0/25 192.0.2.200 198.51.100.0/24'
reads 'null routes' 'ip route add blackhole 192.0.2.0/25
route add -net 198.51.100.0 netmask 255.255.255.0 reject
ip route add 203.0.113.0/25 via 203.0.113.129
ip route add blackhole 203.0.113.0/24
ip route del blackhole 203.0.113.0/24\n' '192.0.2.0/25 198.51.100.0/24'
reads 'netsh' 'netsh advfirewall firewall add rule name="a" action=block remoteip=192.0.2.1,192.0.2.3
netsh advfirewall firewall add rule name="b" remoteip=203.0.113.1 action=allow\n' \
	'192.0.2.1 192.0.2.3'
reads 'RouterOS' '/ip firewall address-list
remove [find address=203.0.113.1]
add address=192.0.2.1 comment=allow list=bad
:do { add address=192.0.2.3 list=bad } on-error={}
add address=203.0.113.2 comment="a long one that the export br\\
    eaks" disabled=yes list=bad
add disabled=no list=bad address=\\
    192.0.2.5
/ip firewall address-list remove [find address=203.0.113.3]\n' '192.0.2.1 192.0.2.3 192.0.2.5'
reads 'Apache' '<Limit GET POST>
Order allow,deny
Allow from all
Allow from 203.0.113
Deny from 192.0.2 198.51.100.1
deny from 10.1.
Require ip 203.0.113.1
Require not ip 172.16
</Limit>\n' '10.1.0.0/16 172.16.0.0/16 192.0.2.0/24 198.51.100.1'
reads 'Apache with commas' 'Deny from 192.0.2.1, 192.0.2.3\nDeny from 192.0.2.5, 192.0.2.7\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7'
reads 'nginx on one line' 'location / { allow 203.0.113.1; deny 192.0.2.1; allow 203.0.113.2; }\n' \
	'192.0.2.1'
reads 'hosts.deny' 'sshd, vsftpd : 192.0.2. EXCEPT 203.0.113.1
ALL:10.1., [2001:db8::]/32
sshd:2001:db9::1
sshd: 203.0.113.2 : allow
sshd:203.0.113.3:ALLOW
sshd: 198.51.100.1 : deny\n' '10.1.0.0/16 192.0.2.0/24 198.51.100.1 2001:db8::/32 2001:db9::1'
reads 'Postfix' '192.0.2.1 REJECT\n203.0.113.1 OK\n203.0.113.2 permit\n' '192.0.2.1'
reads 'opposites in notes' '192.0.2.1 do not allow\n192.0.2.3 "ACCEPT"\n192.0.2.5 # allow
192.0.2.7 allow-list candidate\n192.0.2.9 will not accept mail\n!203.0.113.1\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.9'
rejects 'only opposites' 'allow 203.0.113.1;\nallow 203.0.113.2;\n' 'only addresses that it allows'
reads 'a rule for any source' '-A INPUT -s 0.0.0.0/0 -p tcp --dport 23 -j DROP
-A INPUT -s 192.0.2.1 -j DROP\n' 192.0.2.1
routes='ip route 192.0.2.0 255.255.255.0 203.0.113.1
route add 198.51.100.0 mask 255.255.255.0 203.0.113.2\n'
rejects 'routes to gateways' "$routes" '--format route'
reads 'the destinations of routes' "$routes" '192.0.2.0/24 198.51.100.0/24' --format route
reads 'one line of a firewall log' 'fw kernel: [UFW BLOCK] SRC=192.0.2.1 DST=203.0.113.1\n' 192.0.2.1
reads 'Snort' 'alert ip [192.0.2.1,192.0.2.3] any -> any any (msg:"like 203.0.113.1"; sid:1;)\n' \
	'192.0.2.1 192.0.2.3'
reads 'rbldnsd' '192.0.2.1\n192.0.2.3 :127.0.0.3:spam\n!203.0.113.1\n' '192.0.2.1 192.0.2.3'
reads 'IIS' '<ipSecurity>\n<add ipAddress="192.0.2.0" subnetMask="255.255.255.0" />
<add ipAddress="203.0.113.1" allowed="true" />\n</ipSecurity>\n' 192.0.2.0/24
reads "fail2ban's log" 'NOTICE [sshd] Ban 192.0.2.1\nNOTICE [sshd] Unban 203.0.113.1\n' 192.0.2.1
reports 'opposites are counted' 'allow 203.0.113.1;\ndeny 192.0.2.1;\n' 192.0.2.1 'allows.*: 1$' --strict

reads 'iptables chains' '-A INPUT -s 192.0.2.1 -j PESTS\n-A INPUT -s 203.0.113.1 -j FRIENDS
-A INPUT -s 203.0.113.2\n-A INPUT -s 192.0.2.3 -g PESTS\n-A INPUT -s 203.0.113.3 -j ELSEWHERE
-A PESTS -m limit --limit 1/s -j LOG\n-A PESTS -j DROP\n-A FRIENDS -j ACCEPT\n' '192.0.2.1 192.0.2.3'
reports 'iptables conditions' '[0:0] -A INPUT -s 192.0.2.1 -j DROP
-A INPUT -s 203.0.113.1 -m conntrack --ctstate NEW -j DROP
-A INPUT -s 203.0.113.2 -m hashlimit --hashlimit-above 5/s -j DROP\n' 192.0.2.1 'condition.*: 2$' --strict
reports 'a name as the source' '-A INPUT -s 192.0.2.1 -j DROP\n-A INPUT -s a.example -j DROP\n' \
	192.0.2.1 'list:2: .*name'
rejects 'an address outside the rules' 'ME=203.0.113.1\niptables -A INPUT -s 192.0.2.1 -j DROP\n' \
	'line 1 .*outside the rules'
rejects 'an ipset that iptables accepts' 'ipset add a 203.0.113.1
iptables -A INPUT -m set --match-set a src -j ACCEPT\n' 'no rule.*--set a'
reads 'firewalld zones' 'firewall-cmd --permanent --zone=drop --add-source=192.0.2.1
firewall-cmd --zone=trusted --add-source=203.0.113.1\nfirewall-cmd --ipset=a --add-entry=192.0.2.3
firewall-cmd --zone=block --add-source=ipset:a
  target: DROP\n  sources: 192.0.2.5\n  target: default\n  sources: 203.0.113.2\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads "firewalld's XML" '<?xml version="1.0"?>\n<zone><source address="203.0.113.1"/>
<rule><source address="192.0.2.1"/><log><limit value="1/m"/></log>
<drop/></rule><rule><source address="203.0.113.3" invert="True"/><drop/></rule>
<rule><source address="203.0.113.4"/><accept/></rule></zone>' 192.0.2.1
reads 'Apache sections' 'ServerName 203.0.113.1\n<RequireAll>\nRequire all granted\n<RequireNone>
Require ip 192.0.2.1\n</RequireNone>\n</RequireAll>\nOptions -Indexes\nRewriteEngine On\n' 192.0.2.1
reads 'an nginx server' 'server {\n listen 203.0.113.1:80;\n set_real_ip_from 203.0.113.2;\n root /a;
 allow 192.0.2.0/31;\n deny 192.0.2.0/30;\n deny all;\n}\n' 192.0.2.2/31
# shellcheck disable=SC2016
{
	reads 'pf macros' 'me = "203.0.113.1"\nbad = "{ 192.0.2.1 192.0.2.3 }"\nset skip on lo
block in quick from $bad to any\nblock out from 203.0.113.2\npass in from any to $me port 22\n' \
		'192.0.2.1 192.0.2.3'
	reads 'an rbldnsd zone' '$SOA 60 a.example b.example 1 1 1 1 1\n:127.0.0.2:$ is listed
192.0.2 also 203.0.113.1\n!192.0.2.128/25\n' 192.0.2.0/25
}
pf_tables='table <bad> { 192.0.2.1 }\ntable <good> {\n192.0.2.3\n}\nblock from <bad>\npass from <good>\n'
rejects 'two pf tables' "$pf_tables" 'bad, good.*--set'
reads 'one of two pf tables' "$pf_tables" 192.0.2.1 --set bad
rejects 'a pf table that passes' 'table <a> { 203.0.113.1 }\nblock in from ! <a>\n' 'no rule.*--set a'
reads 'pfctl' 'pfctl -t a -T add 192.0.2.1 203.0.113.1\npfctl -t a -T delete 203.0.113.1\n' 192.0.2.1
reads 'ipfw' 'ipfw -q add 10 deny ip from 192.0.2.1 to any\nipfw table 1 add 192.0.2.3
00020 allow tcp from 203.0.113.2 to me\n00030 deny ip from table(1) to any\n' '192.0.2.1 192.0.2.3'
reads 'a Cisco prefix list' 'ip prefix-list A seq 5 deny 192.0.2.0/24 le 32
ip prefix-list A seq 9 permit 0.0.0.0/0 le 32\ninterface Vlan1\n ip address 203.0.113.1 255.255.255.0
ip route 198.51.100.0 255.255.255.0 Null0\n' '192.0.2.0/24 198.51.100.0/24'
reads 'PowerShell' 'New-NetFirewallRule -DisplayName "a b" -Action Block -RemoteAddress 192.0.2.1
New-NetFirewallRule -Direction Outbound -Action Block -RemoteAddress 203.0.113.1\n' 192.0.2.1
rejects 'two RouterOS lists' 'add list=bad address=192.0.2.1\nadd list="our office" address=203.0.113.1\n' \
	'bad, our office.*--set'
reads 'a RouterOS export' '/ip address\nadd address=203.0.113.1/24 interface=ether1\n/ip firewall filter
add action=drop chain=input src-address=192.0.2.1\nadd action=accept chain=input src-address=203.0.113.2
/ip route\nadd dst-address=192.0.2.3 type=blackhole\nadd dst-address=0.0.0.0/0 gateway=203.0.113.3\n' \
	'192.0.2.1 192.0.2.3'
reads 'EXCEPT inside a network' 'ALL: 192.0.2. EXCEPT 192.0.2.128/25\n' 192.0.2.0/25
reads 'a Postfix table' '192.0.2.0/31 DUNNO\n192.0.2.0/30 REJECT from 203.0.113.1\n198.51.100 550 no
a.example REJECT\n203.0.113.2 HOLD\n' '192.0.2.2/31 198.51.100.0/24'
reads 'Tor' 'ExitNode 00FF\nPublished 2025-01-01 10:00:00\nExitAddress 192.0.2.1 2025-01-01 10:00:00\n' \
	192.0.2.1
reads 'what fail2ban finds and ignores' 'fail2ban.filter [1]: INFO [sshd] Found 203.0.113.1 - 2025-01-01
fail2ban.filter [1]: INFO [sshd] Ignore 203.0.113.2 by ip\nfail2ban.actions [1]: NOTICE [a] Ban 203.0.113.3
fail2ban.actions [1]: NOTICE [a] Unban 203.0.113.3\nfail2ban.actions [1]: NOTICE [a] Restore Ban 192.0.2.1\n' \
	192.0.2.1
reads "fail2ban's status" 'Status for the jail: sshd\n|- Filter\n|  \x60- Total failed:\t9
\x60- Actions\n   \x60- Banned IP list:\t192.0.2.1 192.0.2.3\n' '192.0.2.1 192.0.2.3'
reads 'a packet log' 'fw [UFW BLOCK] IN=a OUT= SRC=192.0.2.1 DST=203.0.113.1
fw [UFW ALLOW] IN=a OUT= SRC=203.0.113.2 DST=203.0.113.1
fw [UFW BLOCK] IN= OUT=a SRC=203.0.113.1 DST=203.0.113.3\n' 192.0.2.1
reads 'a number in an Apache note' 'deny from 192.0.2.1 12 attempts\ndeny from 192.0.2.3 (5 hits)\n' \
	'192.0.2.1 192.0.2.3'
reports 'an Apache pattern' 'deny from 192.0.2.1\nRewriteCond %{REMOTE_ADDR} ^203\\.0\n' 192.0.2.1 'list:2: '
# shellcheck disable=SC2016
{
	geo='geo $a {\ndefault 0;\n192.0.2.1 1;\n}\n'
	rejects 'an nginx geo of unknown purpose' "$geo"'if ($a = 0) { return 403; }\n' 'no rule.*--set a'
	reads 'an nginx geo that is turned away' "$geo"'if ($a) {\nreturn 444;\n}\n' 192.0.2.1
}
reads "a geo block's include" '192.0.2.1 1;\n203.0.113.1 0;\n' 192.0.2.1
reads 'Postfix exceptions first' '203.0.113.1 OK our partner\n203.0.113.2 ok\n192.0.2.1 reject\n' 192.0.2.1
reads 'attacks named like verdicts' '192.0.2.1 SPAM\n192.0.2.3 RELAY\n' '192.0.2.1 192.0.2.3'
reads 'chains that accept or lead on' '-A INPUT -s 203.0.113.1 -j OFFICE\n-A INPUT -s 192.0.2.1 -j A
-A OFFICE -j ACCEPT\n-A OFFICE -j DROP\n-A A -j B\n-A B -j LOG\n-A B -j DROP\n' 192.0.2.1
reads "pf's short prefixes" 'table <a> { 10/8, !10.128/9 }\nblock from { 172.16/12 <a> }\n' '10.0.0.0/9 172.16.0.0/12'
reads 'a ban in a second jail' 'NOTICE [a] Ban 192.0.2.1\nNOTICE [b] Ban 192.0.2.1\nNOTICE [a] Unban 192.0.2.1\n' \
	192.0.2.1
reports 'any daemon in hosts.deny' 'openvpn: 192.0.2.\nsshd: 198.51.100.1\ntotal: 12.\n' \
	'192.0.2.0/24 198.51.100.1' 'list:3: '
reads 'RouterOS abbreviations' 'add l=bad a=192.0.2.1\n' 192.0.2.1

# Each denies 192.0.2.1, but only some of its traffic.
while IFS= read -r rule; do
	doubts "narrowed: $rule" "$rule\n" 'line . .*only (on|with) some port' 192.0.2.1 --ignore-conditions
done <<'EOF'
-A INPUT -p icmp -s 192.0.2.1 -j DROP
-A INPUT -i eth0 -s 192.0.2.1 -j DROP
-A INPUT -s 192.0.2.1 ! -i lan0 -j DROP
-A INPUT -s 192.0.2.1 -d 203.0.113.1 -j DROP
-A FORWARD -s 192.0.2.1 -j DROP
-A INPUT -p tcp --dport 22 -j f2b\n-A f2b -s 192.0.2.1 -j REJECT
-A INPUT -s 192.0.2.1 --protocol=tcp -j DROP
iptables -A INPUT $SSH -s 192.0.2.1 -j DROP
-A ufw-user-forward -s 192.0.2.1 -j DROP
<Limit POST>\nDeny from 192.0.2.1\n</Limit>
1 12K 720 DROP tcp -- * * 192.0.2.1 0.0.0.0/0 tcp dpt:22
ip saddr 192.0.2.1 tcp dport 22 drop
iifname "wan0" ip saddr 192.0.2.1 drop
ip saddr . tcp dport { 192.0.2.1 . 22 } drop
table ip t { chain c { type filter hook forward priority 0; ip saddr 192.0.2.1 drop; }; }
ufw deny from 192.0.2.1 to any port 22
ufw deny in on eth0 from 192.0.2.1
[ 1] 203.0.113.1 80/tcp DENY IN 192.0.2.1
Anywhere on eth0 DENY IN 192.0.2.1
rule family="ipv4" source address="192.0.2.1" service name="ssh" reject
<zone><rule><source address="192.0.2.1"/><port port="22"/><drop/></rule></zone>
tcp|in|d=22|s=192.0.2.1
tcp:in:d=80:s=192.0.2.1
block in on em0 from 192.0.2.1
block in proto tcp from 192.0.2.1 to any port ssh
ipfw add deny tcp from 192.0.2.1 to me 22
access-list 101 deny tcp host 192.0.2.1 any eq 22
access-list 101 deny ip host 192.0.2.1 host 203.0.113.1
netsh advfirewall firewall add rule name=a dir=in action=block remoteip=192.0.2.1 localport=22
/ip firewall filter\nadd action=drop chain=input protocol=tcp src-address=192.0.2.1
alert tcp 192.0.2.1 any -> any 22 (sid:1;)
location /admin { deny 192.0.2.1; }
<Files login.php>\nDeny from 192.0.2.1\n</Files>
EOF
for rules in '-A INPUT -p tcp --dport 22 -j ACCEPT\n-A INPUT -s 192.0.2.1 -j DROP' 'ufw allow ssh\nufw deny from 192.0.2.1'; do
	doubts "an open port: $rules" "$rules\n" 'line 1 .*lets some traffic pass' 192.0.2.1 --ignore-conditions
done
reads 'a narrow rule beside a whole one' '-A FORWARD -s 192.0.2.1 -j DROP\n-A INPUT -s 192.0.2.1 -j DROP\n' 192.0.2.1
reads 'the loopback and replies' '-A INPUT -i lo -j ACCEPT\n-A INPUT -m state --state ESTABLISHED,RELATED -j ACCEPT
-A INPUT -s 192.0.2.1 -j DROP\n-A INPUT -p tcp --dport 22 -j ACCEPT\n' 192.0.2.1
reads 'iptables -L -v' 'Chain INPUT (policy DROP 0 packets, 0 bytes)\n pkts bytes target prot opt in out source destination
0 0 ACCEPT all -- lo * 0.0.0.0/0 0.0.0.0/0\n0 0 PESTS all -- * * 192.0.2.1 0.0.0.0/0\n0 0 all -- * * 203.0.113.1 0.0.0.0/0
0 0 DROP all -- * * 203.0.113.2 0.0.0.0/0 ctstate INVALID\n\nChain OUTPUT (policy ACCEPT)
0 0 DROP all -- * * 203.0.113.3 0.0.0.0/0\n\nChain PESTS (1 references)\n0 0 DROP all -- * * 0.0.0.0/0 0.0.0.0/0\n' 192.0.2.1
reads 'csf.deny' 'Include /etc/csf/more\n192.0.2.1 # lfd: from 203.0.113.1\ntcp|in|d=23|s=0.0.0.0/0
udp|out|d=53|d=203.0.113.2\n' 192.0.2.1

# Each denies 192.0.2.0/31 and allows 192.0.2.1. The first word says what is left.
while read -r left rules; do
	reads "order: $rules" "$rules\n" "$left"
done <<'EOF'
192.0.2.0 -A INPUT -s 192.0.2.1 -j ACCEPT\n-A INPUT -s 192.0.2.0/31 -j DROP
192.0.2.0/31 -A INPUT -s 192.0.2.0/31 -j DROP\n-A INPUT -s 192.0.2.1 -j ACCEPT
192.0.2.0 -A INPUT -s 192.0.2.0/31 -j DROP\n-I INPUT 1 -s 192.0.2.1 -j ACCEPT
192.0.2.0/31 -A INPUT -j A\n-A A -s 192.0.2.1 -j RETURN\n-A INPUT -s 192.0.2.0/31 -j DROP
192.0.2.0/31 *raw\n-A PREROUTING -s 192.0.2.1 -j ACCEPT\nCOMMIT\n*filter\n-A INPUT -s 192.0.2.0/31 -j DROP
192.0.2.0/31 -A INPUT -s 192.0.2.1 -j ACCEPT\n-A INPUT -s 192.0.2.0/31 -j DROP\n-D INPUT -s 192.0.2.1 -j ACCEPT
192.0.2.0/31 deny 192.0.2.0/31;\nallow 192.0.2.1;
192.0.2.0 block from 192.0.2.0/31\npass from 192.0.2.1
192.0.2.0/31 pass from 192.0.2.1\nblock from 192.0.2.0/31
192.0.2.0/31 block quick from 192.0.2.0/31\npass from 192.0.2.1
192.0.2.0 Deny from 192.0.2.0/31\nAllow from 192.0.2.1
192.0.2.0/31 Allow from 192.0.2.1\nDeny from 192.0.2.0/31\nOrder allow,deny
192.0.2.0/31 rule source address="192.0.2.1" accept\nrule source address="192.0.2.0/31" drop
192.0.2.0 rule source address="192.0.2.0/31" drop\nrule priority="-1" source address="192.0.2.1" accept
192.0.2.0 ufw deny from 192.0.2.0/31\nufw prepend allow from 192.0.2.1
192.0.2.0/31 192.0.2.0/31 REJECT\n192.0.2.1 OK
192.0.2.0 blackhole 192.0.2.0/31\n192.0.2.1 dev eth0 scope link
EOF
rejects 'a wider rule that allows first' 'allow 192.0.2.0/24;\ndeny 192.0.2.1;\n' 'no address to list'
rejects 'a rule that is placed by number' '-A INPUT -s 192.0.2.1 -j ACCEPT\n-I INPUT 2 -s 192.0.2.0/31 -j DROP\n' \
	'line 2 .*by its number'
rejects 'chains in a loop' '-A INPUT -s 192.0.2.1 -j A\n-A A -j B\n-A B -j A\n' 'loop'
reads 'a chain that nothing leads to' ':INPUT ACCEPT [0:0]\n-A OLD -s 203.0.113.1 -j DROP
-A INPUT -s 192.0.2.1 -j DROP\n' 192.0.2.1
reads 'a chain that is flushed' 'iptables -A INPUT -s 203.0.113.1 -j DROP\niptables -F
iptables -A INPUT -s 192.0.2.1 -j DROP\n' 192.0.2.1
rejects 'two languages' '-A INPUT -s 192.0.2.1 -j DROP\nblock from 192.0.2.3\n' 'line 2 .*is pf.*read as iptables'
rejects 'an address below rules' 'deny 192.0.2.1;\n192.0.2.3\n' 'line 2 .*outside the rules'
# shellcheck disable=SC2016
doubts 'an nginx geo' 'geo $a {\ndefault 0;\n192.0.2.0/31 1;\n192.0.2.1 0;\n}\n' 'no rule' 192.0.2.0 --set a
doubts 'iptables -L without -v' 'Chain INPUT (policy ACCEPT)\nDROP all -- 192.0.2.1 0.0.0.0/0\n' 'without -v' 192.0.2.1 \
	--ignore-conditions

# Each leaves 192.0.2.1 and 192.0.2.3 denied.
while IFS= read -r rules; do
	reads "two of: $rules" "$rules\n" '192.0.2.1 192.0.2.3'
done <<'EOF'
ufw deny from 192.0.2.1 && ufw deny from 192.0.2.3 >/dev/null 2>&1; ufw reload
ipset add a 192.0.2.1;ipset add a 192.0.2.3
iptables -A INPUT -s 192.0.2.1 -j DROP;iptables -A INPUT --source=192.0.2.3 --jump DROP # ; -F
ip route add blackhole 192.0.2.1; ip route add blackhole 192.0.2.3
firewall-cmd --zone=drop --add-source=192.0.2.1 --add-source=192.0.2.3 && firewall-cmd --zone=trusted --add-source=203.0.113.1
firewall-cmd --add-rich-rule="rule source address=\"192.0.2.1\" drop"\nrule source address="192.0.2.3" drop
ipfw table 1 add 192.0.2.1 0 192.0.2.3 0
ipset add a 203.0.113.1\nipset flush\nipset add a 192.0.2.1\nipset add a 192.0.2.3
fail2ban-client set a banip 192.0.2.1 192.0.2.3 203.0.113.1\nfail2ban-client unban 203.0.113.1
-A ufw-user-input -s 192.0.2.1,192.0.2.3 -j DROP\n-A ufw-user-output -s 203.0.113.1 -j DROP
192.0.2.1 550 spam\n203.0.113.1 RELAY\n192.0.2.3 REJECT
Standard IP access list 1\n 20 deny host 192.0.2.1\n 30 permit any\nStandard IP access list 2\n 10 deny host 192.0.2.3
EOF
for rules in 'ipfw add 100 deny ip from 203.0.113.1 to any\nipfw delete 100' \
	'-A INPUT -s 203.0.113.1 -j DROP\n-D INPUT 1' \
	'netsh advfirewall firewall add rule name=a action=block remoteip=203.0.113.1\nnetsh advfirewall firewall delete rule name=a'; do
	rejects "a deletion in $rules" "$rules\n" 'line 2 .*by its number or name'
done
rejects 'an access list for NAT' 'access-list 1 deny 203.0.113.0 0.0.0.255\nip nat inside source list 1 pool a\n' \
	'line 2 .*other than arriving'
