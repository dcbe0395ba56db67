#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: builds.sh
#
# Compiles the module with W=1 for kernels that no guest boots. Any warning fails.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"

COMMON=(EXPERT MODULES MULTIUSER PRINTK BUG SYSFS NET INET NETFILTER)
FULL=(SMP IPV6 NAMESPACES NET_NS MODULE_UNLOAD)

prepare_tree()
{
	local lost

	printf 'CONFIG_%s=y\n' "${options[@]}" >"$tree/fragment"
	"${kbuild[@]}" KCONFIG_ALLCONFIG="$tree/fragment" allnoconfig
	if lost=$(grep -vxFf "$tree/.config" "$tree/fragment"); then
		die "the kernel did not accept: $lost"
	fi
	"${kbuild[@]}" modules_prepare
}

# build 'OPTION...' MAKE_ARGUMENT...
# Every option that is not named is off.
build()
{
	local options tree kbuild copy output

	read -ra options <<<"${COMMON[*]} $1"
	tree=$CACHE/headers-$(cksum <<<"$source ${options[*]} $*" | cut -d' ' -f1)
	kbuild=(make -s -j"$(nproc)" -C "$source" O="$tree" "${@:2}")
	cached "$tree" prepare_tree

	copy=$(mktemp -d -p "$WORK")
	tar -C "$TOP" -c --exclude='*.o' Kbuild VERSION kmod | tar -C "$copy" -x
	output=$("${kbuild[@]}" M="$copy" W=1 bloomnf.o 2>&1) || die "$output"
	[ -z "$output" ] || die "$output"

	# Without a linked kernel, nothing else would notice a 64-bit division.
	readelf -W --symbols "$copy/bloomnf.o" >"$copy/symbols"
	! grep -E 'UND __u?(div|mod|divmod)di[34]$' "$copy/symbols" || die "the kernel has no libgcc"
}

[ $# = 0 ] || usage
need gcc:gcc make:make bc:bc bison:bison flex:flex libelf-dev:libelf.h clang:clang \
	gcc-mips-linux-gnu:mips-linux-gnu-gcc
source=$("$VM/kernel.sh" source)

start_tests
check 'builds without IPv6, namespaces or SMP' build 64BIT ARCH=x86
check 'builds with clang' build "64BIT ${FULL[*]}" ARCH=x86 CC=clang
check 'builds for 32-bit x86' build "${FULL[*]}" ARCH=i386
check 'builds for 32-bit big-endian MIPS' build '32BIT CPU_BIG_ENDIAN IPV6' ARCH=mips \
	CROSS_COMPILE=mips-linux-gnu-
end_tests
