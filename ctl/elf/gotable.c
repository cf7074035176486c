// SPDX-License-Identifier: GPL-2.0
/* Decodes Go's pclntab into names, lines and unwind rules. */
#include "elf/gotable.h"

#include "elf/gomodule.h"
#include "elf/location.h"
#include "elf/segments.h"

/* The layouts are those of _func and inlinedCall in Go's src/runtime. */
enum function_field {
	FUNCTION_ENTRY = 0,
	FUNCTION_NAME = 4,
	FUNCTION_SP = 16,
	FUNCTION_FILE = 20,
	FUNCTION_LINE = 24,
	FUNCTION_NR_TABLES = 28,
	FUNCTION_UNIT = 32,
};

/* The fields from the flags on lie further down from Go 1.20. */
struct layout {
	u8 flags;
	u8 nr_data;
	u8 tables; /* Further pc-value tables, and after them offsets of data. */
	u8 call_size; /* Of an inlined call, and the offsets in it: */
	u8 call_name;
	u8 call_parent; /* An address in the caller, on the line of the call. */
};

static const struct layout layout_1_18 = { 37, 39, 40, 20, 12, 16 };
static const struct layout layout_1_20 = { 41, 43, 44, 16, 4, 8 };

#define TABLE_INLINED_CALL 2
#define DATA_INLINED_CALLS 3
#define MAX_INLINED 128

enum function_flags {
	GO_TOP_FRAME = 1 << 0,
	GO_WRITES_SP = 1 << 1,
};

struct gotable {
	const struct elf_file *file;
	GArray *segments;
	struct gomodule module;
	const struct layout *layout;
	u8 link_slot; /* See struct rule. */
	u64 mstart; /* The function that each thread begins in. */
	u32 mstart_size; /* 0 if that function was not found. */
};

/* Whatever lies outside the table reads as 0. */
static u64 number_at(const struct gotable *table, u64 offset, size_t size)
{
	return cursor_number_at(table->module.table, offset, size);
}

static u32 u32_at(const struct gotable *table, u64 offset)
{
	return number_at(table, offset, sizeof(u32));
}

static char *string_at(const struct gotable *table, u64 offset)
{
	struct cursor text = cursor_slice(table->module.table, offset, PATH_MAX);
	size_t length = strnlen((const char *)text.at, cursor_left(&text));

	return length ? g_strndup((const char *)text.at, length) : NULL;
}

static u64 name_offset(const struct gotable *table, u64 function)
{
	return table->module.header[HEADER_NAMES] +
	       u32_at(table, function + FUNCTION_NAME);
}

static bool is_named(const struct gotable *table, u64 function,
		     const char *const *names)
{
	u64 offset = name_offset(table, function);

	for (; *names; names++) {
		size_t size = strlen(*names) + 1;
		struct cursor name =
			cursor_slice(table->module.table, offset, size);

		if (cursor_left(&name) == size && !memcmp(name.at, *names, size))
			return true;
	}
	return false;
}

/* Returns its place in the index, or 0. Of a function and its wrapper, the first. */
static u64 find_by_name(const struct gotable *table, const char *name)
{
	const char *const wanted[] = { name, NULL };
	u64 index = table->module.header[HEADER_INDEX];
	u64 count = MIN(table->module.header[HEADER_FUNCTIONS],
			cursor_left(&table->module.table) / 8);

	for (u64 at = index; count--; at += 8) {
		if (is_named(table, index + u32_at(table, at + 4), wanted))
			return at;
	}
	return 0;
}

/* Where runtime.asmcgocall keeps its way back. Go 1.22 shrank its frame on x86-64. */
static u8 find_link_slot(const struct gotable *table)
{
	if (table->file->header.e_machine == EM_AARCH64)
		return 8;
	if (table->module.word_size == 4)
		return 4;
	return find_by_name(table, "runtime.asmcgocall_landingpad") ? 0 : 40;
}

struct gotable *gotable_create(const struct elf_file *file)
{
	struct gotable table = { .file = file };
	u64 mstart;

