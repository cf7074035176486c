// SPDX-License-Identifier: GPL-2.0
/* The register layouts of x86-64, i386 and arm64. */
#include "unwind/arch.h"

#include <elf.h>
#include <string.h>

const struct arch arch_x86_64 = {
	.machine = EM_X86_64,
	.word_size = 8,
	.nr_regs = 17,
	.sp = 7,
	.fp = 6,
	.pc = 16,
	.ra = 16,
	.code_mask = UINT64_MAX,
	/* rbx, rbp, r12 to r15 */
	.callee_saved = REG_BIT(3) | REG_BIT(6) | (REG_BIT(16) - REG_BIT(12)),
	/* rax, rcx, r11 */
	.syscall_clobbers = REG_BIT(0) | REG_BIT(2) | REG_BIT(11),
};

const struct arch arch_i386 = {
	.machine = EM_386,
	.word_size = 4,
	.nr_regs = 9,
	.sp = 4,
	.fp = 5,
	.pc = 8,
	.ra = 8,
	.code_mask = UINT32_MAX,
	/* ebx, ebp, esi, edi */
	.callee_saved = REG_BIT(3) | REG_BIT(5) | REG_BIT(6) | REG_BIT(7),
	.syscall_clobbers = REG_BIT(0),
};

const struct arch arch_arm64 = {
	.machine = EM_AARCH64,
	.word_size = 8,
	.nr_regs = 33,
	.sp = 31,
	.fp = 29,
	.pc = 32,
	.ra = 30,
	/* Pointer authentication puts a signature in the higher bits. */
	.code_mask = (UINT64_C(1) << 48) - 1,
	/* x19 to x29 */
	.callee_saved = REG_BIT(30) - REG_BIT(19),
	.syscall_clobbers = REG_BIT(0),
};

const struct arch *arch_of_machine(u16 machine)
{
	switch (machine) {
	case EM_X86_64:
		return &arch_x86_64;
	case EM_386:
		return &arch_i386;
	case EM_AARCH64:
		return &arch_arm64;
	default:
		return NULL;
	}
}

const struct arch *arch_of_capture(size_t nr_regs, bool compat)
{
	if (nr_regs == arch_x86_64.nr_regs)
		return compat ? &arch_i386 : &arch_x86_64;
	if (nr_regs == arch_arm64.nr_regs && !compat)
		return &arch_arm64;
	return NULL;
}

void arch_load_regs(const struct arch *arch, const u64 *captured, u64 *regs)
{
	/* eax ecx edx ebx esp ebp esi edi eip */
	static const u8 i386_source[] = { 0, 2, 1, 3, 7, 6, 4, 5, 16 };

	if (arch != &arch_i386) {
		memcpy(regs, captured, arch->nr_regs * sizeof(*regs));
		return;
	}
	for (size_t i = 0; i < sizeof(i386_source); i++)
		regs[i] = (u32)captured[i386_source[i]];
}
