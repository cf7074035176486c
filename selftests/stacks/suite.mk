# SPDX-License-Identifier: GPL-2.0
# No tests: the programs and the tool that unwind/ and symbols/ share.

STACKS := $(OUT)/stacks/programs

# The host's scripts call these in place of "sampctl start".
STACK_TOOLS := $(OUT)/stacks/inspect $(OUT)/stacks/lookup
host: $(STACK_TOOLS)
$(STACK_TOOLS): $(OUT)/%: $(addprefix $(OUT)/asan/,%.o stacks/describe.o stacks/traced.o shared.a)
	@mkdir -p $(@D)
	$(ASAN_CC) -o $@ $^ $(LDLIBS)

chain.bfd := gcc -fuse-ld=bfd
chain.lld := gcc -fuse-ld=lld
chain.mold := gcc -fuse-ld=mold
chain.fixed := gcc -no-pie -fno-pie
chain.static := gcc -static
chain.clang := clang -fuse-ld=lld -Wl,--build-id
chain.32 := gcc -m32
chain.musl := musl-gcc
chain.musl-static := musl-gcc -static
chain.debug-frame := gcc -fno-asynchronous-unwind-tables
chain.no-cfi := gcc -fno-asynchronous-unwind-tables -g0
chain.guest := $(CC)
CHAINS := $(addprefix $(STACKS)/,$(filter chain.%,$(.VARIABLES)))

$(CHAINS): stacks/programs/chain.c
	@mkdir -p $(@D)
	$(firstword $($(@F))) -O2 -g -pthread $(wordlist 2,9,$($(@F))) -o $@ $(abspath $<)

# The one that is also cross-built, for the arm64 guest.
guest: $(STACKS)/chain.guest

$(STACKS)/plugin.%.so: stacks/programs/plugin.c
	@mkdir -p $(@D)
	gcc -O2 -g -fno-optimize-sibling-calls -shared -fPIC -DNAME=in_$* -o $@ $<

$(STACKS)/constructor.%.so: stacks/programs/constructor.c
	@mkdir -p $(@D)
	gcc -O2 -g -m$* -shared -fPIC -o $@ $<

$(STACKS)/queue: stacks/programs/queue.cc
	@mkdir -p $(@D)
	g++ -O2 -g -pthread -o $@ $<

$(STACKS)/pantry: stacks/programs/pantry.rs
	@mkdir -p $(@D)
	MAKEFLAGS= /usr/bin/rustc -O -g -o $@ $<

LINUX_BUILD := gcc -O2 -g -fno-toplevel-reorder -fno-pie -nostdlib -Wl,--build-id

$(STACKS)/linux/vmlinux: stacks/programs/vmlinux.c
	@mkdir -p $(@D)
	$(LINUX_BUILD) -static -e _stext -o $@ $(abspath $<)

$(STACKS)/linux/my-module.ko: stacks/programs/vmlinux.c
	@mkdir -p $(@D)
	$(LINUX_BUILD) -r -o $@ $(abspath $<)

GO_BUILD := GOCACHE=$(abspath $(OUT))/go CGO_ENABLED=0 /usr/lib/go-1.19/bin/go build

$(STACKS)/gopher: stacks/programs/gopher.go
	$(GO_BUILD) -o $@ $<

$(STACKS)/gopher.stripped: stacks/programs/gopher.go
	$(GO_BUILD) -ldflags '-s -w' -o $@ $<

$(STACKS)/ledger: stacks/programs/ledger.go
	$(subst CGO_ENABLED=0,CGO_ENABLED=1 CC=gcc,$(GO_BUILD)) -o $@ $<

$(STACKS)/hugetext: stacks/programs/hugetext.c
	@mkdir -p $(@D)
	gcc -O2 -g -o $@ $<

$(STACKS)/split: stacks/programs/overloads.cc
	@mkdir -p $(@D)
	clang++ -O2 -g -gsplit-dwarf -c -o $@.o $<
	clang++ -o $@ $@.o
	llvm-dwp $@.dwo -o $@.dwp

FIXTURES += $(CHAINS) $(addprefix $(STACKS)/,plugin.one.so plugin.two.so queue \
	constructor.32.so constructor.64.so \
	pantry split hugetext ledger gopher gopher.stripped linux/vmlinux linux/my-module.ko)