	if (!gomodule_find(file, &table.module))
		return NULL;
	table.segments = segments_read(file);
	table.layout = table.module.magic == GO_MAGIC_1_18 ? &layout_1_18 :
							     &layout_1_20;
	table.link_slot = find_link_slot(&table);
	mstart = find_by_name(&table, "runtime.mstart");
	if (mstart) {
		table.mstart = table.module.text + u32_at(&table, mstart);
		table.mstart_size =
			u32_at(&table, mstart + 8) - u32_at(&table, mstart);
	}
	return g_memdup2(&table, sizeof(table));
}

void gotable_destroy(struct gotable *table)
{
	g_array_unref(table->segments);
	g_free(table);
}

/* The index has pairs of an entry and an offset, and then the end of the text. */
static u64 find_function(const struct gotable *table, u64 addr)
{
	u64 index = table->module.header[HEADER_INDEX];
	u64 low = 0, high = (u32)table->module.header[HEADER_FUNCTIONS];
	u64 pc = addr - table->module.text;

	if (pc < u32_at(table, index) || pc >= u32_at(table, index + high * 8))
		return 0;
	while (high - low > 1) {
		u64 middle = (low + high) / 2;

		if (u32_at(table, index + middle * 8) <= pc)
			low = middle;
		else
			high = middle;
	}
	return index + u32_at(table, index + low * 8 + 4);
}

static u32 read_varint(const struct gotable *table, u64 *offset)
{
	u32 value = 0;

	for (int shift = 0; shift < 32; shift += 7) {
		u32 byte = number_at(table, (*offset)++, 1);

		value |= (byte & 0x7f) << shift;
		if (!(byte & 0x80))
			break;
	}
	return value;
}

/* A pc-value table is pairs: a change in the value, and a length of code. */
static s32 value_at(const struct gotable *table, u64 function, u32 field, u64 addr)
{
	u64 pc = table->module.text + u32_at(table, function);
	u32 program = u32_at(table, function + field);
	u64 offset = table->module.header[HEADER_PROGRAMS] + program;
	u32 value = -1;

	for (bool first = true; program; first = false) {
		u32 change = read_varint(table, &offset);

		if (!change && !first)
			break;
		value += (change >> 1) ^ -(change & 1);
		pc += (u64)read_varint(table, &offset) * table->module.quantum;
		if (addr < pc)
			return value;
	}
	return -1;
}

static char *file_name(const struct gotable *table, u64 function, s32 file)
{
	u64 index = (u64)u32_at(table, function + FUNCTION_UNIT) + file;
	u32 name = u32_at(table, table->module.header[HEADER_UNITS] + index * 4);

	return string_at(table, table->module.header[HEADER_FILE_NAMES] + name);
}

/* Reads the call that is inlined at @addr, if one is. Returns false if it cannot. */
static bool read_inlined_call(const struct gotable *table, u64 function,
			      u64 addr, u32 *name, u32 *parent, bool *inlined)
{
	const struct layout *layout = table->layout;
	u32 nr_tables = u32_at(table, function + FUNCTION_NR_TABLES);
	u64 data = function + layout->tables + 4 * (u64)nr_tables;
	s32 index = -1;
	u8 call[32];

	if (nr_tables > TABLE_INLINED_CALL &&
	    number_at(table, function + layout->nr_data, 1) > DATA_INLINED_CALLS)
		index = value_at(table, function,
				 layout->tables + 4 * TABLE_INLINED_CALL, addr);
	*inlined = index >= 0;
	if (!*inlined)
		return true;
	if (!table->module.function_data ||
	    segments_copy(table->segments, table->file,
			  table->module.function_data +
				  u32_at(table, data + 4 * DATA_INLINED_CALLS) +
				  (u64)index * layout->call_size,
			  call, layout->call_size) != layout->call_size)
		return false;
	memcpy(name, call + layout->call_name, sizeof(*name));
	memcpy(parent, call + layout->call_parent, sizeof(*parent));
	/* Each name follows the end of another. */
	return !*name ||
	       !number_at(table, table->module.header[HEADER_NAMES] + *name - 1,
			  1);
}

