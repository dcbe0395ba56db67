# SPDX-License-Identifier: GPL-2.0
#
# The kselftests. They belong in a guest: see harness/vm/kselftest.sh.

ifndef KSRC
KSRC := $(shell harness/vm/kernel.sh source)
endif

TEST_PROGS := $(sort $(wildcard kernel/*.sh cli/*.sh))
TEST_GEN_FILES := traffic

# The program has the name of its source directory, so it cannot be built in place.
OUTPUT ?= $(abspath ../build/selftests)
CFLAGS += -O2 -Wall -Wextra $(shell pkg-config --cflags libmnl)
LDLIBS += $(shell pkg-config --libs libmnl)

include $(KSRC)/tools/testing/selftests/lib.mk

$(OUTPUT)/traffic: $(wildcard harness/traffic/*.[ch])
	$(call msg,CC,,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(LINK.c) $(filter %.c,$^) $(LDLIBS) -o $@
