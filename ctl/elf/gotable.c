// SPDX-License-Identifier: GPL-2.0
/* Decodes Go's pclntab into names, lines and unwind rules. */
#include "elf/gotable.h"

#include "elf/lines.h"

/* The layout is that of pcHeader and _func in Go's src/runtime. */
#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

enum header_word {
	HEADER_FUNCTIONS,
	HEADER_FILES,
	HEADER_TEXT,
	HEADER_NAMES,
	HEADER_UNITS,
	HEADER_FILE_NAMES,
	HEADER_PROGRAMS,
	HEADER_INDEX,
	NR_HEADER_WORDS,
};

enum function_field {
	FUNCTION_ENTRY = 0,
	FUNCTION_NAME = 4,
	FUNCTION_SP = 16,
	FUNCTION_FILE = 20,
	FUNCTION_LINE = 24,
	FUNCTION_UNIT = 32,
	FUNCTION_FLAGS_1_18 = 37,
	FUNCTION_FLAGS_1_20 = 41,
};

enum function_flags {
	GO_TOP_FRAME = 1 << 0,
	GO_WRITES_SP = 1 << 1,
};

struct gotable {
	const u8 *data;
	size_t size;
	u32 magic;
	u8 quantum; /* The smallest size of an instruction. */
	u64 header[NR_HEADER_WORDS];
	u64 mstart; /* The function that each thread begins in. */
	u32 mstart_size; /* 0 if that function was not found. */
};

/* Whatever lies outside the table reads as 0. */
static u64 number_at(const struct gotable *table, u64 offset, size_t size)
{
	u64 value = 0;

	if (offset < table->size && size <= table->size - offset)
		memcpy(&value, table->data + offset, size);
	return value;
}

static u32 u32_at(const struct gotable *table, u64 offset)
{
	return number_at(table, offset, sizeof(u32));
}

static char *string_at(const struct gotable *table, u64 offset)
{
	const char *text;

	if (offset >= table->size)
		return NULL;
	text = (const char *)table->data + offset;
	return g_strndup(text,
			 strnlen(text, MIN(table->size - offset, PATH_MAX)));
}

static u64 name_offset(const struct gotable *table, u64 function)
{
	return table->header[HEADER_NAMES] +
	       u32_at(table, function + FUNCTION_NAME);
}

static bool is_named(const struct gotable *table, u64 function,
		     const char *const *names)
{
	u64 offset = name_offset(table, function);

	for (; *names && offset < table->size; names++) {
		size_t size = strlen(*names) + 1;

		if (size <= table->size - offset &&
		    !memcmp(table->data + offset, *names, size))
			return true;
	}
	return false;
}

static void find_mstart(struct gotable *table)
{
	static const char *const wanted[] = { "runtime.mstart", NULL };
	u64 index = table->header[HEADER_INDEX];
	u64 count = MIN(table->header[HEADER_FUNCTIONS], table->size / 8);

	for (u64 at = index; count--; at += 8) {
		if (is_named(table, index + u32_at(table, at + 4), wanted)) {
			table->mstart =
				table->header[HEADER_TEXT] + u32_at(table, at);
			table->mstart_size =
				u32_at(table, at + 8) - u32_at(table, at);
			/* Take the first: a wrapper may have the same name. */
			return;
		}
	}
}

struct gotable *gotable_create(const struct elf_file *file)
{
	Elf_Scn *section =
		elf_file_section(file, ".gopclntab", NULL) ?:
			elf_file_section(file, ".data.rel.ro.gopclntab", NULL);
	Elf_Data *data = elf_file_data(file, section);
	struct gotable table = {};
	GElf_Shdr text;
	size_t word;

	if (!data)
		return NULL;
	table.data = data->d_buf;
	table.size = data->d_size;
	table.magic = u32_at(&table, 0);
	table.quantum = number_at(&table, 6, 1);
	word = number_at(&table, 7, 1);
	if ((table.magic != MAGIC_1_18 && table.magic != MAGIC_1_20) ||
	    (word != 4 && word != 8))
		return NULL;
	for (size_t i = 0; i < NR_HEADER_WORDS; i++)
		table.header[i] = number_at(&table, 8 + i * word, word);

