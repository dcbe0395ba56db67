#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: find-btf.sh KDIR
#
# Prints the BTF of the kernel that those headers are of. Its image is tried before the running
# kernel, which may be an earlier build of the same release: a kernel refuses a module that was
# built against another's BTF.
set -eu
export LC_ALL=C

headers=$(realpath "$1")

# offsets MAGIC FILE
offsets()
{
	grep -aobF "$(printf %b "$1")" "$2" | cut -d: -f1
}

# The header has six words: the magic, its own length, and the place and length of the types
# and of the strings. An image may also hold the small BTF of some BPF program.
print_btf()
{
	for offset in $(offsets '\0237\0353\01' "$1"); do
		# shellcheck disable=SC2046 # the words
		set -- "$1" $(od -An -v -tu4 -j "$offset" -N 24 "$1")
		if [ $# = 7 ] && [ "$3" -le 64 ] && [ "$4" = 0 ] && [ "$5" -gt 100000 ]; then
			tail -c +$((offset + 1)) "$1" | head -c $(($3 + $6 + $7))
			return
		fi
	done
	return 1
}

# What follows the compressed kernel makes each of these programs complain.
print_btf_of_image()
{
	for format in 'xz \03757zXZ' 'zstd \050\0265\057\0375' 'gzip \037\0213\010'; do
		for start in $(offsets "${format#* }" "$1"); do
			tail -c +$((start + 1)) "$1" | "${format% *}" -dc >"$unpacked" 2>/dev/null || true
			! print_btf "$unpacked" || return 0
		done
	done
	print_btf "$1"
}

release=$(cut -d'"' -f2 "$headers/include/generated/utsrelease.h")
unpacked=$(mktemp)
trap 'rm -f "$unpacked"' EXIT
# Headers that were unpacked below some directory have their image below it too.
for root in "${headers%/usr/src/*}" ''; do
	for image in "$root/boot/vmlinuz-$release" "$root/lib/modules/$release/vmlinuz"; do
		[ -r "$image" ] && print_btf_of_image "$image" && exit
	done
done
if [ "$release" = "$(uname -r)" ] && [ -r /sys/kernel/btf/vmlinux ]; then
	cat /sys/kernel/btf/vmlinux
	exit
fi
echo "Found no BTF of Linux $release, in a readable image or in sysfs. The module will" \
	"work, but drop at the ingress hook instead of at XDP." >&2
exit 1
