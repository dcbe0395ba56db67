# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
VM := selftests/harness/vm
RUN := selftests/harness/run.sh

# Guests boot KERNEL if it is given: a name that kernel.sh knows, or a path.
GUEST := $(or $(KERNEL),6.12)

.PHONY: all module tool demo shell suites bench clean help

all: module tool ## build bloomnf.ko and userspace/bloomnfctl/bloomnfctl; KDIR= picks the kernel

module:
	@test -e "$(KDIR)/Makefile" || { \
		echo "There are no kernel headers in $(KDIR)."; \
		echo "Install them (Debian, Ubuntu: linux-headers-$$(uname -r); Fedora: kernel-devel),"; \
		echo "or name them with KDIR=. 'make demo' and 'make test' need neither."; \
		exit 1; } >&2
	+kmod/build.sh "$(KDIR)"

tool:
	$(MAKE) -C userspace LIBEXECDIR="$(LIBEXECDIR)" DATADIR="$(DATADIR)"

demo: ## block a million addresses in a guest, or those of LIST=FILE
	@$(VM)/demo.sh "$(GUEST)" $(if $(LIST),"$$LIST")

shell: ## open a prompt in a guest that has the module loaded
	@$(VM)/shell.sh "$(GUEST)"

# Each of these targets stands for suites of selftests/harness/run.sh, the longest first. The
# suites of all that are named share the processors, and one summary.
SUITE_TARGETS := lint test test-debug test-integrations test-attached test-old test-rt test-slow \
	test-system test-distros test-all
.PHONY: $(SUITE_TARGETS)
$(SUITE_TARGETS): suites
	@:
suites:
	@$(RUN) $(foreach target,$(filter $(SUITE_TARGETS),$(MAKECMDGOALS)),$($(target)_suites))

WHOLE := $(if $(TESTS)$(CASES),,yes)
GUARDS := guards lockout lifelines advice conditions revert
OTHER_CLI := $(filter-out $(GUARDS),$(basename $(notdir $(wildcard selftests/cli/*.sh))))

test: ## run the kselftests on Linux 6.1 and 6.12, and the host's tests; TESTS= picks files
ifeq ($(BRIEF),yes)
test_suites = 'kselftests 6.12 kernel' 'kselftests 6.12 $(OTHER_CLI)' \
	'kselftests 6.1 attach netlink'
else
test_suites = $(foreach kernel,$(or $(KERNEL),6.12 6.1),'kselftests $(kernel) $(TESTS)')
endif
test_suites += $(if $(WHOLE),'compat $(GUEST)' 'SANITIZE=yes kselftests $(GUEST) $(GUARDS)' \
	import history fuzz harness)

test-debug: ## run the kselftests, KUnit and the stress tests under KASAN; BRIEF=yes runs a part
ifeq ($(BRIEF),yes)
test-debug_suites = 'stress brief'
else
test-debug_suites = 'kselftests debug $(TESTS)' $(if $(WHOLE),'stress checked')
endif

test-integrations: ## test the service, feeds and backends under ASan and UBSan; TESTS= picks files
INTEGRATION = SANITIZE=yes integration $(GUEST)
test-integrations_suites = $(if $(TESTS),'$(INTEGRATION) $(TESTS)',\
	'$(INTEGRATION) service status links logins offload log system_log crowdsec fail2ban sshguard' \
	'$(INTEGRATION) feeds feed_sources feed_commands feed_catalogue feed_sandbox examples firewalls' \
	'$(INTEGRATION) feed_guards feed_sparing feed_year edge history')

test-attached: ## run the kselftests of policies at XDP and at the ingress hook
test-attached_suites = $(foreach mode,xdp ingress,\
	'ATTACH=$(mode) kselftests $(GUEST) policies exemptions timeouts ports replies protected widening autoban')

test-old: ## run the kselftests on Linux 5.10
test-old_suites = 'kselftests 5.10 $(TESTS)'

test-rt: ## run the kselftests on a PREEMPT_RT kernel
test-rt_suites = 'kselftests rt $(TESTS)'

test-slow: ## run the largest lists on both kernels, the long stress tests and the fuzzers
test-slow_suites = 'DURATION=600 fuzz' \
	$(foreach kernel,6.12 6.1,'VOLUME=huge kselftests $(kernel)') \
	$(foreach suite,6.12 rt scale shortage kcsan mutants,'stress $(suite)') builds

test-system: ## test the packages under systemd, power cuts, DKMS and SELinux; needs root
test-system_suites = 'packaging $(if $(filter yes,$(BRIEF)),systemd,$(TESTS))'

test-distros: ## try the README in clean roots of Debian 12, 13 and sid, and the newest kernel; needs root
test-distros_suites = $(foreach name,$(or $(TESTS),trixie bookworm newest sid),'packaging $(name)')

test-all: ## run every test, the slow ones too
test-all_suites = $(foreach target,$(filter-out lint test-all,$(SUITE_TARGETS)),$($(target)_suites))

lint: ## check style and run the static analysers; CHECKS= picks some
lint_suites = 'lint $(CHECKS)'

bench: ## measure against ipset and nftables
	@selftests/bench/run.sh

clean: ## remove what was built; cached kernels stay
	$(RM) -r build .headers
	$(RM) *.ko *.o *.mod *.mod.c .*.o .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' \) -delete
	$(MAKE) -C userspace clean

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 19

-include install.mk
