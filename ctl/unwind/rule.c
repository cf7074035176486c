// SPDX-License-Identifier: GPL-2.0
/* Makes rules from DWARF CFI, frame pointers and signal trampolines. */
#include "unwind/rule.h"

#include <dwarf.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Room for saved registers is added so many at a time. */
#define SAVED_STEP 8

static struct rule *append(struct rule *rule, u8 reg, struct value value)
{
	if (value.ops || value.base != REG_CFA || !value.in_memory ||
	    value.offset > -(s64)sizeof(u64) || value.offset < INT32_MIN)
		rule->irregular = true;
	else
		rule->depth = MAX(rule->depth, -value.offset);
	if (rule->nr_saved % SAVED_STEP == 0)
		rule = g_realloc(rule,
				 sizeof(*rule) + (rule->nr_saved + SAVED_STEP) *
							 sizeof(*rule->saved));
	rule->saved[rule->nr_saved++] = (struct saved_reg){ reg, value };
	return rule;
}

struct rule *rule_save(struct rule *rule, u8 reg, s64 offset)
{
	struct value slot = {
		.base = REG_CFA,
		.in_memory = true,
		.offset = offset,
	};

	return append(rule, reg, slot);
}

struct rule *rule_final(enum rule_flags flags)
{
	struct rule *rule = g_new0(struct rule, 1);

	rule->flags = flags;
	return rule;
}

struct rule *rule_create(const struct arch *arch, u8 base, s64 offset)
{
	struct rule *rule = g_new0(struct rule, 1);

	rule->ra = arch->ra;
	rule->cfa = (struct value){ .base = base, .offset = offset };
	if (arch->ra == arch->pc)
		rule = rule_save(rule, arch->ra, -arch->word_size);
	return rule;
}

struct rule *rule_at_entry(const struct arch *arch)
{
	return rule_create(arch, arch->sp,
			   arch->ra == arch->pc ? arch->word_size : 0);
}

struct rule *rule_frame_pointer(const struct arch *arch)
{
	s64 word = arch->word_size;
	struct rule *rule = rule_create(arch, arch->fp, 2 * word);

	rule->flags = RULE_INFERRED;
	if (arch->ra != arch->pc) {
		/* An arm64 frame record can be anywhere in its frame. */
		rule->flags |= RULE_LOSES_SP;
		rule = rule_save(rule, arch->ra, -word);
	}
	return rule_save(rule, arch->fp, -2 * word);
}

/* The stack pointer is at the ucontext. */
static struct rule *x86_64_sigreturn(void)
{
	/* r8 to r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp, rip */
	static const u8 order[] = { 8, 9, 10, 11, 12, 13, 14, 15, 5,
				    4, 6, 3,  1,  0,  2,  7,  16 };
	const s64 mcontext = 40;
	struct rule *rule = rule_final(RULE_SIGNAL);

	rule->ra = arch_x86_64.pc;
	rule->cfa.base = arch_x86_64.sp;
	for (u8 i = 0; i < arch_x86_64.nr_regs; i++)
		rule = rule_save(rule, order[i], mcontext + (s64)i * 8);
	return rule;
}

/* The stack pointer is at the siginfo, which the ucontext follows. */
static struct rule *arm64_sigreturn(void)
{
	const s64 siginfo_size = 128, mcontext = 176, fault_address_size = 8;
	const s64 x0 = siginfo_size + mcontext + fault_address_size;
	struct rule *rule = rule_final(RULE_SIGNAL);

	rule->ra = arch_arm64.pc;
	rule->cfa.base = arch_arm64.sp;
	for (u8 i = 0; i < arch_arm64.nr_regs; i++)
		rule = rule_save(rule, i, x0 + (s64)i * 8);
	return rule;
}

struct rule *rule_sigreturn(const struct arch *arch, const u8 *code, size_t size)
{
	/* mov $15, %rax; syscall */
	static const u8 x86_64[] = { 0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05 };
	/* mov x8, #139; svc #0 */
	static const u8 arm64[] = { 0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4 };

	if (arch == &arch_x86_64 && size >= sizeof(x86_64) &&
	    !memcmp(code, x86_64, sizeof(x86_64)))
		return x86_64_sigreturn();
	if (arch == &arch_arm64 && size >= sizeof(arm64) &&
	    !memcmp(code, arm64, sizeof(arm64)))
		return arm64_sigreturn();
	return NULL;
}

static bool read_cfa(const struct arch *arch, Dwarf_Frame *frame,
		     struct value *cfa)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || !count)
		return false;
	if (count > 1 || ops->atom != DW_OP_bregx) {
		*cfa = (struct value){ .ops = ops, .nr_ops = count };
		return true;
	}
	*cfa = (struct value){ .base = ops->number, .offset = ops->number2 };
	return ops->number < arch->nr_regs;
}

enum recovery {
	RECOVERY_UNDEFINED,
	RECOVERY_SAME,
	RECOVERY_VALUE,
	RECOVERY_INVALID,
};

static enum recovery read_register(const struct arch *arch, Dwarf_Frame *frame,
				   u8 reg, struct value *value)
{
	/* libdw writes a simple rule into this array, as an expression. */
	Dwarf_Op simple[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, simple, &ops, &count))
		return RECOVERY_INVALID;
	if (!count)
		return ops ? RECOVERY_UNDEFINED : RECOVERY_SAME;

	*value = (struct value){
		.base = REG_CFA,
		.in_memory = ops[count - 1].atom != DW_OP_stack_value,
	};
	if (ops != simple) {
		value->ops = ops;
		value->nr_ops = count;
	} else if (ops->atom == DW_OP_regx) {
		if (ops->number >= arch->nr_regs)
			return RECOVERY_INVALID;
		*value = (struct value){ .base = ops->number };
	} else if (count > 1 && ops[1].atom == DW_OP_plus_uconst) {
		value->offset = ops[1].number;
	}
	return RECOVERY_VALUE;
}

static bool is_cfa(const struct value *value)
{
	return !value->ops && value->base == REG_CFA && !value->in_memory &&
	       !value->offset;
}

struct rule *rule_from_cfi(const struct arch *arch, Dwarf_CFI *cfi, u64 addr)
{
	g_autofree Dwarf_Frame *frame = NULL;
	g_autofree struct rule *rule = NULL;
	bool signal;
	int ra;

	if (!cfi || dwarf_cfi_addrframe(cfi, addr, &frame))
		return NULL;
	ra = dwarf_frame_info(frame, NULL, NULL, &signal);
	rule = rule_final(signal ? RULE_SIGNAL : 0);
	if (ra < 0 || ra >= arch->nr_regs || !read_cfa(arch, frame, &rule->cfa))
		return NULL;
	rule->ra = ra;
	rule->complete = true;

	for (u8 reg = 0; reg < arch->nr_regs; reg++) {
		struct value value;

		switch (read_register(arch, frame, reg, &value)) {
		case RECOVERY_INVALID:
			return NULL;
		case RECOVERY_VALUE:
			if (reg != arch->sp || !is_cfa(&value))
				rule = append(rule, reg, value);
			rule->irregular |= reg == arch->sp && !is_cfa(&value);
			break;
		case RECOVERY_UNDEFINED:
			/*
			 * libdw calls every register that a function leaves
			 * alone undefined, even rbx. So keep the value, and
			 * believe "undefined" only of the return address.
			 */
			if (reg == ra)
				rule->flags |= RULE_OUTERMOST;
			break;
		case RECOVERY_SAME:
			break;
		}
	}
	return g_steal_pointer(&rule);
}