/* Goes from the innermost call outwards. Returns false if the tables make no sense. */
static bool add_locations(const struct gotable *table, u64 function, u64 addr,
			  GArray *locations)
{
	bool inlined = true;

	while (inlined) {
		s32 file = value_at(table, function, FUNCTION_FILE, addr);
		s32 line = value_at(table, function, FUNCTION_LINE, addr);
		struct source_location location = {};
		u32 name = 0, parent = 0;

		if (locations->len == MAX_INLINED ||
		    find_function(table, addr) != function ||
		    !read_inlined_call(table, function, addr, &name, &parent,
				       &inlined))
			return false;
		if (inlined)
			location.function =
				string_at(table,
					  table->module.header[HEADER_NAMES] +
						  name);
		if (file >= 0 && line > 0) {
			location.file = file_name(table, function, file);
			location.line = line;
		}
		g_array_prepend_val(locations, location);
		addr = table->module.text + u32_at(table, function) + parent;
	}
	return true;
}

bool gotable_location(const struct gotable *table, u64 addr, GArray *locations)
{
	u64 function = find_function(table, addr);

	if (!function)
		return false;
	/* Better no line than that of another function. */
	if (!add_locations(table, function, addr, locations))
		g_array_set_size(locations, 0);
	locations_set_function(locations,
			       string_at(table, name_offset(table, function)));
	return true;
}

static struct rule *switching(const struct gotable *table, struct rule *rule,
			      u64 pc)
{
	rule->flags |= RULE_SWITCHES;
	rule->entry_distance = (s32)(table->mstart - pc);
	rule->entry_size = table->mstart_size;
	return rule;
}

static struct rule *frame_rule(const struct gotable *table,
			       const struct arch *arch, u64 function, u64 addr)
{
	s32 frame_size = value_at(table, function, FUNCTION_SP, addr);
	struct rule *rule;

	if (frame_size < 0)
		return NULL;
	if (arch->ra == arch->pc)
		return rule_create(arch, arch->sp,
				   (s64)frame_size + arch->word_size);
	rule = rule_create(arch, arch->sp, frame_size);
	return frame_size ? rule_save(rule, arch->ra, -frame_size) : rule;
}

/*
 * These functions switch from a goroutine's stack to the thread's own. Some never go
 * back. The others have left their frame on the goroutine's stack, where it is
 * known to be only while they are in a call.
 */
static struct rule *stack_switch_rule(const struct gotable *table,
				      const struct arch *arch, u64 function,
				      u64 pc, bool is_return)
{
	static const char *const leaving[] = { "runtime.mcall",
					       "runtime.morestack", NULL };
	static const char *const to_runtime[] = { "runtime.systemstack", NULL };
	static const char *const to_c[] = { "runtime.asmcgocall", NULL };
	bool calls_c = is_named(table, function, to_c);
	struct rule *rule;

	if (is_named(table, function, leaving))
		return rule_final(RULE_OUTERMOST);
	if (!calls_c && !is_named(table, function, to_runtime))
		return NULL;
	rule = is_return ? frame_rule(table, arch, function, pc - 1) : NULL;
	if (rule) {
		rule->flags |= RULE_ON_GOROUTINE;
		rule->link_slot = calls_c ? table->link_slot : NO_LINK_SLOT;
	} else {
		rule = rule_final(RULE_DEAD_END);
	}
	/* C code without its Go caller is not a whole stack. */
	return calls_c ? rule : switching(table, rule, pc);
}

struct rule *gotable_rule(const struct gotable *table, const struct arch *arch,
			  u64 pc, bool is_return)
{
	static const char *const handlers[] = { "runtime.sigtramp", NULL };
	u64 addr = pc - is_return;
	u64 function = find_function(table, addr);
	struct rule *rule;
	u8 flags;

	if (!function)
		return NULL;
	flags = number_at(table, function + table->layout->flags, 1);
	/* Go's own tracebacks end at a signal, but the thread's stack goes on. */
	if (flags & GO_TOP_FRAME && !is_named(table, function, handlers))
		return rule_final(RULE_OUTERMOST);
	rule = stack_switch_rule(table, arch, function, pc, is_return);
	if (rule)
		return rule;
	/* Such as the callers of the vDSO, which keep a frame pointer. */
	if (flags & GO_WRITES_SP)
		return switching(table, rule_frame_pointer(arch), pc);
	return frame_rule(table, arch, function, addr);
}
