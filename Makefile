# SPDX-License-Identifier: GPL-2.0
KDIR ?= /lib/modules/$(shell uname -r)/build

all: module sampctl

module:
	@test -e $(KDIR)/Makefile || { echo "No kernel headers in $(KDIR):" \
		"install linux-headers-$$(uname -r), or set KDIR." >&2; false; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

sampctl:
	$(MAKE) -C ctl

clean:
	$(MAKE) -C ctl clean
	$(RM) -r build
	$(RM) *.ko *.o .*.o *.mod *.mod.c .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' \) -delete

.PHONY: all module sampctl clean
-include packaging/*.mk
