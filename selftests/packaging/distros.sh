# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # run.sh sets root and work
#
# The README's commands, typed by a user who has only sudo, make and a clone of the last commit.

# as_user COMMAND
as_user()
{
	note "$1"
	in_root "$root" runuser -w http_proxy -l admin -c "cd bloomnf && $1" &>"$work/log" ||
		fail "$(grep -v '\] ok ' "$work/log" | tail -n 100)"
	! grep -E '^[0-9]+ passed' "$work/log" >"$work/totals" || note "$(<"$work/totals")"
}

# from_readme REGEX
from_readme()
{
	local command

	command=$(grep -m1 -oE "^$1" "$root/test/admin/bloomnf/README.md")
	as_user "$command"
}

# fresh_root SUITE
fresh_root()
{
	[ "$(id -u)" = 0 ] || die "this test needs root, for debootstrap and chroot"
	bootstrap "$root" "$1"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
	add_user_with_a_clone "$root"
}

# A root has this machine's kernel, so uname pretends that it has booted its own.
install_a_kernel()
{
	install_in "$root" linux-image-amd64
	release=$(ls "$root/lib/modules")
	in_root "$root" dpkg-divert --quiet --rename --divert /usr/bin/uname.real /usr/bin/uname
	install /dev/stdin "$root/usr/bin/uname" <<-EOF
		#!/bin/sh
		[ "\$*" != -r ] || exec echo $release
		exec uname.real "\$@"
	EOF
}

# The packages come first, while nothing else has installed what they need.
packages_install()
{
	local release

	install_a_kernel
	from_readme 'make install-deb'
	in_root "$root" dkms status | grep -F "$release" | grep 'bloomnf.*installed'
	in_root "$root" bloomnf-feeds list >/dev/null
}

test_bookworm()
{
	fresh_root bookworm
	packages_install
	from_readme 'make demo'
	from_readme 'make test\>'
}

test_trixie()
{
	fresh_root trixie
	from_readme 'make demo'
	packages_install
	from_readme 'make test\>'
}

test_newest()
{
	fresh_root trixie
	as_user 'selftests/harness/vm/kernel.sh newest'
	note "$(tail -n 1 "$work/log")"
	as_user "WERROR=yes selftests/harness/run.sh 'kselftests newest '{kernel,cli}"
}

test_sid()
{
	fresh_root sid
	packages_install
	note "$(in_root "$root" sh -c 'gcc --version; ldd --version; uname -r' | grep -E '^(gcc|ldd|[0-9])')"
	as_user 'make -s -j2 W=1 WERROR=1'
	[ ! -s "$work/log" ] || fail "$(<"$work/log")"
	from_readme 'make demo'
}
