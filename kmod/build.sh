#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build.sh KDIR [MAKE_ARGUMENT...]
#
# Builds the modules of the current directory, with BTF where that is possible. Only XDP
# needs it. Kbuild derives it from a file "vmlinux" among the headers, which Debian has, but
# Ubuntu, Fedora and RHEL do not. There it gets a tree of links to the headers, with the
# kernel's BTF under that name.
set -eu

headers=$(realpath "$1")
shift

can_use_btf()
{
	command -v pahole >/dev/null && [ -x "$headers/tools/bpf/resolve_btfids/resolve_btfids" ] &&
		grep -qsx CONFIG_DEBUG_INFO_BTF_MODULES=y "$headers/.config" &&
		grep -qsw register_btf_kfunc_id_set "$headers/Module.symvers"
}

link_headers()
{
	rm -rf .headers
	mkdir .headers
	find "$headers" -mindepth 1 -maxdepth 1 ! -name vmlinux -exec ln -s -t .headers {} +
}

build()
{
	make -C "$kdir" M="$PWD" "$@" modules
}

kdir=$headers
if can_use_btf && [ -e "$headers/vmlinux" ]; then
	build "$@"
	exit
fi
if can_use_btf && link_headers && sh "${0%/*}/find-btf.sh" "$headers" >.headers/vmlinux; then
	kdir=$PWD/.headers
	! build KBUILD_OUTPUT="$kdir" "$@" || exit 0
	# The distribution does not expect this step, so its pahole may not do.
	echo "Trying again without BTF, and so without XDP." >&2
	kdir=$headers
fi
build CONFIG_DEBUG_INFO_BTF_MODULES= "$@"
