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
-A INPUT -s 192.0.2.1/32 -d 203.0.113.7/32 -j DROP
-A INPUT -s 192.0.2.3/32 -m comment --comment "ACCEPT 203.0.113.8" -j REJECT
-A allow -s 192.0.2.5,192.0.2.7 -j DROP
-A INPUT ! -i lo -m iprange --src-range 192.0.2.8-192.0.2.9 -j DROP
COMMIT\n' '192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.8/31'
reads 'an iptables script' '#!/bin/sh
iptables -F
/sbin/iptables -I INPUT -s 192.0.2.1 -j DROP
iptables -A OUTPUT -d 192.0.2.3 -j DROP
sudo iptables -D INPUT -s 203.0.113.1 -j DROP
/sbin/iptables -D INPUT -s 203.0.113.3 -j DROP
iptables -A INPUT -s 203.0.113.2 \\
	-j ACCEPT\n' '192.0.2.1 192.0.2.3'
reads 'iptables -L' 'Chain INPUT (policy ACCEPT)
target     prot opt source               destination
ACCEPT     all  --  203.0.113.1          0.0.0.0/0
DROP       all  --  192.0.2.1            0.0.0.0/0
REJECT     tcp  --  192.0.2.3            203.0.113.2     tcp dpt:22
f2b-sshd   tcp  --  0.0.0.0/0            0.0.0.0/0       multiport dports 22\n' '192.0.2.1 192.0.2.3'
reads 'ufw' "ufw deny from 192.0.2.1 to 203.0.113.1 port 22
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
block in quick from 192.0.2.5 to 203.0.113.2
block in from ! 203.0.113.4 to any
pass in from 203.0.113.3 to any\n' '192.0.2.1 192.0.2.3 192.0.2.5'
reads 'Cisco' '! by 203.0.113.1
no access-list 101
access-list 101 remark seen by 203.0.113.2
access-list 101 deny ip 192.0.2.0 0.0.0.127 any
access-list 101 deny tcp host 192.0.2.200 host 203.0.113.3 eq 22
access-list 101 deny ip any 203.0.113.0 0.0.0.255
access-list 101 permit ip host 203.0.113.4 any
no access-list 1 deny 203.0.113.5
ip access-list extended bad
 10 deny ip 198.51.100.0 0.0.0.255 any
 20 permit ip 203.0.113.0 0.0.0.255 any\n' '192.0.2.0/25 192.0.2.200 198.51.100.0/24'
reads 'null routes' 'ip route add blackhole 192.0.2.0/25
route add -net 198.51.100.0 netmask 255.255.255.0 gw 203.0.113.1
ip route del blackhole 203.0.113.0/24\n' '192.0.2.0/25 198.51.100.0/24'
reads 'netsh' 'netsh advfirewall firewall add rule name="a" action=block remoteip=192.0.2.1,192.0.2.3
netsh advfirewall firewall add rule name="b" remoteip=203.0.113.1 action=allow\n' \
	'192.0.2.1 192.0.2.3'
reads 'RouterOS' '/ip firewall address-list
remove [find address=203.0.113.1]
add address=192.0.2.1 comment=allow list=allow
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
# shellcheck disable=SC2016
reads 'nginx geo' 'geo $bad {\n\tdefault\t0;\n\t192.0.2.0/24\t1;\n\t203.0.113.1\t0;\n}\n' \
	'192.0.2.0/24'
reads 'hosts.deny' 'sshd, vsftpd : 192.0.2. EXCEPT 203.0.113.1
ALL:10.1., [2001:db8::]/32
sshd:2001:db9::1
sshd: 203.0.113.2 : allow
sshd:203.0.113.3:ALLOW
sshd: 198.51.100.1 : deny\n' '10.1.0.0/16 192.0.2.0/24 198.51.100.1 2001:db8::/32 2001:db9::1'
reports 'leading octets count nowhere else' 'ip 192.0.2.1\nTotal: 12.\nip 192.0.2.3\ndeny 10.1;\n' \
	'192.0.2.1 192.0.2.3' 'list:2: '
reads 'Postfix' '192.0.2.1 REJECT\n203.0.113.1 OK\n203.0.113.2 permit\n' '192.0.2.1'
reads 'opposites in notes' '192.0.2.1 do not allow\n192.0.2.3 "ACCEPT"\n192.0.2.5 # allow
192.0.2.7 allow-list candidate\n192.0.2.9 will not accept mail\n!203.0.113.1\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.9'
reads 'opposites in names' 'Acme Permit Office 192.0.2.1\nnever allow 192.0.2.3\n' \
	'192.0.2.1 192.0.2.3'
rejects 'only opposites' 'allow 203.0.113.1;\nallow 203.0.113.2;\n' 'only ones that it allows'
reads 'iptables -L without its header' '1   12K  720 DROP  all  --  *  *  192.0.2.1  0.0.0.0/0
DROP  tcp  --  0.0.0.0/0  203.0.113.1  tcp dpt:23
DROP  all  --  anywhere  203.0.113.2
LOG   all  --  203.0.113.3  0.0.0.0/0
DROP  all      2001:db8::1  ::/0\n' '192.0.2.1 2001:db8::1'
reads 'a rule for any source' '-A INPUT -s 0.0.0.0/0 -p tcp --dport 23 -j DROP
-A INPUT -s 192.0.2.1 -j DROP\n' 192.0.2.1
reads 'gateways' 'ip route 192.0.2.0 255.255.255.0 203.0.113.1
route add 198.51.100.0 mask 255.255.255.0 203.0.113.2\n' '192.0.2.0/24 198.51.100.0/24'
reads 'one line of a firewall log' 'fw kernel: [UFW BLOCK] SRC=192.0.2.1 DST=203.0.113.1\n' 192.0.2.1
reads 'Snort' 'alert ip [192.0.2.1,192.0.2.3] any -> any any (msg:"like 203.0.113.1"; sid:1;)\n' \
	'192.0.2.1 192.0.2.3'
reads 'rbldnsd' '192.0.2.1\n192.0.2.3 :127.0.0.3:spam\n!203.0.113.1\n' '192.0.2.1 192.0.2.3'
reads 'IIS' '<ipSecurity>\n<add ipAddress="192.0.2.0" subnetMask="255.255.255.0" />
<add ipAddress="203.0.113.1" allowed="true" />\n</ipSecurity>\n' 192.0.2.0/24
reads "fail2ban's log" 'NOTICE [sshd] Ban 192.0.2.1\nNOTICE [sshd] Unban 203.0.113.1\n' 192.0.2.1
reads '"IP" as a label' 'IP address 192.0.2.1 will not accept mail\nip: 192.0.2.3 (pass spray)\n' \
	'192.0.2.1 192.0.2.3'
reports 'opposites are counted' 'allow 203.0.113.1;\ndeny 192.0.2.1;\n' 192.0.2.1 'allows.*: 1$' --strict
