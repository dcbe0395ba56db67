# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# See properties.c. SEED=N tries other input.

property()
{
	[ -x properties ] ||
		cc -O1 -g -Wall -Wextra -fsanitize=address,undefined -fno-sanitize-recover=all \
			-D_GNU_SOURCE -I "$TOP/userspace" -I "$TOP/kmod" -o properties "$HERE/properties.c" \
			"$TOP"/userspace/{cli/{program,utf8}.c,lib/*.c}
	./properties "$1" "${SEED:-1}"
}

for name in merge unite subtract query cover sort text duration; do
	check "$name" property "$name"
done
