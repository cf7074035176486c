# SPDX-License-Identifier: GPL-2.0
CTL := .
include flags.mk

OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c */*.c */*/*.c))

sampctl: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# The assembler embeds them, which the compiler does not see.
export/html.o: $(wildcard export/page/*)

clean:
	$(RM) sampctl *.[od] */*.[od] */*/*.[od]

.PHONY: clean
-include $(OBJECTS:.o=.d)
