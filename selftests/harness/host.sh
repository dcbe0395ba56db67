# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What scripts that run on the host share: the cache, and getting packages.
# Messages go to standard error, because callers capture standard output.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034 # for the callers
VM=$TOP/selftests/harness/vm
CACHE=${BLOOMNF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bloomnf}
DEBIAN_ARCHIVE=http://deb.debian.org/debian
DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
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

has_apt()
{
	[ -e /etc/debian_version ] && command -v apt-get >/dev/null
}

as_root()
{
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

# Prints the installed packages, and those that they provide, a line each.
installed_packages()
{
	dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
		sed -n 's/ ([^)]*)//g; s/, /\n/g; s/^installed //p'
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
	if [ "${APT_CONFIG-}" ]; then
		quietly apt-get -qq --error-on=any update
	else
		quietly as_root apt-get -qq update
	fi
}

# apt_get ARGUMENT...
# Changes this machine. Suites run side by side, and apt does not wait for another apt.
apt_get()
{
	mkdir -p "$CACHE"
	(
		flock 9
		apt_update
		quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y \
			--no-install-recommends "$@" 9>&-
	) 9>"$CACHE/apt.lock" || exit
}

# need PACKAGE:PROOF...
# PROOF is a command or a header, and shows on any distribution that the Debian
# package's contents are there.
need()
{
	local item installed='' missing=()

	! has_apt || installed=$'\n'$(installed_packages)$'\n'
	for item; do
		if [ "$installed" ]; then
			[[ $installed = *$'\n'"${item%%:*}"$'\n'* ]] && continue
		elif [[ $item = *.h ]]; then
			cc -E -include "${item#*:}" -x c /dev/null &>/dev/null && continue
		else
			command -v "${item#*:}" >/dev/null && continue
		fi
		missing+=("$item")
	done
	[ ${#missing[@]} = 0 ] && return

	has_apt || die "please install (Debian's package:what it provides): ${missing[*]}"
	say "installing ${missing[*]%%:*}"
	apt_get install "${missing[@]%%:*}"
}

need_guest_tools()
{
	# Either of Debian's two builds will do, and they conflict.
	command -v busybox >/dev/null || need busybox-static:busybox
	need qemu-system-x86:qemu-system-x86_64 cpio:cpio kmod:modprobe xz-utils:xz iproute2:ip \
		iputils-ping:ping nftables:nft mount:mount netbase:getent "$@"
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
		libexpat1-dev:expat.h libjson-c-dev:json-c/json.h libcurl4-openssl-dev:curl/curl.h \
		libsmartcols-dev:libsmartcols/libsmartcols.h libseccomp-dev:seccomp.h \
		libsqlite3-dev:sqlite3.h "$@"
	! has_apt || need libbpf-dev:bpf/libbpf.h
}

# locked NAME COMMAND...
# Suites run side by side, and share the build directories.
locked()
{
	mkdir -p "$TOP/build"
	flock --close "$TOP/build/$1.lock" "${@:2}"
}

# link_files TREE <PATHS
# For a build that writes beside its sources: fills TREE with links to these files of $TOP.
link_files()
{
	local file

	mkdir -p "$1"
	find "$1" -xtype l -delete
	while read -r file; do
		[ "$1/$file" -ef "$TOP/$file" ] && continue
		[ -d "$1/${file%/*}" ] || mkdir -p "$(dirname "$1/$file")"
		ln -sf "$TOP/$file" "$1/$file"
	done
}

SANITIZER_FLAGS=('-fsanitize=address,undefined' -fno-sanitize-recover=all)
# As shared libraries they start more slowly, and UBSan ignores its log_path.
SANITIZER_LIBS=(-static-libasan -static-libubsan "$TOP/selftests/harness/sanitizers.c")

# install_tools DIR
# With SANITIZE=yes they have ASan and UBSan, and with WERROR=yes warnings are errors.
install_tools()
(
	local links=$TOP/build/tools flags=(PREFIX=/usr MANDIR=)

	need_tool_libraries
	[ "${WERROR-}" != yes ] || flags+=(WERROR=1)
	if [ "${SANITIZE-}" = yes ]; then
		links+=-sanitized
		flags+=(CFLAGS="-O1 -g1 ${SANITIZER_FLAGS[*]}" LDFLAGS="${SANITIZER_LIBS[*]}")
	fi
	mkdir -p "$links"
	exec 9>"$links.lock"
	flock 9
	cd "$TOP" || exit
	find Makefile install.mk VERSION kmod userspace -type f ! -name '*.[adio]' ! -name '.*' \
		\( ! -executable -o -name '*.in' \) | link_files "$links"
	make -s -j"$(nproc)" -C "$links" install-tools DESTDIR="$1" "${flags[@]}" >&2 9>&-
)

# build_tool DIR
# Likewise, but leaves only bloomnfctl, in DIR itself.
build_tool()
{
	install_tools "$1/.installed"
	mv "$1/.installed/usr/sbin/bloomnfctl" "$1/"
	rm -r "$1/.installed"
}

# copy_sources DIR
# What a package is built from.
copy_sources()
{
	mkdir "$1"
	tar -C "$TOP" -c --exclude='*.[od]' CHANGELOG.md Kbuild LICENSE Makefile README.md VERSION debian \
		dkms.conf docs install.mk kmod rpm userspace | tar -C "$1" -x
	make -s -C "$1/userspace" clean
}

# debian_sources SUITE
# Prints lines of a sources.list, with this machine's mirrors if it runs Debian.
debian_sources()
{
	local known mirror security source="deb [signed-by=$DEBIAN_KEYRING]"

	# shellcheck disable=SC2016 # these are apt's variables
	known=$(env -u APT_CONFIG apt-get indextargets --format '$(RELEASE) $(REPO_URI)' \
		'Origin: Debian' 'Identifier: Packages')
	mirror=$(awk '$1 !~ /-security$/ { print $2; exit }' <<<"$known")
	security=$(awk '$1 ~ /-security$/ { print $2; exit }' <<<"$known")
	echo "$source ${mirror:-$DEBIAN_ARCHIVE} $1 main"
	[[ $1 = sid || $1 = *-backports ]] ||
		echo "$source ${security:-$DEBIAN_ARCHIVE-security} $1-security main"
}

# use_debian SUITE
# Points apt, for this process, at that release of Debian, whatever this machine runs. That is
# for unpacking: whatever is to be installed comes first.
use_debian()
{
	local dir=$CACHE/apt-$1

	has_apt || die "without apt nothing can be fetched; see KERNEL= and KSRC= in docs/testing.md"
	need debian-archive-keyring:apt
	cached "$dir" prepare_apt "$dir" "$1"
	export APT_CONFIG=$dir/conf
}

# prepare_apt DIR SUITE
prepare_apt()
{
	mkdir -p "$1"/{lists/partial,none}
	debian_sources "$2" >"$1/sources.list"
	printf '%s "%s";\n' Dir::State::lists "$1/lists" Dir::Cache "$1" Dir::State::status /dev/null \
		Dir::Etc::sourcelist "$1/sources.list" Dir::Etc::sourceparts "$1/none" \
		APT::Sandbox::User root >"$1/conf"
	APT_CONFIG=$1/conf apt_update
}

# Images for containers turn apt's cache off, and each question then takes a second.
ask_apt()
{
	LC_ALL=C apt-cache ${APT_CONFIG:+-o Dir::Cache::pkgcache=pkgcache.bin} "$@"
}

package_version()
{
	ask_apt policy "$1" 2>/dev/null | sed -n '/(none)/d; s/^  Candidate: //p'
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
	ask_apt depends "$1" | sed -n 's/^ *Depends: //p' | grep -E "$2"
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
	(cd "$debs" && apt-get -qq -o APT::Sandbox::User=root download "$@" >&2) || {
		apt_update
		die "cannot download $*; apt's index has now been updated, so try again"
	}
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
(
	if has_apt; then
		local dir

		use_debian bookworm
		dir=$CACHE/promtool-$(require_version prometheus)
		cached "$dir" unpack_promtool "$dir"
		echo "$dir/promtool"
	else
		need prometheus:promtool
		command -v promtool
	fi
)
