#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The readers of iptables and nftables against those programs. SEED and ROUNDS vary the rules.
. "$TOP/selftests/integration/setup.sh"

what_is_listed_is_what_is_dropped_by()
{
	modprobe tun
	timeout 3000 unshare --net python3 "$TOP/selftests/integration/firewalls.py" "$1" "${SEED:-1}" \
		"${ROUNDS:-8}"
}

run_cases 'what_is_listed_is_what_is_dropped_by '{iptables,nft}
