# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += top/keys.sh
ICOUNT_TESTS += top/live.sh
X86_ONLY += top/live.sh

host: $(OUT)/top/replay
$(OUT)/top/replay: $(OUT)/asan/top/replay.o $(OUT)/asan/shared.a
	@mkdir -p $(@D)
	$(ASAN_CC) -o $@ $^ $(LDLIBS)
