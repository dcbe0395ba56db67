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
reads 'en dashes' '192.0.2.0 \xe2\x80\x93 192.0.2.3\n192.0.2.8\xe2\x80\x94192.0.2.9\n' \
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
reads 'bullets' 'bad_hosts:\n  - 192.0.2.1\n  - "192.0.2.3"\n' '192.0.2.1 192.0.2.3'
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
reads 'C comments' '/* old:\n203.0.113.1\n*/\n192.0.2.1 /* 203.0.113.2 */\n' '192.0.2.1'
reads 'a backslash after a note' '192.0.2.1 in C: \\\n192.0.2.3 # \\\n192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'
reads 'ten titles' "$(printf 'From 203.0.113.1\\n%.0s' {1..10})$(seq -f 192.0.2.%g 0 15)\n" \
	'192.0.2.0/28'

for value in 203.0.113.1.5 203.0.113.256 203.0.113.1/33 203.0.113 203.0.113. '203.0.113.*' \
	203.0.113.1203.0.113.2 203.0.113.0001 203.0.113.9-203.0.113.1 203.0.113.1-9 203.0.113.1/ \
	'203.0.113.999 - 203.0.113.9' '203.0.113.1 - 203.0.113' 203.0.113.0/255.0.255.0 \
	'203.0.113.0 255.0.255.0' '203.0.113.0 0.0.0.255' 203.0.113.1:65536 203.0.113.1-2001:db8::1 \
	2001:db8:::1 2001:db8::/129 2001:db8:1 2001:db8::g 1:2:3:4:5:6:7:8:9 203.0.113.1fe80::1; do
	reports "malformed: $value" "192.0.2.1\n$value, 192.0.2.3\n192.0.2.5\n" \
		'192.0.2.1 192.0.2.3 192.0.2.5' '^[^:]*: list:2: '
done
reports 'a malformed first line is no title' '203.0.113.999\n192.0.2.1\n' 192.0.2.1 'list:1: '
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
for title in Whitelist: 'Do not block:' '[webservers]' allowed_ips 'ipAllowList:\n sourceRange:' 'targets:'; do
	doubts "the title $title" "$title\n - 192.0.2.1\n - 192.0.2.3\n" 'line 1 ' '192.0.2.1 192.0.2.3' --format text
done
reads 'a section of blocked addresses' '[blacklist]\n192.0.2.1\n' 192.0.2.1
rejects 'an allow section last' '[deny]\n192.0.2.1\n[allow]\n203.0.113.1\n' 'several sections'
rejects 'an allow section first' 'allow:\n - 203.0.113.1\nblock:\n - 192.0.2.1\n' 'line 1 .*allowed'
reads 'a complaint in a note' 'deny 192.0.2.1; # rate limit\n' 192.0.2.1
reports 'an address in a title is mentioned' 'ban 203.0.113.1\n192.0.2.1\n192.0.2.3\n' \
	'192.0.2.1 192.0.2.3' 'titles.*: 1$' --strict
reads 'a comma in a title' 'Bad IPs, March\n192.0.2.1\n192.0.2.3, 192.0.2.5\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5'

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
reads "BIRD's longer prefixes" 'define BAD = [ 192.0.2.0/25+,\n198.51.100.0/24+ ];\n' \
	'192.0.2.0/25 198.51.100.0/24'
reads 'counts after a blank' '192.0.2.0 24\n192.0.2.7 12\n192.0.2.9 3\n' '192.0.2.0 192.0.2.7 192.0.2.9'
doubts 'lengths or counts' '192.0.2.0 24\n192.0.2.7 12\n' 'lengths or counts' '192.0.2.0 192.0.2.7' --format any
reads 'an entry repeated in its note' '192.0.2.1 host 192.0.2.1\n192.0.2.3 host 192.0.2.3\n' \
	'192.0.2.1 192.0.2.3'
rejects 'integers' '3221225985\n3221225987\n' 'integers'
rejects 'an allow section in a ruler' '192.0.2.1\n--- Allowed IPs ---\n203.0.113.1\n' 'line 2 .*allowed'
reads 'sections that a person has headed' 'China\n192.0.2.1\n# more\n-----\n192.0.2.3\n' '192.0.2.1 192.0.2.3'
reports 'a second such heading' 'China:\n192.0.2.1\nPeru:\n192.0.2.3\n' '192.0.2.1 192.0.2.3' 'list:3: '
rejects 'two keys of YAML' 'ips:\n  - 192.0.2.1\ndns:\n  - 203.0.113.1\n' 'line 3 .*several sections'

