# SPDX-License-Identifier: GPL-2.0
obj-m := bloomnf.o

objects = $(patsubst %,kmod/$(1)/%.o,$(2))
bloomnf-y := kmod/main.o
bloomnf-y += $(call objects,control,netlink netlink_attach netlink_attr netlink_change \
	netlink_dump netlink_policy netlink_read netlink_traffic netlink_trail query stats sysfs)
bloomnf-y += $(call objects,change,autoban delete edit follow merge operations refilter revert \
	revision schedule trail transaction widen workers zero)
bloomnf-y += $(call objects,datapath,attachments conditions conntrack enforce exempt ingress log \
	metering netfilter packet report uppers xdp)
bloomnf-y += $(call objects,state,list quota snapshot staging watch)
bloomnf-y += $(call objects,added,dirty entries entry hosts rollback table trie)
bloomnf-y += $(call objects,filter,bloom meter prefilter)
bloomnf-y += $(call objects,loaded,index ranges singles sweep)
bloomnf-y += $(call objects,policy,check networks protected)
bloomnf-y += $(call objects,util,addr counters memory sampling top)

# NAME:HEADER, for kmod/util/compat.h
features := GENL_REQ_ATTR_CHECK:net/genetlink.h kmalloc_size_roundup:linux/slab.h \
	rb_find:linux/rbtree.h system_dfl_wq:linux/workqueue.h vmalloc_huge:linux/vmalloc.h \
	BTF_KFUNCS_START:linux/btf_ids.h xdp_get_buff_len:net/xdp.h genl_split_ops:net/genetlink.h
probe = $(shell grep -qw $(word 1,$(1)) $(srctree)/include/$(word 2,$(1)) && echo -DHAVE_$(word 1,$(1)))

ccflags-y := -std=gnu11 -I$(src)/kmod -include $(src)/kmod/util/compat.h
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'
ccflags-y += $(foreach feature,$(features),$(call probe,$(subst :, ,$(feature))))
CFLAGS_kmod/main.o := -DBLOOMNF_VERSION='"$(file <$(src)/VERSION)"'
