#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [CHECK...]
#
# Runs these checks, or all of them. Any finding is a failure.
#
#   license      every source file has an SPDX tag
#   format       clang-format
#   shell        shellcheck
#   python       flake8, and mypy on the benchmarks
#   spec         the netlink spec against the kernel's schema and the uAPI header
#   monitoring   promtool, on the alert rules and the dashboard's queries
#   layers       what each folder may include or call, and its row in docs/architecture.md
#   manual       the links in the Markdown files, and the manual pages that are made of them
#   checkpatch   checkpatch.pl --strict, on the module
#   sparse       sparse and W=1, on the module for Linux 6.1, or for $KERNEL
#   warnings     W=1 for Linux 6.12 or $KERNEL, and -Wall -Wextra for all user space
#   tidy         clang-tidy, on all user space
set -euo pipefail
. "$(dirname "$0")/../harness/host.sh"
. "$TOP/selftests/harness/lib.sh"

USER_FLAGS=(-std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 '-DVERSION="0"' -DHAVE_LIBBPF
	-Iuserspace -Ikmod)

# Tracked and new files, but not what is built
files()
{
	local file

	git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
		[ ! -f "$file" ] || echo "$file"
	done
}

shell_files()
{
	files | xargs -d '\n' awk 'FNR == 1 && /^#!.*(\/| )(ba)?sh$/ || /^# shellcheck shell=/ ||
		FILENAME ~ /\.(ba)?sh$/ { print FILENAME; nextfile } FNR > 5 { nextfile }'
}

# A directory with a Kbuild holds kernel code.
userspace_c_files()
{
	files 'userspace/*.c'
	files 'selftests/*.c' | while read -r file; do
		[ -e "${file%/*}/Kbuild" ] || echo "$file"
	done
}

in_parallel()
{
	xargs -d '\n' -P "$(nproc)" -n "$@"
}

check_license()
{
	local untagged

	untagged=$({
		files '*.[ch]' '*.py' '*.yaml' '*.cil' '*.mk' '*Makefile' '*Kbuild'
		shell_files
	} | xargs -d '\n' grep -L 'SPDX-License-Identifier: .*GPL-2.0' || true)
	[ -z "$untagged" ] || die "no SPDX tag in: $untagged"
}

check_format()
{
	need clang-format:clang-format
	files '*.[ch]' | in_parallel 50 clang-format --dry-run --Werror
}

check_shell()
{
	need shellcheck:shellcheck
	shell_files | in_parallel 10 shellcheck --format gcc
}

check_python()
{
	need flake8:flake8 mypy:mypy
	files '*.py' | xargs -d '\n' flake8 --max-line-length 100
	# Debian 12's matplotlib has no type annotations.
	files 'selftests/bench/*.py' |
		xargs -d '\n' mypy --strict --ignore-missing-imports --no-error-summary \
			--cache-dir build/mypy
}

check_spec()
{
	need gcc:gcc python3:python3 python3-yaml:python3 python3-jsonschema:jsonschema
	/usr/bin/python3 -B selftests/lint/spec.py "$("$VM/kernel.sh" source)" \
		kmod/uapi/bloomnf.{yaml,h} | gcc -fsyntax-only -x c -
}

check_monitoring()
{
	local promtool

	need jq:jq
	promtool=$(find_promtool)
	"$promtool" check rules --lint-fatal userspace/monitoring/alerts.yaml
	"$promtool" test rules selftests/lint/alerts_test.yaml
	jq '{groups: [{name: "dashboard", rules: [.panels[] | "panel\(.id)" as $panel | .targets[] |
		{record: ($panel + .refId), expr}]}]}' userspace/monitoring/dashboard.json >"$WORK/queries"
	"$promtool" check rules "$WORK/queries"
}

# forbid REGEX PATH...
forbid()
{
	exits 1 grep -rnE --include='*.[ch]' "$@"
}

# includes_only FOLDER REGEX
includes_only()
{
	exits 1 grep -rnP --include='*.[ch]' "#include \"(?!($2)[/\"])" "userspace/$1"
}

