// SPDX-License-Identifier: GPL-2.0
/* Merges symbol tables, chooses among aliases, and bounds unsized symbols. */
#include "elf/symtab.h"

#include <string.h>

#define MAX_SYMBOLS (4 << 20)
#define MAX_NESTED 8

struct symbol {
	struct range range;
	bool local;
	bool unsized; /* The range's end is only an upper bound. */
};

struct symbol_table {
	const struct elf_file *file;
	Elf_Data *names;
	bool complete; /* The table has the local symbols too. */
};

static bool is_of_kind(const GElf_Sym *sym, enum symbol_kind kind)
{
	int type = GELF_ST_TYPE(sym->st_info);

	if (sym->st_shndx == SHN_UNDEF || sym->st_shndx >= SHN_LORESERVE)
		return false;
	if (kind == SYMBOL_VARIABLE)
		return type == STT_OBJECT && sym->st_size;
	/* Assembly often leaves the type out. */
	return type == STT_FUNC || type == STT_GNU_IFUNC ||
	       (type == STT_NOTYPE &&
		(sym->st_size || GELF_ST_BIND(sym->st_info) != STB_LOCAL));
}

/*
 * A symbol without a size is taken to reach to the next symbol. If local
 * symbols were stripped, the next may be far past its true end, so then it
 * covers only one address.
 */
static u64 unsized_end(const struct symbol_table *table, const GElf_Sym *sym)
{
	GElf_Shdr shdr;

	if (!gelf_getshdr(elf_getscn(table->file->elf, sym->st_shndx), &shdr) ||
	    !(shdr.sh_flags & SHF_EXECINSTR))
		return 0;
	return table->complete ? shdr.sh_addr + shdr.sh_size : sym->st_value + 1;
}

static void add_symbol(GArray *symbols, const struct symbol_table *table,
		       const GElf_Sym *sym)
{
	struct symbol symbol = {
		.range.start = sym->st_value,
		.range.end = sym->st_size ? sym->st_value + sym->st_size :
					    unsized_end(table, sym),
		.local = GELF_ST_BIND(sym->st_info) == STB_LOCAL,
		.unsized = !sym->st_size,
	};

	if (sym->st_name >= table->names->d_size ||
	    symbol.range.end <= symbol.range.start)
		return;
	symbol.range.name = (char *)table->names->d_buf + sym->st_name;
	if (*symbol.range.name)
		g_array_append_val(symbols, symbol);
}

/* strip --discard-all and --keep-symbol leave a table with no local function. */
static bool has_local_function(Elf_Data *data, size_t nr_locals)
{
	GElf_Sym sym;

	for (size_t i = 0; i < MIN(nr_locals, MAX_SYMBOLS); i++) {
		if (!gelf_getsym(data, i, &sym))
			break;
		if (GELF_ST_TYPE(sym.st_info) == STT_FUNC)
			return true;
	}
	return false;
}

static void add_table(GArray *symbols, const struct elf_file *file,
		      const char *name, enum symbol_kind kind)
{
	struct symbol_table table = { .file = file };
	Elf_Scn *section;
	GElf_Shdr shdr;
	Elf_Data *data;
	GElf_Sym sym;

	section = elf_file_section(file, name, &shdr);
	if (!section)
		return;
	data = elf_file_data(file, section);
	table.names = elf_file_strings(file, shdr.sh_link);
	if (!data || !table.names)
		return;
	table.complete = has_local_function(data, shdr.sh_info);
	for (int i = 0; i < MAX_SYMBOLS && gelf_getsym(data, i, &sym); i++) {
		if (is_of_kind(&sym, kind))
			add_symbol(symbols, &table, &sym);
	}
}

static int compare_starts(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->range.start > b->range.start) -
	       (a->range.start < b->range.start);
}

static size_t marks(const char *name)
{
	return g_str_has_prefix(name, "__GI_") ? SIZE_MAX : strspn(name, "_");
}

/* read, not __read or __GI___libc_read; pread, not pread64. */
static bool is_better_alias(const struct symbol *a, const struct symbol *b)
{
	size_t a_marks = marks(a->range.name), b_marks = marks(b->range.name);

	if (a->unsized != b->unsized)
		return b->unsized;
	if (a->local != b->local)
		return b->local;
	if (a_marks != b_marks)
		return a_marks < b_marks;
	return strcspn(a->range.name, "@") < strcspn(b->range.name, "@");
}

static GArray *choose_aliases(GArray *symbols)
{
	const struct symbol *next = (struct symbol *)symbols->data;
	GArray *ranges = ranges_create();
	u64 covered = 0;

	for (size_t left = symbols->len; left;) {
		struct symbol best = *next++;

		for (left--; left && next->range.start == best.range.start;
		     next++, left--) {
			if (is_better_alias(next, &best))
				best = *next;
		}
		if (!best.unsized)
			covered = best.range.end;
		else if (best.range.start < covered)
			continue; /* A label inside a function. */
		else if (left)
			best.range.end = MIN(best.range.end, next->range.start);
		g_array_append_val(ranges, best.range);
	}
	return ranges;
}

GArray *symtab_read(struct elf_file *const *files, size_t count,
		    enum symbol_kind kind)
{
	g_autoptr(GArray)
		symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));

	for (size_t i = 0; i < count; i++) {
		add_table(symbols, files[i], ".symtab", kind);
		add_table(symbols, files[i], ".dynsym", kind);
	}
	g_array_sort(symbols, compare_starts);
	return choose_aliases(symbols);
}

const struct range *symtab_find(const GArray *symbols, u64 addr)
{
	const struct range *range = ranges_floor(symbols, addr);

	for (int i = 0; range && i < MAX_NESTED; i++, range--) {
		if (addr < range->end)
			return range;
		if (range == range_at(symbols, 0))
			break;
	}
	return NULL;
}
