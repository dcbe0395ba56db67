# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Encodings, compression and archives.

for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
	printf '\xef\xbb\xbfZ\xc3\xbcrich \xf0\x9f\x94\xa5\r\n192.0.2.0\xe2\x80\x93192.0.2.3\r\n2001:db8::1' |
		iconv -f UTF-8 -t "$encoding" >list
	check "$encoding" gives '192.0.2.0/30 2001:db8::1' --strict list
	echo 192.0.2.1 | iconv -t "$encoding" >list
	check "$encoding without a mark" refused 'NUL bytes.*without a byte-order mark' list
done
printf '192.0.2.1\n192.0.2.33' | iconv -t UTF-16 | head -c -1 >list
check 'cut UTF-16' refused 'truncated' list
printf '["192.0.2.1"]' | iconv -t UTF-16 | gzip >list
check 'JSON in UTF-16 in gzip' gives 192.0.2.1 list

{ seq -f 10.0.0.%g 255; head -c 300000 /dev/zero | tr '\0' '\n'
	echo 192.0.2.1 | iconv -t UTF-16; } >list
check 'UTF-16 far behind UTF-8' refused 'NUL bytes' list
printf '192.0.2.1 # \xe6\x90\xba\xe5\xb8\xa6\xe6\x94\xbb\xe5\x87\xbb\n' | iconv -f UTF-8 -t UTF-16 >list
check 'Chinese in UTF-16' gives 192.0.2.1 --strict list
printf '\xff\xfe:\0:\0002\0#\0\0\xd8\n\0' >list
check 'half a surrogate pair' refused 'UTF-16 text is truncated or damaged' list
reads 'text that starts like zip' 'PK001,192.0.2.1\nPK002,192.0.2.3\n' '192.0.2.1 192.0.2.3'
reads 'IPv6 with a dotted tail' '::ffff:192.000.002.010\n::1.2.3.4\n64:ff9b::192.0.2.1\n' \
	'192.0.2.10 ::102:304 64:ff9b::c000:201'
reads 'files joined with their marks' '\xef\xbb\xbf192.0.2.1\r\n\xef\xbb\xbf192.0.2.3\r\n\x1a' \
	'192.0.2.1 192.0.2.3'

# Several buffers long, so that lines, CRLFs and JSON tokens straddle their ends.
printf '%s\n' 10.{0,1}.{0..255}.{0..255} >long
sed 's/$/\r/' long >list
echo bad >>list
check 'a long list with CRLF' gives_saying 10.0.0.0/15 'list:131073: ' list
tr '\n' , <long >list
check 'a long line' gives 10.0.0.0/15 --strict list
sed 's/.*/"&",/; 1s/^/[/; $s/,/]/' long | tr -d '\n' >list
check 'a long line of JSON' gives 10.0.0.0/15 --strict list
{ sed 's/^/# /' long; echo '[{"comment": "203.0.113.1", "ip": "192.0.2.1"}]'; } >list
check 'a format behind long comments' gives 192.0.2.1 --strict list
check 'standard input' gives 10.0.0.0/15 - < <(xz -0 <long)

pack_zip()
{
	zip -q - long | cat
}

pack_tar()
{
	tar -b 1 -c long
}

pack_tgz()
{
	tar -cz long
}

refused_wherever_cut()
{
	local size length

	size=$(stat -c %s packed)
	for length in 600 $((size / 2)) $((size - 30)) $((size - 1)); do
		head -c "$length" packed >list
		refused 'truncated' list
	done
}

for filter in gzip bzip2 'xz -0' 'zstd -q' pack_zip pack_tar pack_tgz; do
	$filter <long >packed
	check "${filter#pack_}" gives 10.0.0.0/15 --strict packed
	check "${filter#pack_}, cut" refused_wherever_cut
done
for filter in gzip bzip2 xz zstd; do
	{ echo 192.0.2.0 | $filter; echo 192.0.2.1 | $filter; } >list
	check "$filter, joined" gives 192.0.2.0/31 list
	$filter </dev/null >list
	check "$filter, empty" refused 'empty' list
done
{ echo 192.0.2.1 | gzip | head -c -8; echo 192.0.2.2 | gzip | tail -c 8; } >list
check 'gzip with a wrong checksum' refused 'damaged' list
tar -cJ long | head -c -4 >list
check 'tar in xz that is cut behind the last file' refused 'truncated' list

{ head -c 4096 /dev/zero; lines '' 192.0.2.{1,3}; } >list
check 'a log that starts with zero bytes is no tar' refused 'NUL bytes' list
tar -c long | sed '1s/long/lang/' >list
check 'a tar with a damaged header is no text' refused 'damaged' list

mkdir -p feed/__MACOSX
echo 'Write to us from 203.0.113.1' | tee feed/README.txt >feed/__MACOSX/._a
echo 'Thanks to everyone' >feed/notes
echo 192.0.2.1 >feed/a
echo '["192.0.2.3"]' | gzip >feed/b
zip -qr feed.zip feed
check 'a zip of lists and documents' gives '192.0.2.1 192.0.2.3' --strict feed.zip
tar -cJf list feed
check 'a tar of lists and documents' gives '192.0.2.1 192.0.2.3' --strict list
check 'each member that is passed over is named' gives_saying '192.0.2.1 192.0.2.3' \
	'README.txt.: passed over' list
echo 192.0.2.5 >feed/licence-abusers.txt
tar -cf licence.tar feed/a feed/licence-abusers.txt
check 'a list named like paperwork' gives '192.0.2.1 192.0.2.5' licence.tar
zip -q documents.zip feed/README.txt feed/notes
check 'a zip without a list' refused 'nothing in it' documents.zip
zip -q -P secret locked.zip feed/a
check 'an encrypted zip' refused 'encrypted' locked.zip
echo 203.0.113.1 >feed/whitelist.txt
zip -qr feed.zip feed
check 'a zip with an allow list' refused 'whitelist.txt' feed.zip
echo '<Types/>' >'[Content_Types].xml'
zip -q -nw sheet.zip '[Content_Types].xml'
check 'a spreadsheet' refused 'save it as CSV' sheet.zip
