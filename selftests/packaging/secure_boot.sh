# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # run.sh sets root and work
#
# Boots machine.sh's machine as a PC with Secure Boot does: firmware that trusts Microsoft's
# keys, then Debian's shim, GRUB and kernel. They are only unpacked, never installed here.

LOADERS=(ovmf shim-signed shim-helpers-amd64-signed grub-efi-amd64-signed)
MOK_PASSWORD=selftest

prepare_secure_boot()
{
	local efi=$work/esp/EFI

	unpack "$work/loaders" "${LOADERS[@]}"
	cp "$work/loaders/usr/share/OVMF/OVMF_VARS_4M.ms.fd" "$work/variables"
	cd "$work/loaders/usr/lib" || return
	install -D shim/shimx64.efi.signed "$efi/BOOT/BOOTX64.EFI"
	install -D shim/mmx64.efi.signed "$efi/BOOT/mmx64.efi"
	install -D grub/x86_64-efi-signed/grubx64.efi.signed "$efi/BOOT/grubx64.efi"
	mkdir "$efi/debian"
	cd "$OLDPWD" || return
}

run_securely()
{
	run_machine -machine smm=on -global cfi.pflash01.secure=on \
		-drive "if=pflash,format=raw,readonly=on,file=$work/loaders/usr/share/OVMF/OVMF_CODE_4M.ms.fd" \
		-drive "if=pflash,format=raw,file=$work/variables" \
		-drive "if=none,id=esp,format=raw,readonly=on,file=fat:$work/esp" \
		-device virtio-blk-pci,drive=esp,bootindex=0,addr=10
}

# boot_securely SERIES PHASE
boot_securely()
{
	local kernel status=0

	kernel=$(cd "$root" && echo "boot/vmlinuz-$1".*)
	cat >"$work/esp/EFI/debian/grub.cfg" <<-EOF
		search --set --file /$kernel
		linux /$kernel $KERNEL_OPTIONS systemd.setenv=PHASE=$2 \
			systemd.setenv=MOK_PASSWORD=$MOK_PASSWORD
		initrd /${kernel/vmlinuz-/initrd.img-}
		boot
		halt
	EOF
	run_securely </dev/null || status=$?
	check_phase "$2" $status
}

# answer PROMPT KEY...
answer()
{
	local deadline=$((SECONDS + 120)) key

	until grep -aqF "$1" "$work/console"; do
		((SECONDS < deadline)) || die "the console never showed '$1'"
		sleep 0.2
	done
	for key in "${@:2}"; do
		sleep 0.5
		printf %b "$key"
	done
}

# What the manual asks of the user at the console, after mokutil --import
enrol_key()
{
	# shellcheck disable=SC2034 # machine.sh uses BOOT_SECONDS
	local down='\e[B' enter='\r' BOOT_SECONDS=240

	: >"$work/console"
	{
		answer 'Press any key' ' '
		answer 'Enroll MOK' "$down" $enter
		answer 'View key 0' "$down" $enter
		answer 'Enroll the key' "$down" $enter
		answer 'Password' $MOK_PASSWORD $enter
		answer 'Reboot' $enter
	} | run_securely
}
