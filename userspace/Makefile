# SPDX-License-Identifier: GPL-2.0
#
# Honours CC, CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS. WERROR=1 makes warnings fatal.

VERSION := $(shell cat ../VERSION)

CFLAGS ?= -O2 -g
ALL_CPPFLAGS = -I. -I../kmod -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -Wall -Wextra $(if $(filter 1,$(WERROR)),-Werror) $(CFLAGS)
LIBS = -lmnl -lcurl -lsmartcols -ljson-c -lmaxminddb -lexpat -larchive -lz -lseccomp -lsqlite3
# XDP needs libbpf 0.8 or later. LIBBPF= builds without it.
LIBBPF := $(shell pkg-config --libs 'libbpf >= 0.8' 2>/dev/null)
LIBS += $(LIBBPF)
change/host/xdp.o: ALL_CPPFLAGS += $(if $(LIBBPF),-DHAVE_LIBBPF)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LAYERS) -Wl,--as-needed $(LIBS) $(LDLIBS)

objects = $(patsubst %.c,%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

BACKENDS := integrations/bloomnf-sshguard integrations/bloomnf-crowdsec
HELPERS := $(addprefix feeds/helpers/bloomnf-,download parse resolve)
PROGRAMS := bloomnfctl/bloomnfctl feeds/bloomnf-feeds $(HELPERS) $(BACKENDS) \
	recorder/bloomnf-recorder

.PHONY: all clean libraries FORCE
.DELETE_ON_ERROR:

all: $(PROGRAMS)

# From an archive a program takes only what it calls, and with that only the libraries it needs.
LAYERS := layers.a
$(LAYERS): $(call objects,change change/* history import import/* import/*/* cli lib lib/*)
	$(RM) $@
	$(AR) qcs $@ $^

bloomnfctl/bloomnfctl: $(call objects,bloomnfctl bloomnfctl/*) $(LAYERS)
	$(LINK)

feeds/bloomnf-feeds: $(filter-out feeds/helpers/%,$(call objects,feeds feeds/*)) \
		feeds/installed.o $(LAYERS)
	$(LINK)

$(HELPERS): feeds/helpers/bloomnf-%: feeds/helpers/%.o feeds/helpers/memory.o feeds/util/text.o \
		$(LAYERS)
	$(LINK)
feeds/helpers/bloomnf-download: feeds/util/url.o
feeds/helpers/bloomnf-parse: feeds/helpers/as_numbers.o feeds/helpers/filter.o

$(BACKENDS): integrations/bloomnf-%: integrations/%.o integrations/batch.o integrations/input.o \
		$(LAYERS)
	$(LINK)

recorder/bloomnf-recorder: $(call objects,recorder recorder/history) $(LAYERS)
	$(LINK)

# install.mk gives these. The file changes only when they do.
LIBEXECDIR ?= /usr/local/libexec/bloomnf
DATADIR ?= /usr/local/share/bloomnf
feeds/installed.i: FORCE
	@printf 'const char %s_dir[] = "%s";\n' helper '$(LIBEXECDIR)' catalogue '$(DATADIR)/feeds' \
		template '$(DATADIR)/templates' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

feeds/installed.o: feeds/installed.i
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ -x c $<

%.o: %.c | libraries
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

cli/command_line.o: ../VERSION

# HEADER:DEBIAN-PACKAGE.
HEADERS := libmnl/libmnl.h:libmnl-dev maxminddb.h:libmaxminddb-dev archive.h:libarchive-dev \
	zlib.h:zlib1g-dev json-c/json.h:libjson-c-dev curl/curl.h:libcurl4-openssl-dev \
	expat.h:libexpat1-dev libsmartcols/libsmartcols.h:libsmartcols-dev seccomp.h:libseccomp-dev \
	sqlite3.h:libsqlite3-dev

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
	$(RM) $(PROGRAMS) $(LAYERS) */*.[iod] */*/*.[od] */*/*/*.[od]

-include $(wildcard */*.d */*/*.d */*/*/*.d)
