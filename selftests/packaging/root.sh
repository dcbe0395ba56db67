# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A clean Debian 12 root with systemd, a kernel and DKMS. Needs root and harness/host.sh.

UPGRADE_PACKAGES=(linux-image-6.12-amd64 linux-headers-6.12-amd64)
# DKMS runs depmod, which would take minutes over all the modules in a guest.
KEPT_MODULES=('virtio*' ext4 jbd2 mbcache 'crc*' veth 'autofs*' efivarfs)

# in_root DIR COMMAND...
# The mounts and any stray process end with the command.
in_root()
{
	# shellcheck disable=SC2016 # the inner shell expands these
	unshare --mount --pid --fork --kill-child sh -ec '
		mount -t proc proc "$0/proc"
		mount -t tmpfs tmpfs "$0/run"
		exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
			${http_proxy:+"http_proxy=$http_proxy"} "$@"' "$@"
}

bootstrap_root()
{
	local root=$1 mirror

	say "making a Debian root in $root; this takes a while, once"
	mirror=$(debian_sources | awk '$3 == "bookworm" { print $2; exit }')
	debootstrap --variant=minbase bookworm "$root" "$mirror" >/dev/null
	debian_sources >"$root/etc/apt/sources.list"
	cp /etc/hosts "$root/etc/hosts"
	echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
	echo 'APT::Install-Recommends "false";' >"$root/etc/apt/apt.conf.d/no-recommends"
	mkdir -p "$root/etc/initramfs-tools/conf.d"
	echo MODULES=list >"$root/etc/initramfs-tools/conf.d/small"
	printf '%s\n' virtio_pci virtio_blk crc32c_generic ext4 >"$root/etc/initramfs-tools/modules"

	in_root "$root" apt-get -qq update
	in_root "$root" apt-get -qq -y -o Dpkg::Options::=--force-confold install \
		systemd-sysv dbus udev linux-image-amd64 linux-headers-amd64 dkms \
		busybox iproute2 iputils-ping >/dev/null
	in_root "$root" apt-get clean
	in_root "$root" apt-get -qq -y --download-only install "${UPGRADE_PACKAGES[@]}"
}

# Prints the directory of the cached root, which must not be changed.
clean_root()
{
	local dir hash

	need debootstrap:debootstrap
	hash=$({
		require_version linux-image-amd64
		require_version "${UPGRADE_PACKAGES[0]}"
		declare -f bootstrap_root
	} | sha256sum)
	dir=$CACHE/debian-${hash:0:12}
	cached "$dir" bootstrap_root "$dir/root"
	echo "$dir/root"
}

# copy_root DIR
copy_root()
{
	local clean files=("${KEPT_MODULES[@]/%/.ko*}")

	[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
	is_debian_12 || die "this test needs Debian 12"
	need rsync:rsync
	clean=$(clean_root)
	rsync -aH "${files[@]/#/--include=}" --exclude='*.ko' "$clean/" "$1"
	printf '%s\n' 'path-exclude=*.ko' 'path-exclude=*.ko.xz' "${files[@]/#/path-include=*/}" \
		>"$1/etc/dpkg/dpkg.cfg.d/few-modules"
	echo 'Dpkg::Use-Pty "0";' >"$1/etc/apt/apt.conf.d/no-terminal"
	mkdir "$1/test"
}
