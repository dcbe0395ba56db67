# SPDX-License-Identifier: GPL-2.0
#
# For run.sh, which gives TOP and runs this in the directory for the results.

# Not VPATH, which would find the uninstrumented objects of the ordinary build too.
vpath %.c $(TOP)/userspace $(TOP)/selftests/fuzz

CC := clang
# A small buffer brings its refills and its end within reach of small inputs.
CPPFLAGS := -I$(TOP)/userspace -I$(TOP)/kmod -D_GNU_SOURCE -DSTREAM_BUFFER_SIZE=512 -MMD -MP
CFLAGS := -std=gnu11 -O1 -g -Wall -Wextra -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all
# Tracing every byte that the readers compare costs more than the dictionary leaves to find.
import/%.o: CFLAGS += -fno-sanitize-coverage=trace-cmp

objects = $(patsubst $(TOP)/userspace/%.c,%.o,$(sort $(wildcard $(TOP)/userspace/$(1)/*.c)))

.DELETE_ON_ERROR:

fuzz-%: %.o cli/program.o cli/utf8.o $(call objects,lib)
	$(CC) $(CFLAGS) -o $@ $^ -ljson-c -lmaxminddb -lexpat -larchive -lz

fuzz-readers: $(call objects,import) $(call objects,import/*) $(call objects,import/*/*)
fuzz-restore: $(call objects,lib/state)

%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

.SECONDARY:

-include $(wildcard *.d */*.d */*/*.d */*/*/*.d)
