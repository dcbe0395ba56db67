# SPDX-License-Identifier: GPL-2.0
obj-m := bloomnf.o

bloomnf-y := kmod/main.o
bloomnf-y += $(addprefix kmod/datapath/,conntrack.o early.o enforce.o exempt.o flow.o ingress.o \
	key.o log.o netfilter.o report.o xdp.o)
bloomnf-y += $(addprefix kmod/control/,netlink.o netlink_attach.o netlink_attr.o \
	netlink_change.o netlink_dump.o netlink_policy.o netlink_read.o netlink_traffic.o sysfs.o)
bloomnf-y += $(addprefix kmod/core/,attachments.o delete.o edit.o event.o gc.o list.o merge.o \
	operations.o optimize.o pernet.o policy_check.o query.o quota.o refilter.o revert.o \
	revision.o snapshot.o staging.o stats.o top.o transaction.o watch.o zero.o)
bloomnf-y += $(addprefix kmod/lookup/,bloom.o dirty.o entries.o entry.o former.o hosts.o \
	index.o prefilter.o ranges.o singles.o sweep.o table.o trie.o)
bloomnf-y += $(addprefix kmod/util/,addr.o counters.o memory.o sampling.o)

# NAME:HEADER, for kmod/util/compat.h
features := GENL_REQ_ATTR_CHECK:net/genetlink.h kmalloc_size_roundup:linux/slab.h \
	rb_find:linux/rbtree.h system_dfl_wq:linux/workqueue.h vmalloc_huge:linux/vmalloc.h \
	BTF_KFUNCS_START:linux/btf_ids.h xdp_get_buff_len:net/xdp.h genl_split_ops:net/genetlink.h
probe = $(shell grep -qw $(word 1,$(1)) $(srctree)/include/$(word 2,$(1)) && echo -DHAVE_$(word 1,$(1)))

ccflags-y := -std=gnu11 -I$(src)/kmod -include $(src)/kmod/util/compat.h
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'
ccflags-y += $(foreach feature,$(features),$(call probe,$(subst :, ,$(feature))))
CFLAGS_kmod/main.o := -DBLOOMNF_VERSION='"$(file <$(src)/VERSION)"'
