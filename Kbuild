# SPDX-License-Identifier: GPL-2.0
obj-m := bloomnf.o

bloomnf-y := kmod/main.o
bloomnf-y += $(addprefix kmod/datapath/,exempt.o netfilter.o)
bloomnf-y += $(addprefix kmod/control/,netlink.o netlink_attr.o netlink_change.o \
	netlink_dump.o netlink_read.o sysfs.o)
bloomnf-y += $(addprefix kmod/core/,delete.o edit.o evaluate.o gc.o list.o merge.o \
	operations.o optimize.o pernet.o policy.o refilter.o sample.o snapshot.o staging.o \
	stats.o transaction.o)
bloomnf-y += $(addprefix kmod/lookup/,bloom.o entries.o entry.o hosts.o index.o \
	prefilter.o ranges.o sweep.o table.o trie.o)
bloomnf-y += $(addprefix kmod/util/,addr.o counters.o memory.o)

ccflags-y := -I$(src)/kmod
CFLAGS_kmod/main.o := -DBLOOMNF_VERSION='"$(file <$(src)/VERSION)"'
