# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# seed_TARGET fills the current directory with that target's first inputs.

# The samples of import/, and one in each encoding and compression.
seed_readers()
(
	local count=0 group filter

	. "$TOP/selftests/import/expect.sh"
	# shellcheck disable=SC2317
	check()
	{
		cp list "$((count += 1))"
		[[ $* != *--where* ]] || printf '\xff' >>"$count"
	}
	for group in entries formats json rules sets tables where; do
		# shellcheck source=/dev/null
		. "$TOP/selftests/import/cases/$group.sh"
	done

	printf '192.0.2.1\n2001:db8::/32\n' >list
	TZ=UTC touch -t 202001010000 list
	for filter in gzip bzip2 xz zstd 'iconv -t UTF-16' 'iconv -t UTF-16BE' 'iconv -t UTF-32'; do
		{ $filter <list && printf '\xc0'; } >"${filter##* }"
	done
	TZ=UTC zip -qX list.zip list
	tar -b 1 -cf list.tar list
)

seed_restore()
{
	local head='bloomnf-state 1\nsaved 1700000000000 boot 5000\nfp-target-ppm 10000\n'

	printf '%b' "${head}end\n" >empty
	printf '%b' "${head/1/3}list a drop\ndirection in\nmatched 2 80 1\nloaded-mapped ::ffff:0:0/97
added 192.0.2.1 9\nadded-at 5\npackets 2\ncomment a%20b\nend\n" >details
	printf '%b' "${head/1/3}list a drop\nsame-loaded\nonly-changes\ndeleted 192.0.2.1
added 192.0.2.1 9\nlist b drop\nonly-changes\nadded ::1\nend\n" >record
	printf '%b' "${head}list allow allow\nadded 192.0.2.1\nadded 2001:db8::/32 90000\nend\n" >added
	printf '%b' "${head}list feed mark\nmark 16\ninterface eth0\ninterface wg0\nage-ms 7000
loaded 192.0.2.0/24\nloaded 198.51.100.3-198.51.100.9\nloaded ::1-::ffff:192.0.2.1
list trial count\nloaded 2001:db8::/48\nlist manual drop\nadded 203.0.113.1 500\nend\n" >loaded
}
