# SPDX-License-Identifier: GPL-2.0
# "make install" and its parts. docs/install.md describes them.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
SYSTEMD_DIR ?= $(PREFIX)/lib/systemd
INSTALL ?= install

RELEASE := $(file < VERSION)
DKMS_DIR := $(DESTDIR)/usr/src/stacksampler-$(RELEASE)
MAN_PAGE := $(DESTDIR)$(DATADIR)/man/man1/sampctl.1
COMPLETION := $(DESTDIR)$(DATADIR)/bash-completion/completions/sampctl
UNIT := $(DESTDIR)$(SYSTEMD_DIR)/system/stacksampler.service
PRESET := $(DESTDIR)$(SYSTEMD_DIR)/system-preset/90-stacksampler.preset
DOC_DIR := $(DESTDIR)$(DATADIR)/doc/stacksampler
MODULE_SOURCES := Kbuild VERSION $(wildcard kmod/*.[ch] kmod/*/*.[ch] include/uapi/linux/*.h)

# install_files FILES, DIR: each keeps its relative path.
install_files = @set -e; for file in $1; do $(INSTALL) -D -m 644 $$file "$2/$$file"; done

install: install-module install-sampctl

install-sampctl: sampctl
	$(INSTALL) -D -m 755 ctl/sampctl "$(DESTDIR)$(BINDIR)/sampctl"
	$(INSTALL) -D -m 644 packaging/sampctl.1 "$(MAN_PAGE)"
	$(INSTALL) -D -m 644 packaging/sampctl.bash "$(COMPLETION)"
	sed 's|@BINDIR@|$(BINDIR)|' packaging/stacksampler.service.in | \
		$(INSTALL) -D -m 644 /dev/stdin "$(UNIT)"
	$(INSTALL) -D -m 644 packaging/stacksampler.preset "$(PRESET)"
	$(call install_files,$(wildcard *.md docs/*.*),$(DOC_DIR))

# A module that was built with another KDIR goes to the kernel that it is for.
install-module: $(if $(wildcard $(KDIR)/Makefile),module,stacksampler.ko)
	set -e; magic=$$(/sbin/modinfo -F vermagic stacksampler.ko); \
	kernel=$${magic%% *}; \
	$(INSTALL) -D -m 644 -t "$(DESTDIR)/lib/modules/$$kernel/extra" stacksampler.ko; \
	$(if $(DESTDIR),,/sbin/depmod "$$kernel")

stacksampler.ko:
	$(MAKE) module

install-dkms:
	$(call install_files,$(MODULE_SOURCES),$(DKMS_DIR))
	sed 's/@VERSION@/$(RELEASE)/' packaging/dkms.conf.in >"$(DKMS_DIR)/dkms.conf"
	chmod 644 "$(DKMS_DIR)/dkms.conf"
	$(if $(DESTDIR),,/usr/sbin/dkms install stacksampler/$(RELEASE))

uninstall:
	$(if $(DESTDIR),,test ! -d /run/systemd/system || test ! -e "$(UNIT)" || \
		systemctl disable --now stacksampler.service)
	$(if $(DESTDIR),,test ! -d /var/lib/dkms/stacksampler/$(RELEASE) || \
		/usr/sbin/dkms remove stacksampler/$(RELEASE) --all)
	$(RM) -r "$(DKMS_DIR)" "$(DOC_DIR)"
	$(RM) "$(DESTDIR)$(BINDIR)/sampctl" "$(MAN_PAGE)" "$(COMPLETION)" "$(UNIT)" "$(PRESET)"
	set -e; for module in "$(DESTDIR)"/lib/modules/*/extra/stacksampler.ko; do \
		test -e "$$module" || continue; \
		rm "$$module"; \
		$(if $(DESTDIR),,/sbin/depmod "$$(basename "$${module%/extra/*}")";) \
	done

.PHONY: install install-sampctl install-module install-dkms uninstall
