#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: boot.sh [OPTION...] KERNEL COMMAND [ARGUMENT...]
#
# Boots KERNEL (see kernel.sh) without a network card, loads the module, and runs
# COMMAND as root in the current directory, with bloomnfctl in its PATH. The guest
# sees the host's files, but what it writes stays in its memory.
#
#   -m MEGABYTES   memory (1024)
#   -c COUNT       processors (1)
#   -t SECONDS     time limit (300)
#   -s DIR         share DIR, writable, as /run/share
#   -a PATH        copy a file or directory to /run/stage; programs go into the PATH
#   -M DIR         build DIR's modules too, as /run/stage/NAME.ko
#   -e NAME=VALUE  set a variable
#   -k ARGUMENT    add to the kernel's command line
#   -l FILE        keep the kernel's console in FILE
#   -i             give the command this terminal
#   -I             make the guest's clock count instructions, one a nanosecond
#   -n             do not load the module; it is at $BLOOMNF_KO
#   -N             build neither the module nor bloomnfctl
#
# Exits with the command's status; with 124 after the time limit; or with 125 if the
# kernel reported a problem (a leak too, where it has kmemleak), a tool built with
# SANITIZE=yes did, or the guest died.
set -euo pipefail
. "$(dirname "$0")/../host.sh"
. "$TOP/selftests/harness/vm/console.sh"

stage_product()
{
	"$VM/module.sh" -o "$stage" "$kernel" >/dev/null
	build_tool "$stage/bin"
}

stage_extras()
{
	local path

	for path in "${module_dirs[@]}"; do
		"$VM/module.sh" -C "$path" -o "$stage" "$kernel" >/dev/null
	done
	for path in "${extras[@]}"; do
		cp -RL "$path" "$stage/"
		[ -d "$path" ] || [ ! -x "$path" ] || ln -s "../${path##*/}" "$stage/bin/"
	done
}