check_layers()
{
	local program folder above=kmod below="" changes='add|del|set|flush|destroy|stage|commit|restore|confirm|zero|rebuild'

	changes+='|attach|detach'
	for folder in control change datapath state added filter policy loaded util; do
		forbid "#include \"($above)/" "kmod/$folder"
		above+="|$folder"
	done
	forbid 'sk_buff|nf_hook_state' kmod/{change,state,added,filter,loaded,policy,util}
	# tsort fails on a circle. A source and its headers count as one.
	grep -r --include='*.[ch]' '^#include "' kmod |
		sed -E 's|^kmod/(.*)\..:#include "(.*)\.h"|\1 \2|; s|/rank|/ranges|g' |
		tsort >/dev/null
	for program in bloomnfctl feeds integrations recorder; do
		includes_only "$program" "$program|change|history|import|cli|lib"
		forbid "\\<client_($changes)[a-z_]*\\(" "userspace/$program"
	done
	for folder in util config state sandbox lists refresh cmd; do
		below+="|feeds/$folder"
		includes_only "feeds/$folder" "feeds/helpers/protocol.h|change|import|cli|lib$below"
	done
	below=
	includes_only change 'change|import|cli|lib'
	includes_only history 'history|cli/program.h|cli/service.h|lib'
	includes_only import 'import|cli/program.h|lib'
	for folder in io lex select parser formats detect; do
		below+="|import/$folder"
		includes_only "import/$folder" "cli/program.h|lib$below"
	done
	includes_only cli 'cli|lib'
	includes_only lib 'lib|policy|uapi'
	forbid '\<(stdout|stderr)[,)]|\<(printf|puts|exit|errx?|abort)\(' userspace/lib
	# shellcheck disable=SC2016 # Markdown's backquotes
	diff <(files {kmod,userspace,selftests}'/*/*' | cut -d/ -f1,2 | sort -u) \
		<(sed -En 's/^\| `([a-z]+\/[a-z]+)\/` .*/\1/p' docs/architecture.md | sort)
}

check_manual()
{
	local page

	need python3:python3 make:make lowdown:lowdown man-db:man groff-base:groff
	files '*.md' | xargs -d '\n' python3 -B selftests/lint/links.py
	make -s install-manual MANDIR="$WORK/man"
	for page in "$WORK"/man/man8/*; do
		lexgrog "$page" >/dev/null
		MANWIDTH=80 man --warnings -l "$page" 2>"$WORK/warnings" >"$WORK/text"
		[ ! -s "$WORK/warnings" ] || die "$page: $(<"$WORK/warnings")"
		! grep -E '`|\]\(|^ *(:|#+|\|) ' "$WORK/text" || die "$page has Markdown left in it"
	done
}

# MACRO_ARG_REUSE: an iterator such as bloomnf_for_each_list() has to name its cursor more
# than once, as the kernel's own do.
check_checkpatch()
{
	local source

	need perl:perl
	source=$("$VM/kernel.sh" source)
	files 'kmod/*.[ch]' | in_parallel 8 "$source/scripts/checkpatch.pl" --strict --no-tree \
		--quiet --terse --show-types --no-summary --ignore MACRO_ARG_REUSE --file
}

# Debian 12's sparse cannot read the headers of Linux 6.12.
check_sparse()
{
	local kernel output sources checked

	# Any output of the build is a finding, so nothing may be left for it to fetch.
	need sparse:sparse gcc:gcc make:make
	kernel=$("$VM/kernel.sh" "${KERNEL:-6.1}")
	output=$(WERROR=yes KBUILD_CHECKSRC=2 CF="-include $TOP/selftests/lint/canary.h" \
		"$VM/module.sh" "$kernel" 2>&1 >/dev/null) || die "$output"
	! grep -v -e sparse_canary -e 'note: in included file' -e '^$' <<<"$output" || exit 1
	sources=$(files 'kmod/*.c' | wc -l)
	checked=$(grep -c sparse_canary <<<"$output" || true)
	[ "$checked" -ge "$sources" ] || die "sparse checked $checked of $sources files"
}

check_warnings()
{
	need_tool_libraries
	WERROR=yes "$VM/module.sh" "${KERNEL:-6.12}" >/dev/null
	WERROR=yes install_tools "$WORK/installed"
	userspace_c_files | grep -v ^userspace/ |
		in_parallel 1 gcc "${USER_FLAGS[@]}" -O2 -Wall -Wextra -Werror -S -o /dev/null
}

# tidy_file FILE FLAG...
# The analyser takes minutes, so a file that has passed is tried again only when it, a header
# that it includes, the settings or the program have changed.
tidy_file()
{
	local passed

	set -o pipefail
	passed=$CACHE/tidy/$({
		echo "$* $TIDY_SETTINGS"
		gcc -M -MT '' "$@" | sed 's/[:\\]//g' | xargs cat
	} | sha256sum | cut -c 1-32) || return
	[ -e "$passed" ] || clang-tidy --quiet --config-file=userspace/.clang-tidy "$1" -- "${@:2}" \
		-fno-caret-diagnostics || return
	touch "$passed"
}

check_tidy()
{
	need_tool_libraries clang-tidy:clang-tidy
	mkdir -p "$CACHE/tidy"
	find "$CACHE/tidy" -type f -mtime +30 -delete
	TIDY_SETTINGS=$(clang-tidy --version | cat - userspace/.clang-tidy)
	export -f tidy_file
	export TIDY_SETTINGS GLIBC_TUNABLES=glibc.malloc.hugetlb=1
	userspace_c_files | xargs -d '\n' -P "$(nproc)" -I '{}' \
		bash -c 'tidy_file "$@"' - '{}' "${USER_FLAGS[@]}"
}

before_case()
{
	cd "$TOP"
}

[ $# -gt 0 ] || set -- license format shell python spec monitoring layers manual checkpatch \
	sparse warnings tidy
for name; do
	declare -F "check_$name" >/dev/null || usage
done
need git:git
run_cases "${@/#/check_}"
