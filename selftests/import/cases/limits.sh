# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Input past a limit is refused in bounded memory, even if it never ends.

# endless MIB REGEX COMMAND...
endless()
{
	refused "$2" - < <("${@:3}")
	peak_below_mib "$1"
}

repeat()
{
	printf %s "$1"
	yes "$2" | tr -d '\n'
}

# A compressed stream may consist of many copies of one.
bomb()
{
	head -n 1000000 < <(yes "$2") | "$1" >piece
	while cat piece; do :; done
}

comment="# $(printf %060d 0)"
check 'line length' endless 64 'limit of 32 MiB' repeat '' '192.0.2.1 '
check 'continued lines' endless 96 'limit of 32 MiB' yes "iptables -A ${comment#?} \\"
check 'JSON nesting' endless 16 'limit of 64 levels' repeat '' '['
check 'JSON token' endless 48 'limit of 8 MiB' repeat '["' aaaaaaaa
check 'entries' endless 16 'limit of 100 million' yes 1.1.1.1
check 'skipped lines' endless 16 'no address' cat <(echo 192.0.2.1) <(yes junk)
check 'unpacked size, gzip' endless 16 'limit of 1 GiB' bomb gzip "$comment"
check 'unpacked size, zstd' endless 32 'limit of 1 GiB' bomb zstd "$comment"
check 'unpacked size, between two layers' refused 'limit of 1 GiB' - \
	< <({ printf 'P*M\x18\xff\xff\xff\x7f'; head -c 2G /dev/zero; } | zstd)

# In quadratic time this would outlast the hour.
repeat '' 'x:1.1.1.1:' | head -c 8000000 >list
check 'one long word' refused 'no address|only mentions' list

echo 192.0.2.1 | gzip | xz | gzip | zstd >list
check 'compressed four times' gives 192.0.2.1 list
check 'compressed five times' refused 'limit of 4 times' - < <(gzip <list)
check 'five times in one pass' refused 'limit of 4 times' - < <(echo 192.0.2.1 | xz | xz | zstd | bzip2 | xz)
reads 'JSON 64 levels deep' "$(printf '[%.0s' {1..64})\"192.0.2.1\"$(printf ']%.0s' {1..64})" 192.0.2.1

touch README
check 'files in an archive' refused 'limit of 10000 files' - \
	< <(yes README | head -n 10001 | tar -c -T -)

# million AWK-FORMAT: distinct entries, out of order, none next to another
million()
{
	awk -v format="$1" 'BEGIN {
		for (i = 0; i < 1000000; i++) {
			n = i * 7919 % 1000000
			printf format "\n", n % 200 + 1, int(n / 200) % 250, int(n / 50000)
		}
	}' >list
	parse 0 list
	equal "$(wc -l <.out)" 1000000
	peak_below_mib 45
}

check 'a million IPv4 entries take under 48 bytes each' million %d.%d.%d.1
check 'a million IPv6 entries take under 48 bytes each' million 2001:%x:%x:%x::1

# The input goes on until the progress has been seen.
progress_on_terminal()
{
	: >typescript
	script -qefc "until grep -q '[0-9] entries' typescript; do yes 1.1.1.1 | head -n 50000; done |
		timeout 300 '$BLOOMNFCTL' parse -" typescript </dev/null >/dev/null &&
		grep -q '[0-9] entries read' typescript
}

check 'progress on a terminal' progress_on_terminal

check 'XML nesting' endless 16 'limit of 64 levels' repeat '<rss>' '<a>'
check 'XML tag' endless 64 'limit of 8 MiB' repeat '<rss a="' aaaaaaaa
check 'sets' endless 64 'limit of 100000' seq -f 'add s%.0f 192.0.2.1' 1e9

one_document()
{
	printf '{"data":[%s]}' "$(seq -f '{"ip":"192.0.2.1","seen":[1,2],"id":%.0f},' 200000)" >list
	gives 192.0.2.1 list
	peak_below_mib 24
}

check 'a JSON document is not held in memory' one_document

# repeated MIB CIDRS LINES [FIRST]
repeated()
{
	gives "$2" - < <(printf %b "${4-}"; yes "$(printf %b "$3")" | head -n 2000000)
	peak_below_mib "$1"
}

two='192.0.2.1 2001:db8::1'
check 'repeated entries take no memory' repeated 16 "$two" '192.0.2.1\n2001:db8::1'
check 'nor do repeated bare lines' repeated 16 '192.0.2.0/24' '192.0.2.0/24\n192.0.2.0/25'
check 'nor do repeated exceptions' repeated 16 192.0.2.0 '192.0.2.0/31\n!192.0.2.1'
check 'nor do repeated rows' repeated 16 "$two" '192.0.2.1,a\n2001:db8::1,b' 'ip,note\n'
check 'nor do repeated rules' repeated 16 "$two" 'deny 192.0.2.1;\ndeny 2001:db8::1;'
check 'rules' endless 96 'limit of 100000' yes $'allow 192.0.2.1;\ndeny 192.0.2.3;'

# In quadratic time this would take minutes.
awk 'BEGIN { for (i = 0; i < 49000; i++) printf "allow 10.%d.%d.1;\ndeny 10.%d.%d.0/31;\n", i / 256, i % 256, i / 256, i % 256 }' >list
alternating_rules()
{
	parse 0 list
	equal "$(grep -c '\.0$' .out) $(wc -l <.out)" '49000 49000'
}

check 'rules that allow and deny in turn' alternating_rules
