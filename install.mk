# SPDX-License-Identifier: GPL-2.0
#
# Packages and installation; the top Makefile includes this.
# With DESTDIR, files are only copied: neither DKMS nor systemd is told.

PREFIX ?= /usr/local
SBINDIR ?= $(PREFIX)/sbin
LIBEXECDIR ?= $(PREFIX)/libexec/bloomnf
DATADIR ?= $(PREFIX)/share/bloomnf
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d

RELEASE := $(shell cat VERSION)
# DKMS looks nowhere else, whatever the PREFIX.
DKMS_SOURCE := /usr/src/bloomnf-$(RELEASE)

# MODE:SOURCE:DESTINATION. Paths and the version are filled into a SOURCE that ends in ".in".
into = $(foreach file,$(3),$(1):$(file):$(2)/$(notdir $(file:.in=)))
TOOL_FILES = \
	$(call into,755,$(SBINDIR),userspace/bloomnfctl/bloomnfctl userspace/feeds/bloomnf-feeds) \
	$(call into,755,$(LIBEXECDIR),userspace/systemd/bloomnf-service.in \
		userspace/recorder/bloomnf-recorder \
		$(addprefix userspace/integrations/bloomnf-,crowdsec sshguard) \
		$(addprefix userspace/feeds/helpers/bloomnf-,download parse resolve)) \
	$(call into,644,$(DATADIR)/feeds,$(wildcard userspace/feeds/catalogue/*.feed)) \
	$(call into,644,$(DATADIR)/templates,$(wildcard userspace/feeds/templates/*.feed)) \
	$(call into,644,$(DATADIR)/monitoring,$(wildcard userspace/monitoring/*)) \
	$(call into,644,$(UNITDIR),$(wildcard userspace/systemd/*.service.in userspace/systemd/*.timer)) \
	644:userspace/completion/bloomnfctl.bash:$(COMPLETIONDIR)/bloomnfctl \
	644:userspace/feeds/completion.bash:$(COMPLETIONDIR)/bloomnf-feeds \
	$(call into,644,$(UDEVDIR)/rules.d,userspace/systemd/80-bloomnf.rules.in) \
	644:userspace/systemd/bloomnf.sysusers:$(SYSUSERSDIR)/bloomnf.conf \
	644:userspace/integrations/fail2ban.conf.in:/etc/fail2ban/action.d/bloomnf.conf \
	644:userspace/integrations/fail2ban-multiport.conf:/etc/fail2ban/action.d/bloomnf-multiport.conf
MODULE_FILES = $(foreach file,dkms.conf Kbuild VERSION $(wildcard kmod/*.c kmod/*/*.[ch] kmod/uapi/*.yaml), \
	644:$(file):$(DKMS_SOURCE)/$(file)) \
	$(call into,755,$(DKMS_SOURCE)/kmod,$(wildcard kmod/*.sh))
# The manual pages are made from the reference. An empty MANDIR leaves them out.
MANUAL_FILES = $(if $(MANDIR),$(foreach file,$(wildcard docs/reference/*.md), \
	644:$(file):$(MANDIR)/man8/$(notdir $(file:.md=.8))))

FILL_IN = sed $(foreach name,SBINDIR LIBEXECDIR DATADIR,-e 's|@$(name)@|$($(name))|g') \
	-e 's|@VERSION@|$(RELEASE)|g'
# The reference shows the paths of the packages.
RELOCATE = sed -e 's|/usr/libexec/bloomnf|$(LIBEXECDIR)|g' -e 's|/usr/share/bloomnf|$(DATADIR)|g'

SPLIT_ITEM = mode=$${item%%:*} source=$${item\#*:}; \
	target="$(DESTDIR)$${source\#*:}" source=$${source%%:*}
# A file in /etc that differs from ours is the administrator's.
IS_EDITED = [ -z "$${item\#\#*:/etc/*}" ] && [ -e "$$target" ] && \
	! $(FILL_IN) $$source | cmp -s - "$$target"

define install_files
@set -e; for item in $(1); do \
	$(SPLIT_ITEM); \
	if $(IS_EDITED); then \
		echo "Keeping your $$target; ours is $$target.new." >&2; \
		target=$$target.new; \
	fi; \
	install -D -m $$mode $$source "$$target"; \
	case $$source in \
	*.in) $(FILL_IN) $$source >"$$target" ;; \
	*.md) $(RELOCATE) $$source | userspace/man/convert.sh $(RELEASE) >"$$target" ;; \
	esac; \
done
endef

# What DKMS exits with when it skips a kernel: 9 before its version 3.0.11.
DKMS_SKIPPED := 9|77
HAS_SYSTEMD := [ -d /run/systemd/system ]

.PHONY: deb rpm install-deb install install-tools install-manual install-source uninstall \
	can-install can-make-manual can-replace-modules forget-modules

deb: ## build bloomnf-dkms and bloomnf-tools in build/
	@debian/build-packages --lintian

rpm: ## build the same as RPM packages
	@rpm/build-packages

install-deb: ## build those packages, and install them with this host's kernel headers
	@debian/build-packages
	@debian/install-packages $(foreach name,dkms tools,build/bloomnf-$(name)_$(RELEASE)_*.deb)

install-tools: install-manual tool
	$(call install_files,$(TOOL_FILES))
	@install -d "$(DESTDIR)/etc/bloomnf/feeds"

install-manual: can-make-manual
	$(call install_files,$(MANUAL_FILES))

can-make-manual:
	@[ -z "$(MANDIR)" ] || command -v lowdown >/dev/null || { echo "The manual pages need lowdown." \
		"Install it, or add MANDIR= to this command to go without them." >&2; exit 1; }

install-source:
	$(call install_files,$(MODULE_FILES))

can-install:
	@[ "$$(id -u)" = 0 ] || { echo "This needs root; try sudo." >&2; exit 1; }
	@command -v dkms >/dev/null || { echo "Install dkms first." >&2; exit 1; }
	@! dpkg-query -L bloomnf-dkms 2>/dev/null | grep -q /usr/src/ || \
		{ echo "The Debian packages are installed; use apt instead." >&2; exit 1; }

# DKMS must forget a module before it builds that version again, so try the build first.
can-replace-modules: can-install
	@set -e; trial=$$(mktemp -d); trap 'rm -r "$$trial"' EXIT; \
	for build in /lib/modules/*/build/Makefile; do \
		kernel=$${build%/build/*}; kernel=$${kernel##*/}; \
		modinfo -k "$$kernel" bloomnf >/dev/null 2>&1 || continue; \
		$(MAKE) -s install-source DESTDIR="$$trial" DKMS_SOURCE=/$$kernel; \
		(cd "$$trial/$$kernel" && sh kmod/build.sh $${build%/*} -s) || { \
			echo "The module does not build for Linux $$kernel; nothing was changed." >&2; \
			exit 1; }; \
	done

# A module that is loaded stays loaded.
forget-modules: can-install
	@set -e; for source in /usr/src/bloomnf-*/dkms.conf; do \
		[ -e $$source ] || continue; \
		source=$${source%/*}; version=$${source#/usr/src/bloomnf-}; \
		[ -d /var/lib/dkms/bloomnf/$$version ] || continue; \
		dkms remove -m bloomnf -v $$version --all; \
		rm -r $$source; \
	done

install: can-make-manual tool ## install under PREFIX, and register the module with DKMS; honours DESTDIR
ifdef DESTDIR
	@$(MAKE) --no-print-directory install-source install-tools
else
	@$(MAKE) --no-print-directory can-replace-modules
	@$(MAKE) --no-print-directory forget-modules
	@$(MAKE) --no-print-directory install-source install-tools
	dkms add -m bloomnf -v $(RELEASE)
	@! command -v systemd-sysusers >/dev/null || systemd-sysusers $(SYSUSERSDIR)/bloomnf.conf
	@rm -f $(UNITDIR)/bloomnf-save.timer
	@$(LIBEXECDIR)/bloomnf-service upgraded
	@failed=; for build in /lib/modules/*/build/Makefile; do \
		kernel=$${build%/build/*}; \
		[ ! -e $$build ] || dkms install -m bloomnf -v $(RELEASE) -k $${kernel##*/} || \
			case $$? in $(DKMS_SKIPPED)) ;; *) failed="$$failed $${kernel##*/}" ;; esac; \
	done; \
	[ -z "$$failed" ] || { echo "All is installed but the module for Linux$$failed." >&2; exit 1; }
	@modinfo bloomnf >/dev/null 2>&1 || echo "There is no module for the running kernel yet." \
		"It must be 5.10 or later; install its headers and run 'dkms autoinstall'." >&2
	@echo "Now run: systemctl enable --now bloomnf"
endif

uninstall: ## undo install; feeds in /etc/bloomnf and lists in /var/lib/bloomnf stay
ifndef DESTDIR
	@$(MAKE) --no-print-directory can-install
	@! $(HAS_SYSTEMD) || [ ! -e $(UNITDIR)/bloomnf.service ] || systemctl disable --now bloomnf
	@$(MAKE) --no-print-directory forget-modules
endif
	@set -e; for item in $(TOOL_FILES) $(MANUAL_FILES); do \
		$(SPLIT_ITEM); \
		rm -f "$$target.new"; \
		if $(IS_EDITED); then echo "Keeping your $$target." >&2; else rm -f "$$target"; fi; \
	done
	@rm -rf "$(DESTDIR)$(DKMS_SOURCE)"
	@for dir in $(addprefix $(DATADIR)/,feeds templates monitoring) $(DATADIR) $(LIBEXECDIR) /etc/bloomnf/feeds \
		/etc/bloomnf /etc/fail2ban/action.d /etc/fail2ban; do rmdir "$(DESTDIR)$$dir" 2>/dev/null; done; true
ifndef DESTDIR
	@! $(HAS_SYSTEMD) || systemctl daemon-reload
endif
