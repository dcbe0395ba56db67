# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # run.sh sets root and work
#
# Turns the Debian root in $root into a machine that boots with systemd.

BOOT_SECONDS=${BOOT_SECONDS:-2400}
KERNEL_OPTIONS="root=/dev/vda rw console=ttyS0 loglevel=5 panic=-1 no_timer_check"
KERNEL_OPTIONS+=" mitigations=off no5lvl cryptomgr.notests fsck.mode=skip"

# DKMS compiles here, because an emulated compiler is ten times as slow. The guest
# installs bloomnf-tools itself; it has no network, so it finds the dependencies in place.
install_module_and_upgrade_kernel()
{
	local depends

	cp "$TOP"/build/bloomnf-*.deb "$root/test/"
	depends=$(dpkg-deb -f "$root"/test/bloomnf-tools_*.deb Depends | sed 's/bloomnf-dkms[^,]*,//')
	in_root "$root" apt-get -qq -y satisfy "$depends" >/dev/null
	in_root "$root" sh -c 'apt-get -qq -y install /test/bloomnf-dkms_*.deb' >/dev/null
	in_root "$root" apt-get -qq -y --no-download install "${UPGRADE_PACKAGES[@]}" >/dev/null
}

# The guest has no network, so it finds in place what "make install-deb" would fetch.
add_user_with_a_clone()
{
	in_root "$root" apt-get -qq -y install sudo mokutil build-essential pkgconf debhelper dh-dkms \
		{lib{mnl,json-c,maxminddb,expat1,archive,curl4-openssl},zlib1g}-dev ca-certificates curl >/dev/null
	git clone -q "file://$TOP" "$root/test/admin/bloomnf"
	in_root "$root" useradd -M -d /test/admin -s /bin/bash admin
	in_root "$root" chown -R admin: /test/admin
	echo 'admin ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/admin"
}

add_guest_tests()
{
	(cd "$TOP" && cp --parents debian/install-packages selftests/harness/{guest,host,lib}.sh \
		selftests/packaging/{guest,readme}.sh "$root/test/")
	cp "$TOP/selftests/packaging/selftest.service" "$root/etc/systemd/system/"
	in_root "$root" systemctl -q enable selftest systemd-networkd
	in_root "$root" systemctl -q mask serial-getty@ttyS0 getty.target e2scrub_reap \
		{apt-daily,apt-daily-upgrade,dpkg-db-backup,e2scrub_all,fstrim}.timer \
		systemd-networkd-wait-online
	echo 'nameserver 127.0.0.1' >"$root/etc/resolv.conf"
	echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
	echo guest >"$root/etc/hostname"
}

make_disk()
{
	need_guest_tools e2fsprogs:mke2fs
	rm -r "$root"/var/lib/apt/lists/* "$root"/var/cache/apt/*
	mke2fs -q -t ext4 -d "$root" "$work/disk" 4G
}

# run_machine QEMU_ARGUMENT...
# Standard input is the console's keyboard. A reboot ends QEMU. Firmware shows GRUB
# only disks that have a bootindex.
run_machine()
{
	: >"$work/tap"
	timeout --foreground -k 5 "$BOOT_SECONDS" qemu-system-x86_64 -nodefaults -nic none \
		-display none -no-reboot -machine q35 -accel tcg -cpu max -smp 1 -m 1536 \
		-drive "if=none,id=disk,format=raw,cache=unsafe,file=$work/disk" \
		-device virtio-blk-pci,drive=disk,bootindex=2 -serial stdio -serial "file:$work/tap" \
		"$@" >"$work/console"
}

# check_phase PHASE QEMU_STATUS
check_phase()
{
	# Firmware writes to every serial port.
	tr -d '\r' <"$work/tap" | sed -n '/TAP version/,$ { s/.*TAP version/TAP version/; p }' >"$1.log"
	sed 's/^/# /' "$1.log" >&3
	echo "# exit status $2" >>"$1.log"

	! kernel_reports "$work/console" || fail "the kernel reported the problem above"
	! grep -ai 'ordering cycle' "$work/console" || fail "the units' order is circular"
	awk -f "$TOP/selftests/harness/summary.awk" "$1.log" || fail "$(console_tail "$work/console")"
}

# boot SERIES PHASE [KERNEL_ARGUMENT]
# Runs a phase of guest.sh, which ends with a proper reboot.
boot()
{
	local kernel status=0

	kernel=$(echo "$root/boot/vmlinuz-$1".*)
	run_machine -kernel "$kernel" -initrd "${kernel/vmlinuz-/initrd.img-}" \
		-append "$KERNEL_OPTIONS systemd.setenv=PHASE=$2 ${3-}" </dev/null || status=$?
	check_phase "$2" $status
}
