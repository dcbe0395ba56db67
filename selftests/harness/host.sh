# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What scripts that run on the host share: the cache, and getting packages.
# Messages go to standard error, because callers capture standard output.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${BLOOMNF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bloomnf}
PATH=$PATH:/usr/sbin:/sbin
export TOP CACHE

say()
{
	echo "bloomnf: $*" >&2
}

die()
{
	say "$@"
	exit 1
}

# Prints the comment at the top of the calling script.
usage()
{
	sed -n '4,/^[^#]/s/^# \?//p' "$0" >&2
	exit 2
}

is_debian_12()
{
	grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

as_root()
{
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

is_installed()
{
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

apt_update()
{
	say "updating the package index"
	as_root apt-get -qq update >&2
}

# need PACKAGE:PROOF...
# PROOF is a command or a header, and shows on any distribution that the Debian
# package's contents are there.
need()
{
	local item missing=()

	for item; do
		if is_debian_12; then
			is_installed "${item%%:*}" && continue
		elif [[ $item = *.h ]]; then
			cc -E -include "${item#*:}" -x c /dev/null &>/dev/null && continue
		else
			command -v "${item#*:}" >/dev/null && continue
		fi
		missing+=("$item")
	done
	[ ${#missing[@]} = 0 ] && return

	is_debian_12 || die "please install (Debian's package:what it provides): ${missing[*]}"
	say "installing ${missing[*]%%:*}"
	mkdir -p "$CACHE"
	# Suites run side by side, and apt does not wait for another apt.
	(
		flock 9
		apt_update
		as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Dpkg::Use-Pty=0 \
			--no-install-recommends install "${missing[@]%%:*}" >&2 9>&-
	) 9>"$CACHE/apt.lock"
}

need_guest_tools()
{
	local busybox=busybox-static:busybox

	# Either of Debian's two builds will do, and they conflict.
	! is_installed busybox || busybox='busybox:busybox'
	need qemu-system-x86:qemu-system-x86_64 $busybox cpio:cpio kmod:modprobe xz-utils:xz \
		iproute2:ip iputils-ping:ping nftables:nft mount:mount
}

# emulator KERNEL_CONFIG
# Prints the value for -accel. With a thread for each processor, QEMU 7.2 can go on running
# code that another processor has rewritten. A kernel with jump labels rewrites some for the
# first hook, or even a ping, and now and then dies of "int3". So its processors take turns.
emulator()
{
	if grep -qsx '# CONFIG_JUMP_LABEL is not set' "$1"; then
		echo tcg,thread=multi
	else
		echo tcg,thread=single
	fi
}

need_tool_libraries()
{
	need gcc:gcc make:make libc6-dev:stdio.h pkgconf:pkg-config libmnl-dev:libmnl/libmnl.h \
		libarchive-dev:archive.h libyajl-dev:yajl/yajl_gen.h zlib1g-dev:zlib.h "$@"
}

# build_tool DIR
# Builds bloomnfctl and copies it to DIR, out of reach of the next build.
build_tool()
{
	need_tool_libraries
	mkdir -p "$TOP/build"
	(
		flock 9
		env -u MAKEFLAGS make -s -j"$(nproc)" -C "$TOP/userspace" >&2 9>&- &&
			install -D -t "$1" "$TOP/userspace/bloomnfctl/bloomnfctl"
	) 9>"$TOP/build/userspace.lock"
}

package_version()
{
	apt-cache show --no-all-versions "$1" 2>/dev/null | sed -n 's/^Version: //p'
}

# Prints the version that apt would fetch; a fresh machine has no index yet.
require_version()
{
	mkdir -p "$CACHE"
	[ -n "$(package_version "$1")" ] || { flock 9 && apt_update; } 9>"$CACHE/apt.lock"
	package_version "$1" | grep . || die "apt knows no package $1"
}

# dependencies PACKAGE REGEX
dependencies()
{
	apt-cache depends "$1" | sed -n 's/^ *Depends: //p' | grep -E "$2"
}

# unpack DIR PACKAGE...
# Unpacking, unlike installing, starts no service and adds no kernel to /boot.
unpack()
{
	local dir=$1 debs deb

	shift
	say "downloading $* into $dir"
	mkdir -p "$dir"
	debs=$(mktemp -d "$dir/debs.XXXXXX")
	(cd "$debs" && apt-get -qq -o APT::Sandbox::User=root download "$@" >&2) ||
		die "cannot download $*; run 'apt-get update' and try again"
	for deb in "$debs"/*.deb; do
		dpkg -x "$deb" "$dir" || die "cannot unpack $deb"
	done
	rm -r "$debs"
}

# cached DIR COMMAND...
# Runs COMMAND once to fill DIR. A run that was cut short is started afresh.
cached()
{
	local dir=$1

	shift
	mkdir -p "${dir%/*}"
	(
		flock 9
		[ -e "$dir/.complete" ] && exit
		rm -rf "$dir"
		mkdir "$dir"
		"$@" >&2 9>&-
		touch "$dir/.complete"
	) 9>"$dir.lock"
}
