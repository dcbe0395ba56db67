#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh KERNEL TEST...
#
# Tests the service, the feeds, the backends and the manual's examples in a guest. A TEST is the
# name of a file here. The daemons are only unpacked: installing them would start them.
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"

PACKAGES=(fail2ban sshguard crowdsec crowdsec-custom-bouncer ulogd2 libnfnetlink0
	libnetfilter-{acct1,conntrack3,log1} openssh-server libwrap0 dropbear-bin libtom{crypt,math}1)

unpack_daemons()
{
	unpack "$1" "${PACKAGES[@]}"
	/usr/bin/python3 -m compileall -q "$1/usr/lib/python3"
}

find_daemons()
{
	local package hash dir

	hash=$(for package in "${PACKAGES[@]}"; do require_version "$package"; done | sha256sum)
	dir=$CACHE/daemons-${hash:0:12}
	cached "$dir" unpack_daemons "$dir"
	echo "$dir"
}

[ $# -ge 2 ] || usage
has_apt || die "these tests use Debian's packages of ${PACKAGES[*]}"
need curl:curl openssl:openssl python3:python3 libsqlite3-0:sqlite3.h faketime:faketime wireguard-tools:wg zip:zip
[[ " $* " != *' feed_sandbox '* ]] || need bzip2:bzip2 xz-utils:xz zstd:zstd
[[ " $* " != *' system_log '* ]] || need systemd:journalctl
[[ " $* " != *' firewalls '* ]] || need iptables:iptables-nft
[[ " $* " != *' logins '* ]] || need openssh-client:ssh tmux:tmux screen:screen
daemons=$(find_daemons)
installed=$(mktemp -d -t bloomnf.XXXXXX)
trap 'rm -rf "$installed"' EXIT
install_tools "$installed"
if [[ " $* " = *' offload '* ]]; then
	need clang:clang
	# shellcheck disable=SC2016 # Markdown's backquotes
	sed -n '/^```c$/,/^```/{/^```/!p}' "$TOP/docs/floods.md" |
		clang -O2 -g -Wall -Werror -target bpf -I"/usr/include/$(gcc -dumpmachine)" -x c -c - \
			-o "$installed/example.o"
fi

tests=()
for name in "${@:2}"; do
	tests+=("$TOP/selftests/integration/${name%.sh}.sh")
done
VOLUME=small "$VM/kselftest.sh" "$1" "${tests[@]}" -- -e "DAEMONS=$daemons" -e "INSTALLED=$installed" \
	-e "SEED=${SEED-}" -e "ROUNDS=${ROUNDS-}"
