# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What is an entry, a comment or a title. 203.0.113.0/24 is never to be listed.

reads 'merging' '192.0.2.3\n192.0.2.2\n192.0.2.2\n2001:db8::/33\n2001:db8:8000::/33\n' \
	'192.0.2.2/31 2001:db8::/32'
reads 'everything' '0.0.0.0/0\n::/0\n255.255.255.255\n' '0.0.0.0/0 ::/0'
reads 'host bits' '192.0.2.77/24\n2001:db8::1/64\n' '192.0.2.0/24 2001:db8::/64'
reads 'padded octets are decimal' '192.000.002.010\n198.051.100.077 x\n' '192.0.2.10 198.51.100.77'
reads 'RFC 5952' '2001:0DB8:0:0:1:0:0:1\n2001:db8:0:1:1:1:1:1\n' \
	'2001:db8::1:0:0:1 2001:db8:0:1:1:1:1:1'
reads 'mapped addresses' '::ffff:192.0.2.1\n::ffff:c633:6400/120\n::/8\n' \
	'192.0.2.1 198.51.100.0/24 ::/8'
reads 'blanks around joints' \
	'192.0.2.0 / 30\n192.0.2.8 -192.0.2.9\n192.0.2.16- 192.0.2.17\n192.0.2.32/ 31\n' \
	'192.0.2.0/30 192.0.2.8/31 192.0.2.16/31 192.0.2.32/31'
reads 'en dashes' '192.0.2.0 \xe2\x80\x93 192.0.2.3\n192.0.2.8\x96192.0.2.9\n' \
	'192.0.2.0/30 192.0.2.8/31'
reads 'netmasks' '192.0.2.0\t255.255.255.128\n198.51.100.0 netmask 255.255.255.0\n' \
	'192.0.2.0/25 198.51.100.0/24'
reads 'an address that looks like a short mask' '192.0.2.1 224.0.0.0\n' '192.0.2.1 224.0.0.0'
reads 'ports' '192.0.2.1:22\n[2001:db8::1]:22\n2001:db8::2:22\n' \
	'192.0.2.1 2001:db8::1 2001:db8::2:22'
reads 'defanged' '192[.]0(.)2{.}1\n2001[:]db8[:][:]1\n192.0.2[dot]9\n' \
	'192.0.2.1 192.0.2.9 2001:db8::1'
reads 'quotes' "\"192.0.2.1\"\n'192.0.2.3',\n\xe2\x80\x9c192.0.2.5\xe2\x80\x9d\n" \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads 'full-width text' '192\xef\xbc\x8e0.2.\xef\xbc\x91\xef\xbc\x8c192.0.2.3\n' '192.0.2.1 192.0.2.3'
reads 'words that are no entries' \
	'192.0.2.1 10:20:30 00:00:5e:00:53:01 :: Agent/2.0.7.0 203.0.113.1.example.net 04.03.2025
192.0.2.3 00:00:5e:ef:10:00:00:01 rv:1.9.0.1 v1.2.3.4 std::string 203.0.113.1-a.example.net\n' \
	'192.0.2.1 192.0.2.3'
reads 'a sentence' 'We blocked 192.0.2.1.\nDisconnect from 192.0.2.3: bye\n' '192.0.2.1 192.0.2.3'
reads 'bullets' 'hosts:\n  - 192.0.2.1\n  - "192.0.2.3"\n' '192.0.2.1 192.0.2.3'
reads 'three on each line' '192.0.2.1,192.0.2.3,192.0.2.5\n192.0.2.7,192.0.2.9,192.0.2.11\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.9 192.0.2.11'

reads 'comments' '#203.0.113.1\n;203.0.113.2\n//203.0.113.3\n192.0.2.1#203.0.113.4
192.0.2.3 // 203.0.113.5\n192.0.2.5 ; was 203.0.113.6\n192.0.2.7 comment="a 203.0.113.7"\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7'
reads 'commas in comments' '192.0.2.1 # a, 203.0.113.1, b\n192.0.2.3 # c, 203.0.113.2, d\n' \
	'192.0.2.1 192.0.2.3'
reads 'a range in a comment' '192.0.2.1 # was:203.0.113.1-203.0.113.9\n' '192.0.2.1'
reads 'a semicolon between entries' '192.0.2.1 ; 192.0.2.3 ;192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads 'a hash in quotes' '"case #1" 192.0.2.1\n' '192.0.2.1'
reads 'an apostrophe is no quote' "Bob's 192.0.2.1 # isn't 203.0.113.1\n" '192.0.2.1'
reads 'C comments' '/* old:\n203.0.113.1\n*/\n192.0.2.1 /* 203.0.113.2 */\n' '192.0.2.1'
reads 'a backslash after a note' '192.0.2.1 in C: \\\n192.0.2.3 # \\\n192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads 'ten titles' "$(printf 'From 203.0.113.1\\n%.0s' {1..10})$(seq -f 192.0.2.%g 0 15)\n" \
	'192.0.2.0/28'
reads 'a title over one entry' 'Release 2.4.0.1\n192.0.2.1\n' '192.0.2.1'
reads 'no titles where entries follow words' 'ban 192.0.2.1\nban 192.0.2.3\n192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'

