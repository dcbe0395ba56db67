#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The first process of User-mode Linux. run.sh sets BENCH, PROGRAM and PART on the
# kernel's command line.

export PATH=$BENCH/bin:/usr/sbin:/usr/bin:/sbin:/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t tmpfs tmpfs /run
mkdir /run/results
mount -t hostfs -o "$BENCH/results" none /run/results
# A long per-CPU list hands pages out in reverse. Each then takes a mapping of its own on
# the host, and nft runs into the limit on those.
echo 100000 >/proc/sys/vm/percpu_pagelist_high_fraction

insmod "$BENCH/bin/bloomnf.ko" && insmod "$BENCH/bin/bloomnf_timer.ko" &&
	/usr/bin/python3 -B "${0%/*}/$PROGRAM" "$BENCH/data" "/run/results/$PART.json"
sync
busybox poweroff -f
