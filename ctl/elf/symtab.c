// SPDX-License-Identifier: GPL-2.0
/* Merges symbol tables, chooses among aliases, and bounds unsized symbols. */
#include "elf/symtab.h"

#include <string.h>

#include "util/radix_sort.h"

#define MAX_SYMBOLS (4 << 20)
#define MAX_NESTED 8

struct symbol {
	struct range range;
	bool local;
	bool unsized; /* The range's end is only an upper bound. */
};

struct symbol_table {
	const struct elf_file *file;
	Elf_Data *entries;
	Elf_Data *names;
	u32 count;
	bool is_64_bit;
	bool complete; /* The table has the local symbols too. */
};

/* gelf_getsym() would take longer than all else that is done with a symbol. */
static const GElf_Sym *entry_at(const struct symbol_table *table, u32 index,
				GElf_Sym *copy)
{
	return table->is_64_bit ? (GElf_Sym *)table->entries->d_buf + index :
				  gelf_getsym(table->entries, index, copy);
}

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

/* Returns false if the entry has no name, or covers nothing. */
static bool read_symbol(const struct symbol_table *table, const GElf_Sym *sym,
			struct symbol *symbol)
{
	if (sym->st_name >= table->names->d_size)
		return false;
	*symbol = (struct symbol){
		.range.start = sym->st_value,
		.range.end = sym->st_size ? sym->st_value + sym->st_size :
					    unsized_end(table, sym),
		.range.name = (char *)table->names->d_buf + sym->st_name,
		.local = GELF_ST_BIND(sym->st_info) == STB_LOCAL,
		.unsized = !sym->st_size,
	};
	return symbol->range.start < symbol->range.end && *symbol->range.name;
}

/* strip --discard-all and --keep-symbol leave a table with no local function. */
static bool has_local_function(const struct symbol_table *table, u32 nr_locals)
{
	GElf_Sym copy;

	for (u32 i = 0; i < MIN(nr_locals, table->count); i++) {
		if (GELF_ST_TYPE(entry_at(table, i, &copy)->st_info) == STT_FUNC)
			return true;
	}
	return false;
}

static void add_table(GArray *symbols, const struct elf_file *file,
		      const char *name, enum symbol_kind kind)
{
	struct symbol_table table = { .file = file };
	u32 count = symbols->len;
	Elf_Scn *section;
	GElf_Shdr shdr;
	GElf_Sym copy;

	section = elf_file_section(file, name, &shdr);
	if (!section)
		return;
	table.entries = elf_file_data(file, section);
	table.names = elf_file_strings(file, shdr.sh_link);
	if (!table.entries || table.entries->d_type != ELF_T_SYM || !table.names)
		return;
	table.is_64_bit = gelf_getclass(file->elf) == ELFCLASS64;
	table.count = MIN(table.entries->d_size /
				  gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT),
			  MAX_SYMBOLS);
	table.complete = has_local_function(&table, shdr.sh_info);

	g_array_set_size(symbols, count + table.count);
	for (u32 i = 0; i < table.count; i++) {
		const GElf_Sym *sym = entry_at(&table, i, &copy);

		if (is_of_kind(sym, kind) &&
		    read_symbol(&table, sym,
				&g_array_index(symbols, struct symbol, count)))
			count++;
	}
	g_array_set_size(symbols, count);
}

/* The more underscores a name begins with, the more internal it is. */
static size_t nr_marks(const char *name)
{
	size_t count = 0;

	while (name[count] == '_')
		count++;
	return count == 2 && name[2] == 'G' && g_str_has_prefix(name, "__GI_") ?
		       SIZE_MAX :
		       count;
}

static size_t length_before_version(const char *name)
{
	return strchrnul(name, '@') - name;
}

/* read, not __read or __GI___libc_read; pread, not pread64. */
static bool is_better_alias(const struct symbol *a, const struct symbol *b)
{
	size_t a_marks, b_marks;

	if (a->unsized != b->unsized)
		return b->unsized;
	if (a->local != b->local)
		return b->local;
	a_marks = nr_marks(a->range.name);
	b_marks = nr_marks(b->range.name);
	if (a_marks != b_marks)
		return a_marks < b_marks;
	return length_before_version(a->range.name) <
	       length_before_version(b->range.name);
}

static GArray *choose_aliases(const struct symbol *symbols, u32 count)
{
	g_autofree u32 *order = radix_order(symbols, count, sizeof(*symbols));
	GArray *ranges = g_array_set_size(ranges_create(), count);
	u32 nr_ranges = 0;
	u64 covered = 0;

	for (u32 next = 0; next < count;) {
		const struct symbol *best = &symbols[order[next++]];
		struct range range;

		for (; next < count &&
		       symbols[order[next]].range.start == best->range.start;
		     next++) {
			if (is_better_alias(&symbols[order[next]], best))
				best = &symbols[order[next]];
		}
		range = best->range;
		if (!best->unsized)
			covered = range.end;
		else if (range.start < covered)
			continue; /* A label inside a function. */
		else if (next < count)
			range.end =
				MIN(range.end, symbols[order[next]].range.start);
		*range_at(ranges, nr_ranges++) = range;
	}
	return g_array_set_size(ranges, nr_ranges);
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
	return choose_aliases((struct symbol *)symbols->data, symbols->len);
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