for value in 203.0.113.1.5 203.0.113.256 203.0.113.1/33 203.0.113 203.0.113. '203.0.113.*' \
	203.0.113.1203.0.113.2 203.0.113.0001 203.0.113.9-203.0.113.1 203.0.113.1-9 203.0.113.1/ \
	'203.0.113.999 - 203.0.113.9' '203.0.113.1 - 203.0.113' 203.0.113.0/255.0.255.0 \
	'203.0.113.0 255.0.255.0' '203.0.113.0 0.0.0.255' 203.0.113.1:65536 203.0.113.1-2001:db8::1 \
	2001:db8:::1 2001:db8::/129 2001:db8:1 2001:db8::g 1:2:3:4:5:6:7:8:9 203.0.113.1fe80::1 \
	'203.0.113.1\x00'; do
	reports "malformed: $value" "192.0.2.1\n$value, 192.0.2.3\n192.0.2.5\n" \
		'192.0.2.1 192.0.2.3 192.0.2.5' '^[^:]*: list:2: '
done
reports 'a malformed first line is no title' '203.0.113.999\n192.0.2.1\n' 192.0.2.1 'list:1: '
reports 'a cut prefix' '192.0.2.1\n198.51.100.0/2' 192.0.2.1 'list:2: .*truncated'
reads 'a whole prefix without a line end' '192.0.2.1\n198.51.100.0/24' '192.0.2.1 198.51.100.0/24'
reports 'control characters are escaped' '192.0.2.1\n\x1b[2J\x9b\n' 192.0.2.1 '"\\x1b\[2J\\x9b"'
reports 'a count after the first few' "$(seq -f 192.0.2.%g 0 7; seq -f bad%g 7)\n" 192.0.2.0/29 \
	'2 more skipped, 7 in all'
reports 'line numbers' '\r\n192.0.2.1\r\n\n192.0.2.3\rbad\n' '192.0.2.1 192.0.2.3' 'list:5: '

rejects 'strict' '192.0.2.1\nbad\n' '--strict' --strict
rejects 'empty' '' 'empty'
rejects 'only comments' '# 203.0.113.1\n\n' 'no address'
rejects 'mostly other lines' '192.0.2.1\na.example\nb.example\n' 'most lines'
rejects 'URLs' 'http://203.0.113.1/a\nhttp://203.0.113.2:81/b\n' 'list of URLs'
rejects 'a hosts file' '127.0.0.1 localhost\n0.0.0.0 a.example\n:: b.example\n' 'hosts file'
rejects 'a hosts file with tabs' '0.0.0.0\ta.example\n0.0.0.0\tb.example\n' 'hosts file'
rejects 'HTML' '\n<!-- x -->\n<HTML>\n203.0.113.1\n203.0.113.2\n' 'HTML'
rejects 'an HTML fragment' '203.0.113.1<br>\n203.0.113.2<br>\n' 'HTML'
rejects 'HTML after a list' '192.0.2.1\n192.0.2.2\n<html>203.0.113.1</html>\n' 'HTML'
rejects 'an XML error' '<?xml version="1.0"?><Error><Ip>203.0.113.1</Ip></Error>' 'XML'
rejects 'an unknown format' '192.0.2.1\n' 'one of: .*json' --format yaml
check 'a missing file' refused 'absent: .*No such file' absent
check 'a directory' refused 'directory' .

reads 'skip private' '10.0.0.0/7\n100.64.0.1\nfe80::/10\n2001:db8::1\n' '11.0.0.0/8 2001:db8::1' \
	--skip-private
reads 'invert' '0.0.0.0-222.255.255.255\n2000::/4\n' '223.0.0.0/8 3000::/4' --invert

reads 'a tilde between the ends' '192.0.2.0 ~ 192.0.2.3\n' 192.0.2.0/30
reads 'a header over entries that follow words' 'id source\n1 Ip:192.0.2.1\n2 Ip:192.0.2.3\n' \
	'192.0.2.1 192.0.2.3'
reports 'a mistyped first line is no title' '203. 0. 113. 1\n192.0.2.1\n' 192.0.2.1 'list:1: '
reports 'zeros at the end' '192.0.2.1\n\x00\x00\x00' 192.0.2.1 'list:2: .*NUL'
reads 'a title that says "whitelist"' 'Whitelist:\n192.0.2.1\n' 192.0.2.1
rejects 'an allow section last' '[deny]\n192.0.2.1\n[allow]\n203.0.113.1\n' 'line 3 .*allowed'
rejects 'an allow section first' 'allow:\n - 203.0.113.1\nblock:\n - 192.0.2.1\n' 'line 1 .*allowed'
rejects 'a complaint that names the client' 'Sorry.\nYour IP 203.0.113.1 is over quota\n' 'error message'
rejects 'a failed response' 'HTTP/2 403\r\nx-client: 203.0.113.1\r\n\r\n' 'error message.*403'
reads 'a complaint in a note' 'deny 192.0.2.1; # rate limit\n' 192.0.2.1
reads 'a complaint in a cell' 'today,192.0.2.1,rate limit\n' 192.0.2.1
rejects 'a zone of domains' 'local-data: "a.example A 0.0.0.0"\nb.example AAAA ::\n' 'domains'
reads 'XML comments' '<r net="192.0.2.1"/><!-- 203.0.113.1 -->\n<!-- 203.0.113.2 -->
<!-- was\n<r net="203.0.113.3"/> -->\n<r net="192.0.2.3"/>\n' '192.0.2.1 192.0.2.3'
reads 'whois comments' '% asked by 203.0.113.1\nroute: 192.0.2.0/24\n' 192.0.2.0/24
reports 'an address in a title is mentioned' 'ban 203.0.113.1\n192.0.2.1\n192.0.2.3\n' \
	'192.0.2.1 192.0.2.3' 'titles.*: 1$' --strict
