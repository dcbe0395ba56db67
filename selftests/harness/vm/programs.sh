#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: programs.sh PROGRAM...
#
# Runs test programs, in a guest, and prints TAP with their own TAP nested in it.
set -o pipefail

echo "TAP version 13"
echo "1..$#"
for program; do
	echo "# selftests: ${program##*/}"
	start=$SECONDS result=ok
	"$program" 2>&1 | while IFS= read -r line; do
		echo "# $line"
	done || result="not ok"
	echo "$result $((++number)) ${program##*/} # $((SECONDS - start)) s"
done
