#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [TEST...]
#
# Tests what an administrator installs. All but the first three need root.
#
#   destdir    "make install" and "make uninstall" with DESTDIR and PREFIX
#   rpm        the RPM packages have what "make install" has, and their scripts parse
#   clone      "make demo" in a fresh clone of the last commit
#   dkms       "make install" and "make uninstall" in a clean Debian root
#   apt        the manual's command for packages built elsewhere, in such a root
#   readme     the README's two commands in a systemd guest, then Secure Boot and a purge
#   packages   the packages under systemd: reboots, a kernel upgrade, failures, a purge
set -uo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"
. "$TOP/selftests/harness/vm/console.sh"
. "$TOP/selftests/packaging/root.sh"
. "$TOP/selftests/packaging/machine.sh"
. "$TOP/selftests/packaging/secure_boot.sh"

test_destdir()
{
	local root="$work/a root" variables left
	local action=$root/etc/fail2ban/action.d/bloomnf.conf

	variables=(DESTDIR="$root" PREFIX=/opt/b)
	build_tool "$work"
	make -s -C "$TOP" install "${variables[@]}"
	"$root/opt/b/sbin/bloomnfctl" --version
	grep -x 'ExecStart=/opt/b/libexec/bloomnf/bloomnf-service start' \
		"$root/opt/b/lib/systemd/system/bloomnf.service"
	test -s "$root/usr/src/bloomnf-$(<"$TOP/VERSION")/dkms.conf"
	! grep -rIE "@[A-Z]+@|$root" "$root" || die "these files have wrong paths"
	left=$(cd "$root" && find . -type f | grep -vE '^./(opt/b|usr/src|etc)/') || true
	[ ! "$left" ] || die "outside the PREFIX: $left"

	echo '# mine' >>"$action"
	make -s -C "$TOP" install "${variables[@]}"
	make -s -C "$TOP" uninstall "${variables[@]}"
	grep -x '# mine' "$action"
	rm "$action"

	make -s -C "$TOP" install "${variables[@]}"
	make -s -C "$TOP" uninstall "${variables[@]}"
	left=$(cd "$root" && find . ! -type d -o -name '*bloomnf*')
	[ ! "$left" ] || die "left behind: $left"
}

test_rpm()
{
	local package script

	"$TOP/rpm/build-packages"
	install_tools "$work/expected"
	make -s -C "$TOP" install-source DESTDIR="$work/expected"
	mkdir "$work/found"
	for package in "$TOP"/build/bloomnf-*.rpm; do
		rpm2cpio "$package" | (cd "$work/found" && cpio -id --quiet)
		script=$(rpm -qp --qf '%{POSTIN}\n%{POSTTRANS}\n%{PREUN}\n%{POSTUN}\n' "$package")
		[[ $script = *bloomnf* && $script != *%\{* ]] || die "wrong scripts: $script"
		sh -n <<<"$script"
	done
	rm -r "$work"/found/usr/share/{doc,licenses}
	diff <(cd "$work/expected" && find . -type f -printf '%f\n' | sort) \
		<(cd "$work/found" && find . -type f -printf '%f\n' | sed 's/\.gz$//' | sort)
	"$work/found/usr/sbin/bloomnfctl" --version
	succeeds rpm -qp --requires "$TOP"/build/bloomnf-tools-*.rpm
	says 'libmnl\.so' bloomnf-dkms
}

test_clone()
{
	git clone -q "file://$TOP" "$work/clone"
	make -s -C "$work/clone" demo
}

test_dkms()
{
	local left

	copy_root "$root"
	tar -C "$TOP" -c --exclude=./{.git,build} --exclude='*.[od]' . | tar -C "$root/test" -x
	in_root "$root" apt-get -qq -y install gcc \
		{lib{c6,mnl,json-c,maxminddb,expat1,archive,curl4-openssl},zlib1g}-dev >/dev/null
	in_root "$root" make -s -C /test install
	echo '#error broken' >>"$root/test/kmod/main.c"
	! in_root "$root" make -s -C /test install || die "a module that does not build was installed"
	in_root "$root" dkms status | grep 'bloomnf.*installed'
	left=$(in_root "$root" sh -c 'systemd-analyze verify --man=no /usr/local/lib/systemd/*/* 2>&1')
	[ ! "$left" ] || die "$left"
	in_root "$root" systemctl enable bloomnf
	in_root "$root" systemctl disable bloomnf
	in_root "$root" make -s -C /test uninstall
	left=$(find "$root" -path "$root/test" -prune -o -path "$root/*bloomnf*" -print)
	[ ! "$left" ] || die "left behind: $left"
}

test_apt()
{
	local command

	command=$(grep -m1 '^sudo apt install .*\.deb$' "$TOP/docs/install.md")
	"$TOP/debian/build-packages"
	copy_root "$root"
	cp "$TOP"/build/bloomnf-*.deb "$root/test/"
	in_root "$root" sh -c "cd /test && ${command#sudo } -y" >/dev/null
	in_root "$root" dkms status | grep 'bloomnf.*installed'
	in_root "$root" systemctl is-enabled bloomnf
}

test_readme()
{
	copy_root "$root"
	add_user_with_a_clone
	add_guest_tests
	make_disk
	prepare_secure_boot
	boot 6.1 readme
	boot_securely 6.1 refused
	enrol_key
	boot_securely 6.1 enrolled
}

test_packages()
{
	"$TOP/debian/build-packages"
	copy_root "$root"
	install_module_and_upgrade_kernel
	add_guest_tests
	make_disk
	boot 6.1 install
	boot 6.12 service
	boot 6.12 masked systemd.mask=bloomnf.service
	boot 6.12 missing
}

[ $# != 0 ] || set -- destdir rpm clone dkms apt readme packages
for name; do
	declare -F "test_$name" >/dev/null || usage
done

# A root and its disk take gigabytes, which /tmp may not have.
before_case()
{
	work=$WORK/work root=$WORK/work/root
	rm -rf "$work"
	mkdir "$work"
}

TMPDIR=/var/tmp run_cases "${@/#/test_}"
