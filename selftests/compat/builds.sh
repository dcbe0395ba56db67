# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Building this version, and each release that git's history has. Needs harness/host.sh.

BUILDS=$TOP/build/compat

# build_release DIR COMMIT
build_release()
{
	mkdir "$1/source"
	git -C "$TOP" archive "$2" | tar -x -C "$1/source"
	make -s -j"$(nproc)" -C "$1/source" module install-tools DESTDIR="$1" PREFIX=/usr \
		KDIR="$kernel/build" CONFIG_DEBUG_INFO_BTF_MODULES=
	strip -g -o "$1/bloomnf.ko" "$1/source/bloomnf.ko"
	rm -r "$1/source"
}

# build_releases KERNEL
# Leaves in $BUILDS a directory for each, and one named "current".
build_releases()
{
	local kernel release commit dir

	# Release 0.1.0 writes JSON with yajl.
	need_tool_libraries curl:curl git:git libyajl-dev:yajl/yajl_gen.h
	kernel=$("$VM/kernel.sh" "$1")
	rm -rf "$BUILDS"
	"$VM/module.sh" -o "$BUILDS/current" "$kernel" >/dev/null
	install_tools "$BUILDS/current"

	for release in "$TOP"/selftests/compat/*/; do
		commit=$(<"$release/commit") release=$(basename "$release")
		if git -C "$TOP" cat-file -e "$commit" 2>/dev/null; then
			dir=$CACHE/release-${commit:0:12}-${kernel##*/}
			cached "$dir" build_release "$dir" "$commit"
			ln -s "$dir" "$BUILDS/$release"
		else
			say "git's history lacks release $release, so its tools and module are not tried"
		fi
	done
}