# Opening a file over 9p takes most of the time of a short process. So the guest copies the
# programs that tests start most often into its memory, with their libraries.
list_busy_files()
{
	local programs

	mapfile -t programs < <(type -P cat grep head ip kmod gojq nft nsenter ping rm timeout)
	printf '%s\n' /etc/ld.so.cache "${programs[@]}"
	{ ldd "${programs[@]}" "$stage"/bin/* 2>/dev/null || true; } |
		sed -n 's|^[^/]*\(/.*\) (0x.*|\1|p' | sort -u
}

stage_job()
{
	local COMMAND=("$@") DIRECTORY=$PWD KERNEL_DIR=$kernel INTERACTIVE=$interactive LOAD=$load

	cp "$VM/job.sh" "$(command -v busybox)" "$stage/"
	list_busy_files >"$stage/busy-files"
	{
		echo "COMMAND=(${COMMAND[*]@Q})"
		declare -p DIRECTORY KERNEL_DIR INTERACTIVE LOAD
		echo "export ${variables[*]@Q}"
	} >"$stage/job"
}

# Numbers the drivers that init.sh needs in the order of loading, if they are modules.
copy_drivers()
{
	local dir=$1 release n=10 file

	[ -d "$kernel/lib/modules" ] || return 0
	release=$(cat "$kernel/release" 2>/dev/null || ls "$kernel/lib/modules")
	modprobe -C /dev/null -d "$kernel" -S "$release" --show-depends \
		-a virtio_pci 9pnet_virtio 9p overlay |
		sed -n 's/^insmod \(.*[^ ]\) *$/\1/p' | awk '!seen[$0]++' |
		while read -r file; do
			case $file in
			*.xz) xz -dc "$file" ;;
			*.zst) zstd -dc "$file" ;;
			*.gz) gzip -dc "$file" ;;
			*) cat "$file" ;;
			esac >"$dir/$((n++)).ko"
		done
}

make_initramfs()
{
	local root=$work/initramfs library

	mkdir -p "$root/bin" "$root/modules"
	cp "$stage/busybox" "$root/bin/"
	for library in $(ldd "$stage/busybox" 2>/dev/null | grep -o '/[^ ]*'); do
		install -D "$library" "$root$library"
	done
	install "$VM/init.sh" "$root/init"
	echo "$stage" >"$root/stage"
	[ -z "$share" ] || touch "$root/has-share"
	copy_drivers "$root/modules"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initramfs.cpio"
}

# export_directory TAG DIR [OPTION]
export_directory()
{
	qemu+=(-virtfs "local,mount_tag=$1,path=${2//,/,,},security_model=none,multidevs=remap${3:+,$3}")
}

prepare_qemu()
{
	# Hardening, five-level paging and random addresses only slow an emulated guest down.
	local options="mitigations=off no5lvl norandmaps loglevel=5 panic=-1 oops=panic no_timer_check"
	options+=" nokaslr audit=0 lsm=capability init_on_alloc=0"

	# With "fast" string instructions the guest would copy its memory a byte at a time.
	qemu=(qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot
		-machine q35 -cpu 'max,-erms,-fsrm' -smp "$processors" -m "$memory"
		-kernel "$kernel/vmlinuz" -initrd "$work/initramfs.cpio"
		-append "console=ttyS0 $options $arguments"
		-serial "file:$results/console")
	# Some virtual machines have a /dev/kvm that hangs its guests.
	if [ "$icount" ]; then
		qemu+=(-icount 'shift=0,sleep=off')
	elif grep -qwE 'vmx|svm' /proc/cpuinfo && [ -r /dev/kvm ] && [ -w /dev/kvm ]; then
		qemu+=(-accel kvm)
	fi
	qemu+=(-accel "$(emulator "$kernel/build/.config")")
	export_directory host / readonly=on
	export_directory results "$results"
	[ -z "$share" ] || export_directory share "$share"
	[ -z "$interactive" ] || qemu+=(-chardev 'stdio,id=terminal,signal=off' -serial chardev:terminal)
}

boot()
{
	local status=0

	touch "$results"/{console,stdout,stderr}
	# QEMU holds a descriptor for each file that the guest has open.
	ulimit -n "$(ulimit -Hn)"
	if [ "$interactive" ]; then
		timeout --foreground -k 5 "$limit" "${qemu[@]}"
		return
	fi
	timeout --foreground -k 5 "$limit" "${qemu[@]}" &
	guest=$!
	tail -s 0.1 --pid=$guest -n +1 -f "$results/stdout" &
	tail -s 0.1 --pid=$guest -n +1 -f "$results/stderr" >&2 &
	wait $guest || status=$?
	guest=
	wait
	return $status
}

finish()
{
	[ -z "$guest" ] || kill "$guest"
	[ -z "$log" ] || [ ! -e "$results/console" ] || cp "$results/console" "$log"
	rm -rf "$work"
}

memory=1024 processors=1 limit=300 load=yes product=yes
share='' arguments='' log='' interactive='' icount='' guest=''
extras=() module_dirs=() variables=("TOP=$TOP" "TERM=${TERM:-dumb}")
while getopts m:c:t:s:a:M:e:k:l:iInN option; do
	case $option in
	m) memory=$OPTARG ;;
	c) processors=$OPTARG ;;
	t) limit=$OPTARG ;;
	s) share=$(realpath -e "$OPTARG") ;;
	a) extras+=("${OPTARG%/}") ;;
	M) module_dirs+=("$OPTARG") ;;
	e) variables+=("$OPTARG") ;;
	k) arguments+=" $OPTARG" ;;
	l) log=$OPTARG ;;
	i) interactive=yes ;;
	I) icount=yes ;;
	n) load= ;;
	N) load='' product= ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))
[ $# -ge 2 ] || usage
[[ $limit =~ ^[1-9][0-9]*$ ]] || die "the time limit must be a number of seconds above 0"

need_guest_tools
kernel=$("$VM/kernel.sh" "$1")
shift

work=$(realpath "$(mktemp -d -t bloomnf.XXXXXX)")
stage=$work/stage results=$work/results
trap finish EXIT
mkdir -p "$stage/bin" "$results"

[ -z "$product" ] || stage_product
stage_extras
stage_job "$@"
make_initramfs
prepare_qemu

status=0
boot || status=$?
guest_status "$results" $status || exit
