# SPDX-License-Identifier: GPL-2.0
CTL := .
include flags.mk

OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c */*.c))

sampctl: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

clean:
	$(RM) sampctl *.[od] */*.[od]

.PHONY: clean
-include $(OBJECTS:.o=.d)
