# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Real feeds and further cases. Their terms keep them out of the repository.

CORPUS=$TOP/../shared

feed_has_digest()
{
	if [ "$2" = refuse ]; then
		refused . "$1"
	else
		parse 0 "$1"
		equal "$(sha256sum <.out)" "$2  -"
	fi
}

case_comes_out()
{
	if [ -e "$1.refuse" ]; then
		refused . "$1.in"
	else
		parse 0 "$1.in"
		diff .out "$1.out"
	fi
}

if [ -e "$CORPUS/feeds/MANIFEST.tsv" ]; then
	while IFS=$'\t' read -r feed _ _ _ _ _ _ digest; do
		check "$feed" feed_has_digest "$CORPUS/feeds/$feed" "$digest"
	done < <(tail -n +2 "$CORPUS/feeds/MANIFEST.tsv")
	for input in "$CORPUS"/cases/*.in; do
		check "${input##*/}" case_comes_out "${input%.in}"
	done
else
	echo "# There is no ../shared beside the checkout, so the corpus was not read."
fi
