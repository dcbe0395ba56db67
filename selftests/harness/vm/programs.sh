#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: programs.sh PROGRAM...
#
# Runs test programs in a guest, with the lines around each that summary.awk expects.

for program; do
	echo "# selftests: ${program##*/}"
	start=$SECONDS
	"$program" 2>&1
	echo "# exit status $? after $((SECONDS - start)) s"
done
