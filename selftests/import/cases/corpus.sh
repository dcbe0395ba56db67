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

# Where a case has both a result and a refusal, either is right.
case_comes_out()
{
	local says=.

	[ ! -e "$1.says" ] || says=$(<"$1.says")
	if [ -e "$1.refuse" ] && { [ ! -e "$1.out" ] || ! "$BLOOMNFCTL" parse "$1.in" &>/dev/null; }; then
		refused "$says" "$1.in"
	else
		parse 0 "$1.in"
		diff .out "$1.out"
	fi
}

if [ -e "$CORPUS/feeds/MANIFEST.tsv" ]; then
	while IFS=$'\t' read -r feed _ _ _ _ _ _ digest; do
		check "$feed" feed_has_digest "$CORPUS/feeds/$feed" "$digest"
	done < <(tail -n +2 "$CORPUS/feeds/MANIFEST.tsv")
	for input in "$CORPUS"/{cases,misreads}/*.in; do
		check "${input##*/}" case_comes_out "${input%.in}"
	done
else
	echo "# There is no ../shared beside the checkout, so the corpus was not read."
fi
