#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [TEST...]
#
# Tests what an administrator installs; by default all down to "packages". From "systemd" on,
# they need root.
#
#   destdir    "make install" and "make uninstall" with DESTDIR and PREFIX
#   rpm        the RPM packages have what "make install" has, and their scripts parse
#   btf        XDP with headers that have no vmlinux
#   systemd    lintian; the tools' package under systemd: feeds, power cuts, restarts, failures
#   selinux    the RPM's policy module, with Debian's reference policy
#   dkms       "make install" and "make uninstall" in a clean Debian root
#   apt        the manual's command for packages built elsewhere, in such a root
#   readme     the README's two commands in a systemd guest, then Secure Boot and a purge
#   packages   both packages under systemd: an upgrade of them and of the kernel, a purge
#
#   bookworm, trixie   the README's commands in a clean root of that release
#   sid                likewise, and a build without a warning
#   newest             the kselftests on Debian's newest kernel
set -uo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"
. "$TOP/selftests/harness/vm/console.sh"
. "$TOP/selftests/packaging/root.sh"
. "$TOP/selftests/packaging/machine.sh"
. "$TOP/selftests/packaging/secure_boot.sh"
. "$TOP/selftests/packaging/distros.sh"

test_destdir()
{
	local root="$work/a root" variables left
	local action=$root/etc/fail2ban/action.d/bloomnf.conf

	variables=(DESTDIR="$root" PREFIX=/opt/b)
	need_tool_libraries lowdown:lowdown
	make -s -C "$TOP" install "${variables[@]}"
	"$root/opt/b/sbin/bloomnfctl" --version
	grep -x 'ExecStart=/opt/b/libexec/bloomnf/bloomnf-service start' \
		"$root/opt/b/lib/systemd/system/bloomnf.service"
	grep -F '/opt/b/libexec/bloomnf/bloomnf\-service' "$root/opt/b/share/man/man8/bloomnf.service.8"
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
	make -s -C "$TOP" install-source install-manual DESTDIR="$work/expected"
	mkdir "$work/found"
	for package in "$TOP"/build/bloomnf-*.rpm; do
		rpm2cpio "$package" | (cd "$work/found" && cpio -id --quiet)
		script=$(rpm -qp --qf '%{POSTIN}\n%{POSTTRANS}\n%{PREUN}\n%{POSTUN}\n' "$package")
		[[ $script = *bloomnf* && $script != *%\{* ]] || die "wrong scripts: $script"
		sh -n <<<"$script"
	done
	rm -r "$work"/found/usr/share/{doc,licenses} "$work/found/usr/share/selinux/packages/bloomnf.cil"
	diff <(cd "$work/expected" && find . -type f -printf '%f\n' | sort) \
		<(cd "$work/found" && find . -type f -printf '%f\n' | sed 's/\.gz$//' | sort)
	"$work/found/usr/sbin/bloomnfctl" --version
	succeeds rpm -qp --requires "$TOP"/build/bloomnf-tools-*.rpm
	says 'libmnl\.so' bloomnf-dkms
}

# As Ubuntu's, Fedora's and RHEL's. The guest then has neither that file nor the image.
test_btf()
{
	local kernel bare=$work/bare

	rm -rf "$TOP"/build/bare*
	kernel=$("$VM/kernel.sh" 6.12)
	mkdir -p "$bare/usr/src/headers"
	ln -s "$kernel"/{boot,lib,vmlinuz} "$bare/"
	ln -s usr/src/headers "$bare/build"
	find "$kernel/build/" -mindepth 1 -maxdepth 1 ! -name vmlinux -exec ln -s -t "$bare/build" {} +
	"$VM/boot.sh" "$bare" sh -ec "ip link add wan0 type veth && bloomnfctl attach --mode xdp wan0
		rm $bare/boot $bare/lib
		mount -t tmpfs none /lib/modules
		$TOP/kmod/find-btf.sh $bare/build | cmp - /sys/kernel/btf/vmlinux"

	rm "$TOP"/build/bare*/bloomnf.ko
	mkdir "$work/bin"
	# shellcheck disable=SC2016 # for a pahole that cannot make BTF
	printf '#!/bin/sh\n[ "$1" != -J ] && exec %s "$@"\n' "$(command -v pahole)" |
		install /dev/stdin "$work/bin/pahole"
	PATH=$work/bin:$PATH succeeds "$VM/module.sh" "$bare"
	says 'again without BTF'
	test -s "$out"
}

# The module is built here, so that no time goes into DKMS.
test_systemd()
{
	"$TOP/debian/build-packages" --lintian
	copy_machine_with_module
	add_guest_tests
	make_disk
	boot 6.12 install
	boot 6.12 service
	boot 6.12 masked systemd.mask=bloomnf.service
}

test_selinux()
{
	"$TOP/debian/build-packages"
	copy_machine_with_module selinux-policy-default
	in_root "$root" sh -c 'dpkg -i --ignore-depends=bloomnf-dkms /test/bloomnf-tools_*.deb' >/dev/null
	add_guest_tests
	cp "$TOP/rpm/bloomnf.cil" "$root/test/"
	in_root "$root" sh -ec 'cd /etc/selinux/default
		cp policy/policy.* /test/policy-without
		semodule -X 200 -i /test/bloomnf.cil
		setfiles -F -m -e /proc -e /run contexts/files/file_contexts /'
	make_disk
	boot 6.12 selinux 'security=selinux enforcing=0'
}

test_dkms()
{
	local left

	copy_root "$root"
	tar -C "$TOP" -c --exclude=./{.git,build} --exclude='*.[od]' . | tar -C "$root/test" -x
	install_in "$root" gcc lowdown zlib1g-dev \
		lib{c6,mnl,json-c,maxminddb,expat1,archive,seccomp,smartcols,sqlite3,curl4-openssl}-dev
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
	add_user_and_build_tools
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
	add_last_release
	install_module_and_upgrade_kernel
	add_guest_tests
	make_disk
	boot 6.1 upgrade
	boot 6.12 upgraded
	boot 6.12 missing
}

[ $# != 0 ] || set -- destdir rpm btf systemd selinux dkms apt readme packages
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
