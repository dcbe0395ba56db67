# SPDX-License-Identifier: GPL-2.0
obj-m := bloomnf.o

bloomnf-y := kmod/main.o kmod/hook.o kmod/exempt.o kmod/sysfs.o
bloomnf-y += kmod/netlink.o kmod/netlink_attr.o kmod/netlink_change.o
bloomnf-y += kmod/netlink_read.o kmod/netlink_dump.o
bloomnf-y += kmod/blocklist.o kmod/change.o kmod/delete.o kmod/stats.o
bloomnf-y += kmod/staging.o kmod/watch.o
bloomnf-y += kmod/view.o kmod/filter.o kmod/list.o kmod/policy.o
bloomnf-y += kmod/bloom.o kmod/ranges.o kmod/entries.o
bloomnf-y += kmod/addr.o kmod/counters.o kmod/memory.o

CFLAGS_kmod/main.o := -DBLOOMNF_VERSION='"$(file <$(src)/VERSION)"'
