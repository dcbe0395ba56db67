# SPDX-License-Identifier: GPL-2.0
#
# Honours CC, CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS. WERROR=1 makes warnings fatal.

VERSION := $(shell cat ../VERSION)

CFLAGS ?= -O2 -g
ALL_CPPFLAGS = -I. -I../kmod -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) $(CFLAGS)
LIBS = -lmnl -ljson-c -lmaxminddb -lexpat -larchive -lz
# XDP needs libbpf 0.8 or later. LIBBPF= builds without it.
LIBBPF := $(shell pkg-config --libs 'libbpf >= 0.8' 2>/dev/null)
LIBS += $(LIBBPF)
change/host/xdp.o: ALL_CPPFLAGS += $(if $(LIBBPF),-DHAVE_LIBBPF)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBS) $(LDLIBS)

objects = $(patsubst %.c,%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

# What every program that talks to the module links.
CLIENT_OBJS := $(addprefix cli/,history.o program.o service.o utf8.o) $(call objects,lib lib/*)
CTL_OBJS := $(filter-out $(CLIENT_OBJS),\
	$(call objects,bloomnfctl bloomnfctl/* change change/* cli import import/* import/*/*))

PROGRAMS := bloomnfctl/bloomnfctl

.PHONY: all clean libraries FORCE
.DELETE_ON_ERROR:

all: $(PROGRAMS)

bloomnfctl/bloomnfctl: $(CTL_OBJS) $(CLIENT_OBJS)
	$(LINK)

BACKENDS := integrations/bloomnf-sshguard integrations/bloomnf-crowdsec
PROGRAMS += $(BACKENDS)

all: $(BACKENDS)

$(BACKENDS): integrations/bloomnf-%: integrations/%.o integrations/batch.o integrations/input.o \
		$(CLIENT_OBJS)
	$(LINK)

integrations/input.o: ../VERSION

PROGRAMS += recorder/bloomnf-recorder

all: recorder/bloomnf-recorder

recorder/bloomnf-recorder: $(call objects,recorder) $(CLIENT_OBJS)
	$(LINK)

HELPERS := $(addprefix feeds/helpers/bloomnf-,download parse resolve)
PROGRAMS += feeds/bloomnf-feeds $(HELPERS)

all: feeds/bloomnf-feeds $(HELPERS)

# The linker takes from this what the refresher shares: the guards, the reader and the output.
bloomnfctl/parts.a: $(filter-out bloomnfctl/main.o,$(CTL_OBJS)) $(CLIENT_OBJS)
	$(RM) $@
	$(AR) qcs $@ $^

feeds/bloomnf-feeds: $(call objects,feeds feeds/cmd) feeds/installed.o bloomnfctl/parts.a
	$(LINK)

$(HELPERS): feeds/helpers/bloomnf-%: feeds/helpers/%.o feeds/text.o bloomnfctl/parts.a
	$(LINK) -lcurl

# install.mk gives these. The file changes only when they do.
LIBEXECDIR ?= /usr/local/libexec/bloomnf
DATADIR ?= /usr/local/share/bloomnf
feeds/installed.i: FORCE
	@printf 'const char %s_dir[] = "%s";\n' helper '$(LIBEXECDIR)' catalogue '$(DATADIR)/feeds' \
		template '$(DATADIR)/templates' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

feeds/installed.o: feeds/installed.i
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ -x c $<

feeds/main.o: ../VERSION

%.o: %.c | libraries
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

bloomnfctl/main.o: ../VERSION

# HEADER:DEBIAN-PACKAGE.
HEADERS := libmnl/libmnl.h:libmnl-dev maxminddb.h:libmaxminddb-dev archive.h:libarchive-dev \
	zlib.h:zlib1g-dev json-c/json.h:libjson-c-dev curl/curl.h:libcurl4-openssl-dev \
	expat.h:libexpat1-dev

libraries:
	@command -v $(firstword $(CC)) >/dev/null || \
		{ echo "There is no $(CC): install a C compiler." >&2; exit 1; }
	@missing=; for item in $(HEADERS); do \
		$(CC) $(ALL_CPPFLAGS) -E -include $${item%:*} -x c /dev/null >/dev/null 2>&1 || \
			missing="$$missing $${item#*:}"; \
	done; \
	[ -z "$$missing" ] || { \
		echo "Libraries are missing. Install these (Debian's names):$$missing" >&2; exit 1; }

clean:
	$(RM) $(PROGRAMS) */*.[aiod] */*/*.[od] */*/*/*.[od]

-include $(wildcard */*.d */*/*.d */*/*/*.d)
