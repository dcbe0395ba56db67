# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# 203.0.113.0/24 is never to be listed.

for delimiter in ',' ';' '\t' '|'; do
	table='Report by 203.0.113.1\n\nid,ip,note\nCase #1,192.0.2.1,saw 203.0.113.2\n,,\n,192.0.2.3,\n'
	reads "delimiter $delimiter" "${table//,/$delimiter}" '192.0.2.1 192.0.2.3'
done
reads 'no header' '192.0.2.1,"hit 203.0.113.1"\n192.0.2.3,"allow, they said"\n' '192.0.2.1 192.0.2.3'
reads 'a header in a comment' '####\n# "seen","ioc_value","note"
"2025-01-01 10:00:00", "192.0.2.1:443", "203.0.113.1"\n# 1 entry\n' 192.0.2.1
reads 'cells of several lines' 'note,ip\n"a ""b"",\n# c\n203.0.113.1\n",192.0.2.1\nd,192.0.2.3\n' \
	'192.0.2.1 192.0.2.3'
reads 'an empty first column' ';ip;note\n;192.0.2.1;a\n;192.0.2.3;b\n' '192.0.2.1 192.0.2.3'
reads 'a row commented out' '192.0.2.1;a\n;203.0.113.1;b\n' 192.0.2.1
reads 'an Excel hint and formula' 'sep=;\nip;n\n="192.0.2.1";1\n' 192.0.2.1
reads 'a repeated header' 'ip,n\n192.0.2.1,1\nip,n\n192.0.2.3,2\n' '192.0.2.1 192.0.2.3'
reads 'several entries in a cell' 'ip,n\n192.0.2.1,1\n"192.0.2.3, 192.0.2.5",2\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads 'a Markdown table' '| IP | Why |\n|---|---|\n| 192.0.2.1 | hit 203.0.113.1 |\n' 192.0.2.1
reads 'markup in a note' 'ip,note\n192.0.2.1,<html><br>\n' 192.0.2.1
reads 'an action column' 'ip,action,note\n192.0.2.1,deny,allow\n203.0.113.1,allow,a\n' 192.0.2.1
reads 'a note that is "allow"' '192.0.2.1,9,allow\n192.0.2.3,7,x\n' '192.0.2.1 192.0.2.3'
reads 'first and last' 'Last IP,First IP\n192.0.2.3,192.0.2.0\n' 192.0.2.0/30
reads 'start and end between blanks' 'start    end\n192.0.2.0 192.0.2.1\n192.0.2.4 192.0.2.5\n' \
	'192.0.2.0/31 192.0.2.4/31'
reports 'a reversed row' 'start,end\n192.0.2.0,192.0.2.1\n203.0.113.9,203.0.113.1\n' 192.0.2.0/31 \
	'list:3: .*ends before'
reports 'a row without an address' 'ip,note\nunknown,203.0.113.1\n192.0.2.1,a\n' 192.0.2.1 'list:2: '

flows='src,dst,port\n192.0.2.1,198.51.100.1,22\n192.0.2.3,198.51.100.1,22\n'
rejects 'two address columns' "$flows" '"src".*"dst".*--column'
reads 'a column by heading' "$flows" '192.0.2.1 192.0.2.3' --column SRC
reads 'a column by number' "$flows" 198.51.100.1 --column 2
rejects 'a column that is not there' "$flows" 'no column "source".*"src"' --column source
rejects 'two address columns, no header' "${flows#*\\n}" '--column'
for delimiter in ' ' ',' '\t' ' -> '; do
	pairs="192.0.2.1${delimiter}198.51.100.1\n192.0.2.3${delimiter}198.51.100.3\n"
	rejects "pairs parted by '$delimiter'" "$pairs" '--column'
	reads "the first of pairs parted by '$delimiter'" "$pairs" '192.0.2.1 192.0.2.3' --column 1
