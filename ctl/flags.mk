# SPDX-License-Identifier: GPL-2.0
# How to compile and link sampctl's code. $(CTL) is this directory.
PKG_CONFIG ?= pkg-config
PACKAGES := glib-2.0 libnl-genl-3.0 libseccomp libdeflate libdw libelf libzstd liblzma zlib jansson ncursesw

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra -pthread -MMD -MP
override CPPFLAGS += -D_GNU_SOURCE -I$(CTL) -I$(CTL)/../include/uapi \
	-DSTACKSAMPLER_VERSION='"$(file < $(CTL)/../VERSION)"' \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
override LDLIBS += -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lZydis -lm
