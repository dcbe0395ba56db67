# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # lib.sh sets status
#
# For tests that run the module out of memory. The list "feed" has hosts of 20.0.0.0/8.

# hosts FIRST_OCTET COUNT [SKIP]
# Every second address, so that none merge.
hosts()
{
	awk -v net="$1" -v count="$2" -v skip="${3:-0}" 'BEGIN {
		for (i = 2 * skip; i < 2 * (skip + count); i += 2)
			printf "%d.%d.%d.%d\n", net + i / 16777216, i / 65536 % 256, i / 256 % 256, i % 256
	}'
}

# ban_until_refused REASON [LARGEST_BATCH]
# Leaves less room than for one ban.
ban_until_refused()
{
	local batch=${2:-4096}

	for (( ; batch; batch /= 8)); do
		while run bloomnfctl add --timeout 1h - < <(hosts 30 "$batch" "${banned:=0}") &&
			((status == 0)); do
			banned=$((banned + batch))
			holds "$banned < 20000000"
		done
		says "$1"
	done
}

whatever_unblocks_works()
{
	drops 20.0.0.{0,2} 30.0.0.2
	bloomnfctl allow 20.0.0.0 20.0.0.2/31 2001:db8::1
	bloomnfctl del 30.0.0.2
	passes 20.0.0.{0,2} 30.0.0.2
}

restore_nothing()
{
	lines 'bloomnf-state 1' 'saved 0 unknown 0' 'fp-target-ppm 10000' end | bloomnfctl restore
	stat_is lists 0
}

whatever_frees_works()
{
	hosts 24 100 | bloomnfctl load --force --list feed -
	drops 24.0.0.0
	passes 20.0.0.8
	restore_nothing
}
