# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
VM := selftests/harness/vm
RUN := selftests/harness/run.sh

# Guests boot KERNEL if it is given: a name that kernel.sh knows, or a path.
GUEST := $(or $(KERNEL),6.12)

# Without pahole, Kbuild would fail to add BTF. Only XDP needs that.
NO_BTF = $(shell command -v pahole >/dev/null || echo CONFIG_DEBUG_INFO_BTF_MODULES=)

.PHONY: all module tool demo shell test test-debug test-attached test-old test-rt test-slow test-all \
	lint bench clean help

all: module tool ## build bloomnf.ko and userspace/bloomnfctl/bloomnfctl; KDIR= picks the kernel

module:
	@test -e "$(KDIR)/Makefile" || { \
		echo "There are no kernel headers in $(KDIR)."; \
		echo "Install them (Debian, Ubuntu: linux-headers-$$(uname -r); Fedora: kernel-devel),"; \
		echo "or name them with KDIR=. 'make demo' and 'make test' need neither."; \
		exit 1; } >&2
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" $(NO_BTF) modules

tool:
	$(MAKE) -C userspace LIBEXECDIR="$(LIBEXECDIR)" DATADIR="$(DATADIR)"

demo: ## block a million addresses in a guest, or those of LIST=FILE
	@$(VM)/demo.sh "$(GUEST)" $(if $(LIST),"$$LIST")

shell: ## open a prompt in a guest that has the module loaded
	@$(VM)/shell.sh "$(GUEST)"

# The suites are those of selftests/harness/run.sh, the longest first.
WHOLE := $(if $(TESTS)$(CASES),,yes)

test: ## run the kselftests on Linux 6.1 and 6.12, and the host's tests; TESTS= picks files
ifeq ($(BRIEF),yes)
	@$(RUN) 'kselftests 6.12 kernel' 'kselftests 6.1 attach netlink' 'kselftests 6.12 cli' \
		'compat 6.12' import fuzz harness
else
	@$(RUN) $(foreach kernel,$(or $(KERNEL),6.12 6.1),'kselftests $(kernel) $(TESTS)') \
		$(if $(WHOLE),'compat $(GUEST)' import fuzz harness)
endif

test-debug: ## run the kselftests, KUnit and the stress tests under KASAN; BRIEF=yes runs a part
ifeq ($(BRIEF),yes)
	@$(RUN) 'stress brief'
else
	@$(RUN) 'kselftests debug $(TESTS)' $(if $(WHOLE),'stress checked')
endif

test-attached: ## run the kselftests of policies at XDP and at the ingress hook
	@$(RUN) $(foreach mode,xdp ingress,\
		'ATTACH=$(mode) kselftests $(GUEST) policies exemptions timeouts ports')

test-old: ## run the kselftests on Linux 5.10
	@$(RUN) 'kselftests 5.10 $(TESTS)'

test-rt: ## run the kselftests on a PREEMPT_RT kernel
	@$(RUN) 'kselftests rt $(TESTS)'

test-slow: ## run the largest lists on both kernels, the long stress tests and the fuzzers
	@$(RUN) 'DURATION=600 fuzz' $(foreach kernel,6.12 6.1,'VOLUME=huge kselftests $(kernel)') \
		$(foreach suite,6.12 rt scale shortage kcsan mutants,'stress $(suite)') builds

test-all: test test-debug test-attached test-old test-rt test-slow ## run every test, the slow ones too

lint: ## check style and run the static analysers; CHECKS= picks some
	@$(RUN) 'lint $(CHECKS)'

bench: ## measure against ipset and nftables
	@selftests/bench/run.sh

clean: ## remove what was built; cached kernels stay
	$(RM) -r build
	$(RM) *.ko *.o *.mod *.mod.c .*.o .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' \) -delete
	$(MAKE) -C userspace clean

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 19

-include install.mk