done
log='fw saw SRC=192.0.2.1 DST=203.0.113.1\nfw saw SRC=192.0.2.3 DST=203.0.113.1\n'
rejects 'a firewall log' "$log" 'line 1 .*only mentions'
reads 'a word of a firewall log' "$log" '192.0.2.1 192.0.2.3' --column 3
rejects 'an open quote' 'ip,note\n192.0.2.1,"a\n192.0.2.3,b\n' 'quote'
ends='192.0.2.0,192.0.2.3,NL\n198.51.100.0,198.51.100.1,DE\n'
rejects 'ends without a header' "$ends" '--column 1-2'
reads 'ends by number' "$ends" '192.0.2.0/30 198.51.100.0/31' --column 1-2
reads 'ends between blanks by number' "${ends//,/ }" '192.0.2.0/30 198.51.100.0/31' --column 1-2
reads 'long headings of ends' "ip_range_start,Ending IP Address,cc\n$ends" '192.0.2.0/30 198.51.100.0/31'
rejects 'headings that only resemble ends' "first_seen_ip,last_seen_ip,cc\n$ends" '--column'
reads 'a column of netmasks' 'Network,Subnet Mask\n192.0.2.0,255.255.255.128\n' 192.0.2.0/25
doubts 'host bits beside a mask' 'ip,mask\n198.51.100.7,255.0.0.0\n' 'host bits' 198.51.100.7 --column ip
reads 'a column of lengths' 'cidr,ip\n/25,192.0.2.0\n32,2001:db8::\n,198.51.100.0\n' \
	'192.0.2.0/25 198.51.100.0 2001:db8::/32'
reads 'a count is no length' 'ip,hits\n192.0.2.0,24\n' 192.0.2.0
reads 'ends beside another address' 'by,start,end\n203.0.113.1,192.0.2.0,192.0.2.3\n' 192.0.2.0/30
reads 'an aligned table' 'IP         Note\n192.0.2.1  seen by 203.0.113.1\n192.0.2.3  none\n' \
	'192.0.2.1 192.0.2.3'
rejects 'an open quote that a later one closes' 'ip,note\n192.0.2.1,"a\n192.0.2.3,"b"\n' 'line 2 .*quote'
reads 'a first row of several entries' '192.0.2.1|192.0.2.3;a\n192.0.2.5;b\n192.0.2.7;c\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7'
reads 'a long cell before the address' "note,ip\n\"$(printf %09000d 0) 203.0.113.1\",192.0.2.1\n" 192.0.2.1
row=$(printf '2001:db8:1234:5678::%x, ' {0..1023})
reads 'long rows of entries are no table' "$row\n$row\n$row\n" 2001:db8:1234:5678::/118
reads 'lengths without a header' '192.0.2.0,25,a\n198.51.100.7,32,b\n' '192.0.2.0/25 198.51.100.7'
rejects 'lengths or counts without a header' '192.0.2.0,25,a\n198.51.100.7,12,b\n' 'lengths or counts'
reads 'counts without a header' '192.0.2.0,25,a\n192.0.2.9,3,a\n198.51.100.7,12,b\n' '192.0.2.0 192.0.2.9 198.51.100.7'
reads 'emphasis in a cell' '| IP | n |\n|-|-|\n| **192.0.2.1** | 1 |\n| _192.0.2.3_ | 2 |\n' \
	'192.0.2.1 192.0.2.3'
reads 'a switch' 'ip,enabled,whitelisted\n192.0.2.1,1,no\n203.0.113.1,false,no\n203.0.113.2,1,yes\n' \
	192.0.2.1
reads "CrowdSec's table" 'id,ip,action\n1,Ip:192.0.2.1,ban\n2,Ip:203.0.113.1,captcha\n3,Range:192.0.2.4/30,ban\n' \
	'192.0.2.1 192.0.2.4/30'
for header in '' 'day,type,value\n'; do
	reports "mixed indicators under '$header'" \
		"${header}1,domain,a.example\n2,url,http://203.0.113.1/\n3,ip,192.0.2.1\n4,md5,0f\n" \
		192.0.2.1 'indicators that are no addresses: 3$' --strict
done
reads 'rarer types of indicators' 'type,value\nIPv4,192.0.2.1\nYARA,a\nMutex,b\ntext,203.0.113.1
domain|ip,a.example|192.0.2.3\n' '192.0.2.1 192.0.2.3'
late="type,value\n$(printf 'domain,a.example\\n%.0s' {1..300})ip-dst,192.0.2.1\n"
reads 'indicators whose first address comes late' "$late" 192.0.2.1
reads 'their column' "$late" 192.0.2.1 --column value

