/* SPDX-License-Identifier: GPL-2.0 */
/* What the unwinder needs to know of each architecture's registers. */
#ifndef SAMPCTL_UNWIND_ARCH_H
#define SAMPCTL_UNWIND_ARCH_H

#include "util/types.h"

#define MAX_REGS 33
/* Where a system call leaves its result, on each architecture. */
#define REG_RESULT 0

#define REG_BIT(reg) (UINT64_C(1) << (reg))

/* Registers go by their DWARF numbers. */
struct arch {
	u16 machine; /* As in an ELF header. */
	u8 word_size;
	u8 nr_regs;
	u8 sp;
	u8 fp;
	u8 pc;
	u8 ra; /* The link register, or else @pc. */
	u64 code_mask; /* The bits of a return address that are the address. */
	/* These two have a bit for each register. */
	u64 callee_saved;
	u64 syscall_clobbers;
};

extern const struct arch arch_x86_64, arch_i386, arch_arm64;

/* Both return NULL for code that cannot be unwound. */
const struct arch *arch_of_machine(u16 machine);
const struct arch *arch_of_capture(size_t nr_regs, bool compat);

/* Renumbers a capture's registers, which are always those of 64-bit code. */
void arch_load_regs(const struct arch *arch, const u64 *captured, u64 *regs);

#endif
