# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # system.sh sets root and work
#
# Turns the Debian root in $root into a machine that boots with systemd.

BOOT_SECONDS=${BOOT_SECONDS:-1200}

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
	rm -r "$root"/var/lib/apt/lists/* "$root"/var/cache/apt/*
}

add_guest_tests()
{
	(cd "$TOP" && cp --parents debian/install-packages selftests/{lib.sh,vm/host.sh} \
		selftests/system/guest.sh "$root/test/")
	cp "$TOP/selftests/system/selftest.service" "$root/etc/systemd/system/"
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
	mke2fs -q -t ext4 -d "$root" "$work/disk" 4G
}

# boot SERIES PHASE [KERNEL_ARGUMENT]
# Runs a phase of guest.sh, which ends with a proper reboot; QEMU exits instead.
boot()
{
	local options="root=/dev/vda rw console=ttyS0 loglevel=5 panic=-1 no_timer_check"
	local kernel status=0 start=$SECONDS

	options+=" mitigations=off no5lvl cryptomgr.notests fsck.mode=skip"
	kernel=$(echo "$root/boot/vmlinuz-$1".*)
	: >"$work/tap"
	timeout --foreground -k 5 "$BOOT_SECONDS" qemu-system-x86_64 -nodefaults -nic none \
		-display none -no-reboot -machine q35 -accel tcg -cpu max -smp 2 -m 1536 \
		-kernel "$kernel" -initrd "${kernel/vmlinuz-/initrd.img-}" \
		-drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" \
		-append "$options systemd.setenv=PHASE=$2 ${3-}" \
		-serial "file:$work/console" -serial "file:$work/tap" || status=$?
	tr -d '\r' <"$work/tap" | tee "$work/output"
	say "phase $2 took $((SECONDS - start)) seconds"

	! kernel_reports "$work/console" || die "the kernel reported the problem above"
	! grep -ai 'ordering cycle' "$work/console" || die "the units' order is circular"
	[ $status = 0 ] || tail -n 30 "$work/console"
	{ sed 's/^/# /' "$work/output" && echo "ok 1 $2"; } | tap_verdict - 1 $status
}
