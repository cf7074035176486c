/* SPDX-License-Identifier: GPL-2.0 */
/* Unwind rules: how to get from a frame's registers to those of its caller. */
#ifndef SAMPCTL_UNWIND_RULE_H
#define SAMPCTL_UNWIND_RULE_H

#include <elfutils/libdw.h>

#include "unwind/arch.h"

/* The base of a value that is relative to the canonical frame address. */
#define REG_CFA 0xff

/* A register plus an offset, or an expression; or the word stored there. */
struct value {
	u8 base;
	bool in_memory;
	u32 nr_ops;
	const Dwarf_Op *ops; /* Owned by the Dwarf_CFI. */
	s64 offset;
};

struct saved_reg {
	u8 reg;
	struct value value;
};

enum rule_flags {
	RULE_OUTERMOST = 1 << 0, /* The thread's entry: there is no caller. */
	RULE_DEAD_END = 1 << 1, /* The caller cannot be found. */
	RULE_SIGNAL = 1 << 2, /* The caller was interrupted, and made no call. */
	RULE_INFERRED = 1 << 3, /* A guess: check the resulting address. */
	RULE_LOSES_SP = 1 << 4, /* The caller's SP is at or above the CFA. */
	RULE_SWITCHES = 1 << 5, /* The caller may be on another stack. */
	RULE_CLONES = 1 << 6, /* The thread is new if the result register is 0. */
	RULE_ON_GOROUTINE = 1 << 7, /* The frame is on the second stack. */
};

#define NO_LINK_SLOT 0xff

/*
 * The CFA (canonical frame address) is the caller's stack pointer, unless
 * @saved says otherwise. Any other register that is not in @saved keeps its
 * value. Rules are freed with g_free().
 */
struct rule {
	u8 flags;
	u8 ra; /* The register that holds the return address. */
	u8 nr_saved;
	/* If false, all are saved within @depth below the CFA, and SP is not. */
	bool irregular;
	/*
	 * With RULE_ON_GOROUTINE: the offset from SP of a word that has the bytes in
	 * use on the goroutine's stack or, if there was no switch, the former SP.
	 */
	u8 link_slot;
	/* @saved has every callee-saved register that the function has changed. */
	bool complete;
	u32 depth;
	/* With RULE_SWITCHES: the thread's entry function, relative to the PC. */
	s32 entry_distance;
	u32 entry_size;
	struct value cfa;
	struct saved_reg saved[];
};

/* Returns NULL if @cfi does not cover @addr. */
struct rule *rule_from_cfi(const struct arch *arch, Dwarf_CFI *cfi, u64 addr);

/* A rule with only its flags: RULE_OUTERMOST or RULE_DEAD_END. */
struct rule *rule_final(enum rule_flags flags);

/* The CFA is @base + @offset, and the return address where a call puts it. */
struct rule *rule_create(const struct arch *arch, u8 base, s64 offset);

/* Adds that @reg is stored at the CFA + @offset. The rule may move. */
struct rule *rule_save(struct rule *rule, u8 reg, s64 offset);

/* At the first instruction of a function, and in a stub that has no frame. */
struct rule *rule_at_entry(const struct arch *arch);

struct rule *rule_frame_pointer(const struct arch *arch);

/* Returns NULL unless @code is a trampoline that calls rt_sigreturn. */
struct rule *rule_sigreturn(const struct arch *arch, const u8 *code, size_t size);

#endif
