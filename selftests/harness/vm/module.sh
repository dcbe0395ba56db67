#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: module.sh [-C DIR] [-o OUTPUT] KERNEL [MAKE_ARGUMENT...]
#
# Builds modules for KERNEL (see kernel.sh) under build/ or $MODULE_TREES, and prints their paths.
#
#   -C DIR     the directory in the checkout whose Kbuild to use; the top by default
#   -o OUTPUT  copy the modules there, out of reach of the next build
#
# With WERROR=yes in the environment, the warnings of W=1 are errors.
set -euo pipefail
. "$(dirname "$0")/../host.sh"

subdir='' output=''
while getopts C:o: option; do
	case $option in
	C) subdir=$(realpath -e --relative-to="$TOP" "$OPTARG") ;;
	o) output=$(realpath -m "$OPTARG") ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))
[ $# -ge 1 ] || usage

need gcc:gcc make:make pahole:pahole
kernel=$("$VM/kernel.sh" "$1")
shift
[ -e "$kernel/build/Makefile" ] || die "$kernel/build has no kernel headers; please install them"
if grep -qsx CONFIG_UML=y "$kernel/build/.config"; then
	set -- ARCH=um "$@"
elif grep -qsx CONFIG_FAILSLAB=y "$kernel/build/.config"; then
	set -- "CFLAGS_kmod/util/counters.o=-include $TOP/selftests/harness/vm/failing_percpu.h" "$@"
fi

[ "${WERROR-}" != yes ] || set -- W=1 KCFLAGS=-Werror "$@"

# Other arguments give other objects, which get a tree of their own.
tree=${MODULE_TREES:-$TOP/build}/${kernel##*/}
[ $# = 0 ] || tree+=-$(cksum <<<"$*" | cut -d' ' -f1)
mkdir -p "$tree"
exec 9>"$tree.lock"
flock 9

cd "$TOP"
find Kbuild VERSION kmod "${subdir:-kmod}" -type f ! -name '*.mod.c' \
	\( -name '*.[ch]' -o -name Kbuild -o -name VERSION \) | link_files "$tree"
dir=$tree${subdir:+/$subdir}
(cd "$dir" && "$TOP/kmod/build.sh" "$kernel/build" -s -j"$(nproc)" "$@") >&2 9>&-

for module in "$dir"/*.ko; do
	if [ "$output" ]; then
		install -D -m 644 -t "$output" "$module"
		module=$output/${module##*/}
		# A guest loads it for each case, and nine tenths of it would be DWARF.
		strip -g "$module"
	fi
	echo "$module"
done
