# SPDX-License-Identifier: GPL-2.0

OUTPUT ?= ../../../build/stress
CFLAGS += -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -pthread $(shell pkg-config --cflags libmnl)
LDLIBS += $(shell pkg-config --libs libmnl)

vpath %.c ../../harness/traffic
OBJECTS := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard *.c) frame.c counters.c)

$(OUTPUT)/check: $(OBJECTS)
	$(LINK.c) -rdynamic $^ $(LDLIBS) -ldl -o $@

$(OUTPUT)/%.o: %.c $(wildcard *.h ../../harness/traffic/*.h ../../../kmod/uapi/*.h)
	mkdir -p $(@D)
	$(COMPILE.c) $< -o $@
