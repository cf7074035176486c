// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the paths through a function, and tracks what they do to rsp and rbp.
 */
#include "unwind/scan.h"

#include <glib.h>

#include "unwind/stack_state.h"

#define MAX_INSTRUCTIONS 4096
#define MAX_STARTS 256
#define MAX_CLONE_BRANCHES 3
#define WINDOW_SIZE 1024
#define CALL_ALIGNMENT 16
#define FUNCTION_ALIGNMENT 16

struct code_reader {
	const struct code *code;
	ZydisDecoder decoder;
	u64 start;
	size_t size;
	u8 window[WINDOW_SIZE];
};

struct code_path {
	u64 addr;
	struct stack_state state;
	struct stack_value sp_at_call; /* rsp at the latest call. */
};

/* Looks for @target, or for a return if that is 0. */
struct path_search {
	struct code_reader *reader;
	u64 target;
	int *budget;
	GHashTable *seen;
	GQueue paths; /* Those with the fewest calls come first. */
};

static void reader_init(struct code_reader *reader, const struct code *code)
{
	reader->code = code;
	reader->start = 0;
	reader->size = 0;
	ZydisDecoderInit(&reader->decoder, ZYDIS_MACHINE_MODE_LONG_64,
			 ZYDIS_STACK_WIDTH_64);
}

static bool decode(struct code_reader *reader, u64 addr, struct instruction *insn)
{
	u64 at = addr - reader->start;

	if (at >= reader->size ||
	    reader->size - at < ZYDIS_MAX_INSTRUCTION_LENGTH) {
		reader->start = addr;
		reader->size = reader->code->read(reader->code->data, addr,
						  reader->window, WINDOW_SIZE);
		at = 0;
	}
	return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&reader->decoder,
						   reader->window + at,
						   reader->size - at,
						   &insn->info, insn->operands));
}

static bool is_call(const struct instruction *insn)
{
	return insn->info.meta.category == ZYDIS_CATEGORY_CALL;
}

static bool is_trap(const struct instruction *insn)
{
	return insn->info.mnemonic == ZYDIS_MNEMONIC_HLT ||
	       insn->info.mnemonic == ZYDIS_MNEMONIC_UD2 ||
	       insn->info.mnemonic == ZYDIS_MNEMONIC_INT3;
}

static bool can_end_function(const struct instruction *insn)
{
	return is_call(insn) || is_trap(insn) ||
	       insn->info.mnemonic == ZYDIS_MNEMONIC_RET ||
	       insn->info.mnemonic == ZYDIS_MNEMONIC_JMP ||
	       insn->info.mnemonic == ZYDIS_MNEMONIC_NOP;
}

static bool follows(struct code_reader *reader, u64 addr,
		    bool (*wanted)(const struct instruction *insn))
{
	struct instruction insn;

	for (u8 size = ZYDIS_MAX_INSTRUCTION_LENGTH; size; size--) {
		if (decode(reader, addr - size, &insn) &&
		    insn.info.length == size && wanted(&insn))
			return true;
	}
	return false;
}

bool scan_follows_call(const struct code *code, u64 addr)
{
	struct code_reader reader;

	reader_init(&reader, code);
	return follows(&reader, addr, is_call);
}

static bool is_branch(const struct instruction *insn)
{
	return insn->info.meta.category == ZYDIS_CATEGORY_COND_BR ||
	       insn->info.meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
	       insn->info.meta.category == ZYDIS_CATEGORY_RET;
}

bool scan_runs_on(const struct arch *arch, const struct code *code, u64 from,
		  u64 to)
{
	struct instruction insn;
	struct code_reader reader;

	reader_init(&reader, code);
	if (arch == &arch_i386)
		ZydisDecoderInit(&reader.decoder, ZYDIS_MACHINE_MODE_LEGACY_32,
				 ZYDIS_STACK_WIDTH_32);
	while (from < to && decode(&reader, from, &insn) && !is_branch(&insn) &&
	       !is_trap(&insn))
		from += insn.info.length;
	return from == to;
}

/* Whether @insn leaves the function. A jump through the GOT is a tail call. */
static bool leaves(const struct instruction *insn)
{
	const ZydisDecodedOperand *where = &insn->operands[0];

	return insn->info.mnemonic == ZYDIS_MNEMONIC_RET ||
	       (insn->info.mnemonic == ZYDIS_MNEMONIC_JMP &&
		where->type == ZYDIS_OPERAND_TYPE_MEMORY &&
		where->mem.base == ZYDIS_REGISTER_RIP);
}

