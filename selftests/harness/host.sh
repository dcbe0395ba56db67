# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What scripts that run on the host share: the cache, and getting packages.
# Messages go to standard error, because callers capture standard output.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034 # for the callers
VM=$TOP/selftests/harness/vm
CACHE=${BLOOMNF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bloomnf}
PATH=$PATH:/usr/sbin:/sbin
export TOP CACHE
unset MAKEFLAGS
shopt -s inherit_errexit

# A test case sets SAY_FD, because its standard error shows only if it fails.
say()
{
	echo "bloomnf: $*" >&"${SAY_FD:-2}"
}

die()
{
	SAY_FD=2 say "$@"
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

# quietly COMMAND...
# Shows the command's output only if it fails.
quietly()
{
	local output

	output=$("$@" 2>&1) || die "$*: $output"
}

apt_update()
{
	quietly as_root apt-get -qq update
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
		quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y \
			--no-install-recommends install "${missing[@]%%:*}" 9>&-
	) 9>"$CACHE/apt.lock" || exit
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
		libarchive-dev:archive.h zlib1g-dev:zlib.h libmaxminddb-dev:maxminddb.h \
		libexpat1-dev:expat.h libjson-c-dev:json-c/json.h libcurl4-openssl-dev:curl/curl.h "$@"
	! is_debian_12 || need libbpf-dev:bpf/libbpf.h
}

# locked NAME COMMAND...
# Suites run side by side, and share the build directories.
locked()
{
	mkdir -p "$TOP/build"
	flock --close "$TOP/build/$1.lock" "${@:2}"
}

# build_tool DIR
# Builds bloomnfctl and copies it to DIR, out of reach of the next build.
build_tool()
{
	need_tool_libraries
	# shellcheck disable=SC2016 # for the inner shell
	locked userspace sh -c 'make -s -j"$(nproc)" -C "$0" >&2 &&
		install -D -t "$1" "$0/bloomnfctl/bloomnfctl"' "$TOP/userspace" "$1"
}

# copy_sources DIR
# What a package is built from.
copy_sources()
{
	mkdir "$1"
	tar -C "$TOP" -c --exclude='*.[od]' Kbuild LICENSE Makefile README.md VERSION debian \
		dkms.conf docs install.mk kmod userspace | tar -C "$1" -x
	make -s -C "$1/userspace" clean
}

# install_tools DIR
install_tools()
{
	need_tool_libraries
	locked userspace make -s -j"$(nproc)" -C "$TOP" install-tools DESTDIR="$1" PREFIX=/usr
}

# Prints the host's sources for Debian 12 itself, in the format of sources.list.
debian_sources()
{
	# shellcheck disable=SC2016 # these are apt's variables
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
		'Origin: Debian' 'Identifier: Packages' 'Component: main' |
		grep -E ' bookworm(-security)? ' | sort -u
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
	say "downloading $1 into $CACHE"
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

unpack_promtool()
{
	unpack "$1/package" prometheus
	mv "$1/package/usr/bin/promtool" "$1/"
	rm -r "$1/package"
}

# Installing Debian's package would start a server.
find_promtool()
{
	if is_debian_12; then
		local dir

		dir=$CACHE/promtool-$(require_version prometheus)
		cached "$dir" unpack_promtool "$dir"
		echo "$dir/promtool"
	else
		need prometheus:promtool
		command -v promtool
	fi
}
