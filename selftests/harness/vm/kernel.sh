#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kernel.sh NAME
#
# Fetches or builds a kernel once, and prints the directory that holds it:
#
#   6.1, 6.12, rt        Debian 12's; rt is 6.12 with PREEMPT_RT
#   5.10                 Debian 11's, which needs all of kmod/util/compat.h
#   newest               that of Debian 13's backports, which needs that release's compiler
#   debug, kcsan, uml    built from Debian's source with a fragment of configs/
#   source               that source tree itself, or $KSRC if that is set
#   PATH                 a kernel of your own, on any distribution: an image such as
#                        /boot/vmlinuz-RELEASE, /lib/modules/RELEASE, or a built tree
#
# A kernel's directory has "vmlinuz", "build" (the KDIR for modules) and, if it
# has modules of its own, "lib/modules".
set -eu
. "$(dirname "$0")/../host.sh"

SOURCE_PACKAGE=linux-source-6.12

unpack_debian_kernel()
{
	local dir=$1 headers=$2 release=${2#linux-headers-} parts

	mapfile -t parts < <(dependencies "$headers" '^linux-(headers|kbuild)'
		dependencies "linux-image-$release" '^linux-(base|binary|modules)-[0-9]')
	unpack "$dir" "linux-image-$release" "$headers" "${parts[@]}"

	# The packages expect to live in /, with /lib and /usr/lib merged.
	sed -i "s|\([ =]\)/usr/src/|\1$dir/usr/src/|" "$dir/usr/src/$headers/Makefile"
	# Another release's compiler is not here.
	sed -i 's/gcc-[0-9]*/gcc/' "$dir/usr/src/$headers/.kernelvariables"
	[ -e "$dir/lib" ] || ln -s usr/lib "$dir/lib"
	ln -s "usr/src/$headers" "$dir/build"
	ln -sr "$(first_file "$dir"/{boot/vmlinuz-"$release",lib/modules/"$release"/vmlinuz})" \
		"$dir/vmlinuz"
	depmod -b "$dir" "$release"
}

# debian_kernel SUITE METAPACKAGE
debian_kernel()
{
	local version headers dir

	need kmod:depmod libelf1:libelf.h libdw1:elfutils/libdw.h
	use_debian "$1"
	version=$(require_version "$2")
	headers=$(dependencies "$2" '^linux-headers')
	dir=$CACHE/${headers#linux-headers-}-$version
	dir=${dir//\~/_}
	cached "$dir" unpack_debian_kernel "$dir" "$headers"
	echo "$dir"
}

unpack_source()
{
	unpack "$1/package" $SOURCE_PACKAGE
	tar -C "$1" --strip-components=1 -xf "$1/package/usr/src/$SOURCE_PACKAGE.tar.xz"
	rm -r "$1/package"
}

source_tree()
{
	local dir

	need xz-utils:xz
	use_debian bookworm
	dir=$CACHE/source-$(require_version $SOURCE_PACKAGE | tr '~' _)
	cached "$dir" unpack_source "$dir"
	echo "$dir"
}

build_kernel()
{
	local dir=$1 source=$2 arch=$3 image=$4 kbuild lost

	shift 4
	say "building a kernel in $dir; this takes a while, once"
	grep -h '^CONFIG_' "$@" >"$dir/fragment"
	kbuild=(make -s -C "$source" O="$dir/build" ARCH="$arch")
	"${kbuild[@]}" KCONFIG_ALLCONFIG="$dir/fragment" allnoconfig
	# Kconfig drops an option in silence if its dependencies are missing.
	if lost=$(grep -vxFf "$dir/build/.config" "$dir/fragment"); then
		die "the kernel did not accept: $lost"
	fi
	"${kbuild[@]}" -j"$(nproc)"
	ln -s "build/$image" "$dir/vmlinuz"
}

# built_kernel NAME ARCH IMAGE FRAGMENT...
built_kernel()
{
	local name=$1 arch=$2 image=$3 source dir hash

	shift 3
	need gcc:gcc make:make bc:bc bison:bison flex:flex libelf-dev:libelf.h zlib1g-dev:zlib.h pahole:pahole
	source=$(source_tree)
	cd "$VM/configs"
	hash=$({
		echo "${source##*/}"
		grep -h '^CONFIG_' "$@" | LC_ALL=C sort -u
	} | sha256sum)
	dir=$CACHE/$name-${hash:0:12}
	cached "$dir" build_kernel "$dir" "$source" "$arch" "$image" "$@"
	echo "$dir"
}

first_file()
{
	local file

	for file; do
		[ -f "$file" ] && echo "$file" && return
	done
	die "found no kernel image; tried $*"
}

# Gives the user's kernel the layout of the others, by links.
own_kernel()
{
	local path image build modules='' release dir

	path=$(realpath -es "$1")
	if [ -f "$path/vmlinuz" ] && [ -d "$path/build" ] && [ ! -e "$path/modules.dep" ]; then
		echo "$path"
		return
	elif [ -f "$path/.config" ]; then
		image=$(first_file "$path/arch/x86/boot/bzImage")
		build=$path
	elif [ -d "$path" ]; then
		modules=$path
		image=$(first_file "$path/vmlinuz" "/boot/vmlinuz-${path##*/}")
	else
		image=$path
		release=$(realpath "$path")
		modules=${release%/*}
		[ -e "$modules/modules.dep" ] || modules=/lib/modules/${release##*/vmlinuz-}
		[ -d "$modules" ] || die "$image has no $modules; name its directory of modules"
	fi
	[ -r "$image" ] || die "cannot read $image; make it readable, or run this as root"

	dir=$CACHE/own-$(cksum <<<"$path" | cut -d' ' -f1)
	mkdir -p "$dir"
	ln -sfn "$image" "$dir/vmlinuz"
	ln -sfn "${build:-$modules/build}" "$dir/build"
	if [ "$modules" ]; then
		mkdir -p "$dir/lib"
		ln -sfn "${modules%/*}" "$dir/lib/modules"
		echo "${modules##*/}" >"$dir/release"
	fi
	echo "$dir"
}

case ${1-} in
*/*) own_kernel "$1" ;;
5.10) debian_kernel bullseye linux-headers-amd64 ;;
6.1) debian_kernel bookworm linux-headers-amd64 ;;
6.12) debian_kernel bookworm linux-headers-6.12-amd64 ;;
rt) debian_kernel bookworm linux-headers-6.12-rt-amd64 ;;
newest) debian_kernel trixie-backports linux-headers-amd64 ;;
debug | kcsan) built_kernel "$1" x86 arch/x86/boot/bzImage base qemu "$1" ;;
uml) built_kernel uml um linux base uml ;;
source) if [ "${KSRC-}" ]; then realpath -e "$KSRC"; else source_tree; fi ;;
*) usage ;;
esac