reads 'dates before the address' '[2025-01-01 10:00:00] 192.0.2.1 a\n[2025-01-01 10:00:01] 192.0.2.3 b\n' \
	'192.0.2.1 192.0.2.3'
reads 'counts before the address' '     12 192.0.2.1\n      7 192.0.2.3\n' '192.0.2.1 192.0.2.3'
reads 'an aligned column of actions' 'Num  IP           Action\n1    192.0.2.1    deny\n2    203.0.113.1  allow\n' \
	192.0.2.1
reads 'verdicts before the address' 'deny,192.0.2.1\nallow,203.0.113.1\n' 192.0.2.1
reads 'ends by name' 'lo,hi\n192.0.2.0,192.0.2.3\n' 192.0.2.0/30 --column lo-hi
reads 'netmasks without a header' 'a,192.0.2.0,255.255.255.128\nb,198.51.100.0,255.255.255.0\n' \
	'192.0.2.0/25 198.51.100.0/24'
reads 'an allowed row inside a network' 'ip,action\n192.0.2.0/31,block\n192.0.2.1,allow\n' 192.0.2.0
reads 'a column of passwords' 'ip,pass\n192.0.2.1,1\n192.0.2.3,yes\n' '192.0.2.1 192.0.2.3'
doubts 'a status that is not known' 'ip,Ban Status\n192.0.2.1,active\n192.0.2.3,lifted\n' '"Ban Status".*"lifted"' \
	192.0.2.1 --where 'ban status=active'
doubts 'a switch in another language' 'ip;enabled\n192.0.2.1;ja\n203.0.113.1;nein\n' '"enabled"' 192.0.2.1 \
	--where enabled=ja
reports 'rows that are over' 'ip,expires,unbanned_at\n192.0.2.1,2999-01-01,\n203.0.113.1,2020-01-01,
203.0.113.2,never,2020-01-01\n' 192.0.2.1 'expired: 1$' --strict
rejects 'a rule below a table' 'ip,n\n192.0.2.1,1\n192.0.2.3,1\nallow 203.0.113.1;\n' 'line 4 .*is nginx'
reads 'cells of several words in an aligned table' 'IP ADDRESS   Reason     Action\n192.0.2.1    port scan  block
203.0.113.1  port scan  allow\n203.0.113.2             allow\n' 192.0.2.1
rejects 'a row that does not line up' 'ip reason action\n192.0.2.1 scan block\n203.0.113.1 port scan allow\n' \
	'line 3 .*does not line up'
reads 'a table in a box' '\xe2\x94\x82 IP \xe2\x94\x82 Action \xe2\x94\x82\n\xe2\x94\x9c\xe2\x94\x80\xe2\x94\xa4
\xe2\x94\x82 192.0.2.1 \xe2\x94\x82 ban \xe2\x94\x82\n\xe2\x94\x82 203.0.113.1 \xe2\x94\x82 captcha \xe2\x94\x82\n' 192.0.2.1
rejects 'two Markdown tables' '| IP | n |\n|-|-|\n| 192.0.2.1 | 1 |\n\n## Friends\n| IP | n |\n|-|-|\n| 203.0.113.1 | 2 |\n' \
	'line 6 .*second table'
doubts 'a column of allowed addresses' 'allowed_ip,owner\n192.0.2.1,Ann\n' 'allowed' 192.0.2.1 --column 1
reads 'a column for each family' 'ipv4,ipv6\n192.0.2.1,\n,2001:db8::1\n' '192.0.2.1 2001:db8::1'
reads 'two columns by name' "$flows" '192.0.2.1 192.0.2.3 198.51.100.1' --column src,dst
reads 'a category that is named like a type' 'category,ip\nemail,192.0.2.1\nssh,192.0.2.3\n' '192.0.2.1 192.0.2.3'
reads 'other ways to write an expiry' 'ip,Expires (UTC)\n192.0.2.1,01/02/2999\n203.0.113.1,01/02/2020
203.0.113.2,1600000000.5\n203.0.113.3,2020/01/02\n' 192.0.2.1