for note in pass DEL allow 'Trusted Hosting Ltd' unbanned 'whitelisted, our office' REJECT 'via feed' 0; do
	for gap in ' ' ',' '\t'; do
		reads "the note '$note' behind '$gap'" "192.0.2.0/30\n192.0.2.2$gap$note\n192.0.2.9$gap$note\n192.0.2.11\n" \
			'192.0.2.0/30 192.0.2.9 192.0.2.11'
	done
done
reports 'an address in a note' '192.0.2.1 hit 203.0.113.1\n192.0.2.3\n' '192.0.2.1 192.0.2.3' \
	'in the notes.*: 1$' --strict
reads 'ports behind brackets' '[2001:db8::1]:22 [2001:db8::3]:22\n' '2001:db8::1 2001:db8::3'
reads 'lengths after a blank' '192.0.2.0 25\n2001:db8:: 32\n' '192.0.2.0/25 2001:db8::/32'
reads 'a netmask after a comma' '192.0.2.0,255.255.255.128\n' 192.0.2.0/25
reads 'host bits without a line end' '192.0.2.1\n198.51.100.7/24' '192.0.2.1 198.51.100.0/24'
for text in '192.0.2.1\n198.51.100.0/2' '["2001:db8::/4"]' 'deny 45.33.10.8/7;\n'; do
	rejects "host bits in '$text'" "$text" 'line . .*host bits.*write .*/[2-7] if'
done

for text in 'Access denied for 192.0.2.1' 'Sorry, 192.0.2.1, you are over your quota' 'nameserver 192.0.2.1' \
	'HTTP/2 403\r\nx-client: 192.0.2.1\r\n' 'ignoreip = 192.0.2.1' 'error,192.0.2.1' 'allow 192.0.2.1' \
	'Accepted key from 192.0.2.1\nAccepted key from 192.0.2.1' 'allow-query { 192.0.2.1; };' \
	'rules:\n - cidr: 192.0.2.1\n   action: allow' "Bob's 192.0.2.1 # isn't 203.0.113.1" \
	'acl friends {\n192.0.2.1;\n};' 'HOSTS=(\n192.0.2.1\n)' '% asked by 203.0.113.1\nroute: 192.0.2.1'; do
	doubts "no list: $text" "$text\n" 'line [12] ' 192.0.2.1 --format any
done
doubts 'one address below a sentence' 'Too many requests from\n192.0.2.1\n' 'error message' 192.0.2.1 --format text
reads 'one address below a heading' 'ip\n192.0.2.1\n' 192.0.2.1
rejects 'an error without an address' 'error code: 500\n' 'error code: 500.*error message'
rejects 'the hosts of a network' '127.0.0.1 localhost\n192.0.2.1 nas\n192.0.2.3 printer\n' 'hosts file'
rejects 'zeros at the end' '192.0.2.1\n\x00\x00\x00' 'NUL bytes'
reports 'an address in a footer' '192.0.2.1\n192.0.2.3\nMade for 203.0.113.1\n' '192.0.2.1 192.0.2.3' 'list:3: '
many=$(seq -f '10.0.0.%g' 0 255)
rejects 'an address amid a list' "$many\nallow 203.0.113.1\n192.0.2.1\n" 'line 257 .*does not begin with it'
for line in 'allow 203.0.113.1;' '-A INPUT -s 203.0.113.1 -j ACCEPT' '{"ip":"203.0.113.1"}' '</html>'; do
	rejects "'$line' below a list" "$many\n$line\n" 'line 257 .*but the file is read as text'
done
reads 'rows of entries behind commas and blanks' '192.0.2.1, 192.0.2.3, 192.0.2.5\n192.0.2.7, 192.0.2.9, 192.0.2.11\n' \
	'192.0.2.1 192.0.2.3 192.0.2.5 192.0.2.7 192.0.2.9 192.0.2.11'
rejects 'a setting that goes on' 'ignoreip = 203.0.113.1\n 203.0.113.2\n 203.0.113.3\n' 'line 1 .*not known'
rejects 'one address below a word' 'Error\n203.0.113.1\n' 'error message'
reads 'notes that begin as Postfix does' '192.0.2.1 reject - spam\n192.0.2.3 OK to remove in June\n' '192.0.2.1 192.0.2.3'
reads 'proxies with a login' '192.0.2.1:8080:user:secret\n' 192.0.2.1
reports 'a count after a slash' '203.0.113.7 / 12 attempts\n192.0.2.1\n' 192.0.2.1 'list:1: .*may be a count'
for option in --column=1 --where=a=b --set=a --format={csv,json,nft,p2p,rss}; do
	rejects "only comments, with $option" '# 203.0.113.1\n' 'empty|without a list|truncated' "$option"
done
