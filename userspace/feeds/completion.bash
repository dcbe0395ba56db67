# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

_bloomnf_feeds()
{
	local words=() file

	case $COMP_CWORD:${COMP_WORDS[1]} in
	1:*) words=(status enable disable refresh --help --version) ;;
	2:refresh) words=(--due) ;;&
	*:enable | *:disable | *:refresh)
		for file in /etc/bloomnf/feeds/*.feed{,.disabled} /usr/{,local/}share/bloomnf/feeds/*; do
			[ -e "$file" ] || continue
			file=${file##*/}
			words+=("${file%.feed*}")
		done
		;;
	esac

	COMPREPLY=()
	for file in "${words[@]}"; do
		[[ $file != "${COMP_WORDS[COMP_CWORD]}"* ]] || COMPREPLY+=("$file")
	done
}

complete -F _bloomnf_feeds bloomnf-feeds
