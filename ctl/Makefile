# SPDX-License-Identifier: GPL-2.0
PACKAGES := glib-2.0 libnl-genl-3.0 libdw libelf libzstd liblzma zlib jansson ncursesw

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra -pthread -MMD -MP
override CPPFLAGS += -D_GNU_SOURCE -I. -I../include/uapi \
	-DSTACKSAMPLER_VERSION='"$(file < ../VERSION)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
override LDLIBS += -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -liberty -lm

OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c */*.c))

sampctl: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

clean:
	$(RM) sampctl *.[od] */*.[od]

.PHONY: clean
-include $(OBJECTS:.o=.d)