	/* If a relocation is to fill in the start of the code, use .text. */
	if (!table.header[HEADER_TEXT]) {
		if (elf_file_section(file, ".eh_frame", NULL) ||
		    !elf_file_section(file, ".text", &text))
			return NULL;
		table.header[HEADER_TEXT] = text.sh_addr;
	}
	find_mstart(&table);
	return g_memdup2(&table, sizeof(table));
}

void gotable_destroy(struct gotable *table)
{
	g_free(table);
}

/* The index has pairs of an entry and an offset, and then the end of the text. */
static u64 find_function(const struct gotable *table, u64 addr)
{
	u64 index = table->header[HEADER_INDEX];
	u64 low = 0, high = (u32)table->header[HEADER_FUNCTIONS];
	u64 pc = addr - table->header[HEADER_TEXT];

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
static s32 value_at(const struct gotable *table, u64 function,
		    enum function_field field, u64 addr)
{
	u64 pc = table->header[HEADER_TEXT] + u32_at(table, function);
	u32 program = u32_at(table, function + field);
	u64 offset = table->header[HEADER_PROGRAMS] + program;
	u32 value = -1;

	for (bool first = true; program; first = false) {
		u32 change = read_varint(table, &offset);

		if (!change && !first)
			break;
		value += (change >> 1) ^ -(change & 1);
		pc += (u64)read_varint(table, &offset) * table->quantum;
		if (addr < pc)
			return value;
	}
	return -1;
}

static char *file_name(const struct gotable *table, u64 function, s32 file)
{
	u64 index = (u64)u32_at(table, function + FUNCTION_UNIT) + file;
	u32 name = u32_at(table, table->header[HEADER_UNITS] + index * 4);

	return string_at(table, table->header[HEADER_FILE_NAMES] + name);
}

bool gotable_location(const struct gotable *table, u64 addr, GArray *locations)
{
	u64 function = find_function(table, addr);
	struct source_location location = {};
	s32 file, line;

	if (!function)
		return false;
	file = value_at(table, function, FUNCTION_FILE, addr);
	line = value_at(table, function, FUNCTION_LINE, addr);
	if (!locations->len && file >= 0 && line > 0) {
		location.file = file_name(table, function, file);
		location.line = line;
		g_array_append_val(locations, location);
	}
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

/*
 * These functions switch from a goroutine's stack to the thread's own. Some
 * never go back to the goroutine; the others return to a stack that was not
 * copied.
 */
static struct rule *stack_switch_rule(const struct gotable *table, u64 function,
				      u64 pc)
{
	static const char *const leaving[] = { "runtime.mcall",
					       "runtime.morestack", NULL };
	static const char *const returning[] = { "runtime.systemstack",
						 "runtime.asmcgocall", NULL };

	if (is_named(table, function, leaving))
		return rule_final(RULE_OUTERMOST);
	if (is_named(table, function, returning))
		return switching(table, rule_final(RULE_DEAD_END), pc);
	return NULL;
}

struct rule *gotable_rule(const struct gotable *table, const struct arch *arch,
			  u64 pc, bool is_return)
{
	static const char *const handlers[] = { "runtime.sigtramp", NULL };
	u64 addr = pc - is_return;
	u64 function = find_function(table, addr);
	struct rule *rule;
	s32 frame_size;
	u8 flags;

	if (!function)
		return NULL;
	flags = number_at(table,
			  function + (table->magic == MAGIC_1_18 ?
					      FUNCTION_FLAGS_1_18 :
					      FUNCTION_FLAGS_1_20),
			  1);
	/* Go's own tracebacks end at a signal, but the thread's stack goes on. */
	if (flags & GO_TOP_FRAME && !is_named(table, function, handlers))
		return rule_final(RULE_OUTERMOST);
	rule = stack_switch_rule(table, function, pc);
	if (rule)
		return rule;
	/* Such as the callers of the vDSO, which keep a frame pointer. */
	if (flags & GO_WRITES_SP)
		return switching(table, rule_frame_pointer(arch), pc);

	frame_size = value_at(table, function, FUNCTION_SP, addr);
	if (frame_size < 0)
		return NULL;
	if (arch->ra == arch->pc)
		return rule_create(arch, arch->sp,
				   (s64)frame_size + arch->word_size);
	rule = rule_create(arch, arch->sp, frame_size);
	return frame_size ? rule_save(rule, arch->ra, -frame_size) : rule;
}
