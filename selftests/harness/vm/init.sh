#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
#
# A guest's first process. Its root is the host's, read-only, under a layer of
# memory that takes all writes. If a step fails, the kernel panics and QEMU ends.
set -e
/bin/busybox --install -s /bin
export PATH=/bin
read -r stage </stage

mkdir -p /dev /host /memory /new
mount -t devtmpfs dev /dev
for module in /modules/*.ko; do
	[ ! -e "$module" ] || insmod "$module"
done

options=trans=virtio,version=9p2000.L,msize=512000
mount -t 9p -o "$options,ro,cache=loose" host /host
mount -t tmpfs -o size=90%,mode=755 memory /memory
mkdir /memory/upper /memory/work
mount -t overlay -o lowerdir=/host,upperdir=/memory/upper,workdir=/memory/work root /new

mount --move /dev /new/dev
mount -t proc proc /new/proc
mount -t sysfs sys /new/sys
mount -t tmpfs -o mode=755 run /new/run
mkdir -p /new/dev/pts /new/dev/shm /new/run/lock /new/run/results /new/run/share /new/run/stage
mount -t devpts pts /new/dev/pts
mount -t 9p -o "$options" results /new/run/results
cp -a "/host$stage/." /new/run/stage
[ ! -e /has-share ] || mount -t 9p -o "$options" share /new/run/share

exec switch_root /new /bin/bash /run/stage/job.sh