reads 'a comma in a title' 'Bad IPs, March\n192.0.2.1\n192.0.2.3, 192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'

reports 'host bits in a vast prefix' '192.0.2.1\n45.33.10.7/2\n45.33.10.8/7\n' '0.0.0.0/2 192.0.2.1' \
	'list:2: "45.33.10.7/2" is read as 0.0.0.0/2.*2 in all' --strict
reports 'a count after a slash' '45.33.10.7 / 3 attempts\n' 32.0.0.0/3 'read as 32.0.0.0/3' --strict
reports 'host bits in a vast IPv6 prefix' '["2001:db8::/4"]' 2000::/4 'read as 2000::/4' --strict
keeps_quiet 'ordinary prefixes' '224.0.0.0/3\n10.1.2.3/8\nfc00::/7\n2001:db8::/16\n' \
	'10.0.0.0/8 224.0.0.0/3 2001::/16 fc00::/7'
for joint in to through; do
	reports "a range with '$joint'" "192.0.2.1\n203.0.113.0 $joint 203.0.113.255\n" 192.0.2.1 \
		'list:2: .*write a range as FIRST-LAST'
done
rejects 'only ranges in words' '192.0.2.0 to 192.0.2.9\n192.0.2.20 to 192.0.2.29\n' 'FIRST-LAST'

for footer in 'Total found: 12.' 'Added: 12.' 'emails: 10.1.' 'Blocked 12'; do
	reports "the footer '$footer'" "192.0.2.1\n192.0.2.3\n$footer\n" '192.0.2.1 192.0.2.3' 'list:3: '
done
reads 'an exception' '!192.0.2.1\n192.0.2.0/30\n' '192.0.2.0 192.0.2.2/31'
reads 'an entry inside an exception' '192.0.2.0/24\n! \n!192.0.2.0/25\n192.0.2.9\n' \
	'192.0.2.9 192.0.2.128/25'
reads 'a verb that spares' '192.0.2.0/30\nwhitelist 192.0.2.0/31\n192.0.2.9\n192.0.2.9 unban\n' \
	192.0.2.2/31
reads "BIRD's longer prefixes" 'define BAD = [ 192.0.2.0/25+,\n198.51.100.0/24+ ];\n' \
	'192.0.2.0/25 198.51.100.0/24'
reads 'lengths after a blank' 'bad {\n 192.0.2.0 25,\n 2001:db8:: 32\n}\n' '192.0.2.0/25 2001:db8::/32'
reads 'counts after a blank' '192.0.2.0 24\n192.0.2.7 12\n' '192.0.2.0 192.0.2.7'
reads 'a named mask' 'net=192.0.2.0 netmask=255.255.255.128\n' 192.0.2.0/25
reads 'an entry repeated in its note' '192.0.2.1 host 192.0.2.1\n192.0.2.3 host 192.0.2.3\n' \
	'192.0.2.1 192.0.2.3'
rejects 'integers' '3221225985\n3221225987\n' 'integers'
for line in 'ignoreip = 203.0.113.1 203.0.113.2' 'sshd[7]: Accepted key for root from 203.0.113.1' \
	'trusted_proxies: [203.0.113.1]' 'flow src=192.0.2.9 dst=203.0.113.1' 'nameserver 203.0.113.1' \
	'host 203.0.113.1 action=allow' 'allow-query { 203.0.113.1; };' 'AllowedIPs = 203.0.113.0/24'; do
	rejects "a sign in '$line'" "ban 192.0.2.1\n$line\n" 'line 2 .*--format any'
done
reads 'the way out of a sign' 'ban 192.0.2.1\nignoreip = 192.0.2.3 # 203.0.113.1\n' \
	'192.0.2.1 192.0.2.3' --format any
rejects 'an allowed block' 'acl trusted {\n203.0.113.1;\n};\n' 'line 1 .*allowed'
rejects 'an allowed array' 'BAD=(\n192.0.2.1\n)\nWHITELIST=(\n203.0.113.1\n)\n' 'line 4 .*allowed'
rejects 'a note that allows' '192.0.2.1\n203.0.113.1 whitelisted, our office\n' 'line 2 '
rejects 'an allow section in a ruler' '192.0.2.1\n--- Allowed IPs ---\n203.0.113.1\n' 'line 2 .*allowed'