/*
 * After a call that never returns, a path falls into the next function, and
 * would end at that function's return. Reject such a path by its rsp: the stack
 * was aligned for the call, so at the false return it is off by one word.
 */
static bool is_true_return(const struct code_path *path)
{
	struct stack_value sp = path->state.sp, call = path->sp_at_call;

	if (!sp.base || (sp.base == BASE_SP && sp.offset < 0))
		return false;
	return call.base != sp.base ||
	       (sp.offset > call.offset &&
		(sp.offset - call.offset) % CALL_ALIGNMENT == 8);
}

static void fork_path(struct path_search *search, const struct code_path *path,
		      u64 addr, bool later)
{
	struct code_path *copy = g_memdup2(path, sizeof(*path));

	copy->addr = addr;
	if (later)
		g_queue_push_tail(&search->paths, copy);
	else
		g_queue_push_head(&search->paths, copy);
}

/* Returns whether the path goes straight on. */
static bool branch(struct path_search *search, struct code_path *path,
		   const struct instruction *insn)
{
	const ZydisDecodedOperand *where = &insn->operands[0];
	ZydisInstructionCategory category = insn->info.meta.category;

	if (is_call(insn)) {
		path->sp_at_call = path->state.sp;
		fork_path(search, path, path->addr, true);
		return false;
	}
	if ((category == ZYDIS_CATEGORY_COND_BR ||
	     category == ZYDIS_CATEGORY_UNCOND_BR) &&
	    where->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		fork_path(search, path, path->addr + where->imm.value.u, false);
	return category != ZYDIS_CATEGORY_UNCOND_BR && !is_trap(insn);
}

/* Returns whether @path reaches the search's target. */
static bool walk(struct path_search *search, struct code_path *path)
{
	struct instruction insn;

	do {
		if (search->target && path->addr == search->target)
			return true;
		if (--*search->budget < 0 ||
		    !g_hash_table_add(search->seen, GSIZE_TO_POINTER(path->addr)) ||
		    !decode(search->reader, path->addr, &insn))
			return false;
		if (leaves(&insn))
			return !search->target && is_true_return(path);
		stack_state_apply(&path->state, &insn);
		path->addr += insn.info.length;
	} while (branch(search, path, &insn));
	return false;
}

static bool explore(struct code_reader *reader, struct code_path *path,
		    u64 target, int *budget)
{
	struct path_search search = { .reader = reader,
				      .target = target,
				      .budget = budget };
	bool found;

	search.seen = g_hash_table_new(NULL, NULL);
	while (!(found = walk(&search, path)) && search.paths.length) {
		g_autofree struct code_path *next =
			g_queue_pop_head(&search.paths);

		*path = *next;
	}
	g_queue_clear_full(&search.paths, g_free);
	g_hash_table_unref(search.seen);
	return found;
}

static struct rule *inferred(enum stack_base base, s64 cfa_offset,
			     bool fp_saved, s64 fp_offset)
{
	const struct arch *arch = &arch_x86_64;
	struct rule *rule = rule_create(arch,
					base == BASE_SP ? arch->sp : arch->fp,
					cfa_offset);

	rule->flags = RULE_INFERRED;
	return fp_saved ? rule_save(rule, arch->fp, fp_offset) : rule;
}

/* What the function has done to the stack on the way from @start. */
static struct rule *from_prologue(struct code_reader *reader, u64 start,
				  u64 addr, int *budget)
{
	struct code_path path = { .addr = start, .state = STACK_STATE_INIT };
	const struct stack_state *state = &path.state;
	struct stack_value base;
	bool by_fp;

	if (!explore(reader, &path, addr, budget))
		return NULL;
	/* Another path may have called alloca(), or put another value in rbp. */
	by_fp = state->sp.base != BASE_SP ||
		stack_value_equal(state->fp, state->fp_pushed_at);
	base = by_fp ? state->fp : state->sp;
	if (base.base != BASE_SP || base.offset > 0)
		return NULL;
	return inferred(by_fp ? BASE_FP : BASE_SP, 8 - base.offset,
			state->fp_pushed_at.base == BASE_SP,
			state->fp_pushed_at.offset - 8);
}

/* What the function will undo on the way from @addr to a return. */
static struct rule *from_epilogue(struct code_reader *reader, u64 addr,
				  bool is_return)
{
	struct code_path path = { .addr = addr, .state = STACK_STATE_INIT };
	const struct stack_state *state = &path.state;
	int budget = MAX_INSTRUCTIONS;
	s64 cfa;

	if (is_return)
		path.sp_at_call = state->sp;
	if (!explore(reader, &path, 0, &budget))
		return NULL;
	cfa = state->sp.offset + 8;
	return inferred(state->sp.base, cfa,
			state->fp_popped_from.base == state->sp.base,
			state->fp_popped_from.offset - cfa);
}

/*
 * For a function that has no symbol and never returns. Guesses its start: the
 * nearest multiple of @step that comes after a possible end of a function, and
 * from which the path to @addr leaves the stack aligned for a call.
 */
static struct rule *from_nearest_prologue(struct code_reader *reader, u64 addr,
					  u64 step)
{
	u64 start = (addr - 1) / step * step;
	int budget = MAX_INSTRUCTIONS * step;

	for (int i = 0; i < MAX_STARTS && start; i++, start -= step) {
		g_autofree struct rule *rule = NULL;
		int share = MIN(budget, MAX_STARTS * (int)step / 2);

		if (!follows(reader, start, can_end_function))
			continue;
		budget -= share;
		rule = from_prologue(reader, start, addr, &share);
		budget += MAX(share, 0);
		if (rule && !(rule->cfa.offset % CALL_ALIGNMENT))
			return g_steal_pointer(&rule);
	}
	return NULL;
}

/* musl's clone(), in the new thread: xor %ebp, %ebp; pop %rdi; call *%r9 */
static bool is_thread_entry(const struct code *code, u64 addr)
{
	static const u8 entry[] = { 0x31, 0xed, 0x5f, 0x41, 0xff, 0xd1 };
	u8 bytes[sizeof(entry)];

	return code->read(code->data, addr - sizeof(bytes), bytes,
			  sizeof(bytes)) == sizeof(bytes) &&
	       !memcmp(bytes, entry, sizeof(entry));
}

static bool clears_fp(const struct instruction *insn)
{
	return insn->info.mnemonic == ZYDIS_MNEMONIC_XOR &&
	       insn->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
	       insn->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
	       insn->operands[0].reg.value == ZYDIS_REGISTER_EBP &&
	       insn->operands[1].reg.value == ZYDIS_REGISTER_EBP;
}

static bool is_syscall(const struct instruction *insn)
{
	return insn->info.mnemonic == ZYDIS_MNEMONIC_SYSCALL;
}

/*
 * Whether @addr is just after the clone system call, where a new thread waits
 * for its first turn on a CPU. Parent and child both return there, so the code
 * tests the result, and the child then clears its frame pointer.
 */
static bool follows_clone(struct code_reader *reader, u64 addr)
{
	struct instruction insn;

	if (!follows(reader, addr, is_syscall) || !decode(reader, addr, &insn) ||
	    insn.info.mnemonic != ZYDIS_MNEMONIC_TEST)
		return false;
	for (int i = 0; i <= MAX_CLONE_BRANCHES; i++) {
		addr += insn.info.length;
		if (!decode(reader, addr, &insn))
			break;
		if (!is_branch(&insn))
			return clears_fp(&insn);
	}
	return false;
}

struct rule *scan_rule(const struct code *code, u64 start, u64 addr,
		       bool is_return)
{
	int budget = MAX_INSTRUCTIONS;
	struct rule *rule = NULL;
	struct code_reader reader;

	if (is_return && is_thread_entry(code, addr))
		return rule_final(RULE_OUTERMOST);
	reader_init(&reader, code);
	if (start)
		rule = from_prologue(&reader, start, addr, &budget);
	if (!rule)
		rule = from_epilogue(&reader, addr, is_return);
	if (rule && !is_return && follows_clone(&reader, addr))
		rule->flags |= RULE_CLONES;
	if (rule || start || !is_return)
		return rule;
	/* Only code that was built for size has unaligned functions. */
	return from_nearest_prologue(&reader, addr, FUNCTION_ALIGNMENT) ?:
		       from_nearest_prologue(&reader, addr, 1);
}
