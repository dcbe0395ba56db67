# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# build_history_programs DIR
# Leaves bloomnfctl and the programs of this directory there.
build_history_programs()
{
	local name tree=$TOP/build/tools flags=(-O2)

	if [ "${SANITIZE-}" = yes ]; then
		tree+=-sanitized
		flags=(-O1 -g1 "${SANITIZER_FLAGS[@]}" "${SANITIZER_LIBS[@]}")
	fi
	build_tool "$1" || return
	for name in model simulate; do
		flock "$tree.lock" gcc -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
			-I"$TOP/userspace" -I"$TOP/kmod" "${flags[@]}" "$TOP/selftests/history/$name.c" \
			"$tree/userspace/layers.a" -lsqlite3 -o "$1/$name" || return
	done
}
