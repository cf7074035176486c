// SPDX-License-Identifier: GPL-2.0
/* The C library's DWARF, decompressed in part, says what libelf's copy says. */
#include <fcntl.h>

#include "lib/harness.h"
#include "symbols/debuginfo.h"

#define C_LIBRARY "/lib/x86_64-linux-gnu/libc.so.6"
#define ADDRESSES 300

FIXTURE(libc)
{
	struct search_path *search_path;
	struct elf_file *file;
	struct debuginfo *info;
	GElf_Shdr text;
};

static const struct lookup_context as_root;

FIXTURE_SETUP(libc)
{
	struct elf_file *library __destroy(elf_file) =
		elf_file_create(open(C_LIBRARY, O_RDONLY));
	g_autoptr(outcome_t) copied = NULL;

	ASSERT_NE(NULL, elf_file_section(library, ".text", &self->text));
	ASSERT_EQ(0, chdir(scratch_path("")));
	copied = run("cp /usr/lib/debug/.build-id/%.2s/%s.debug debug",
		     library->build_id, library->build_id + 2);
	ASSERT_STREQ("", copied->err);
	self->search_path = search_path_create(NULL, false, NULL);
	self->file = elf_file_create(open("debug", O_RDONLY));
}

FIXTURE_TEARDOWN(libc)
{
	g_clear_pointer(&self->info, debuginfo_destroy);
	elf_file_destroy(self->file);
	search_path_destroy(self->search_path);
}

static char *describe(struct lines *lines, u64 addr)
{
	g_autoptr(GArray) locations = locations_create();
	GString *text = g_string_new(NULL);

	lines_find(lines, addr, locations);
	for (u32 i = 0; i < locations->len; i++) {
		const struct source_location *at =
			&g_array_index(locations, struct source_location, i);

		g_string_append_printf(text, "%s %s:%u;", at->function ?: "",
				       at->file ?: "", at->line);
	}
	return g_string_free(text, FALSE);
}

/* The share of .debug_info that libdw can see. */
static double loaded_share(const struct elf_file *file)
{
	GElf_Shdr shdr;
	Elf_Scn *section = elf_file_section(file, ".debug_info", &shdr);

	return (double)elf_getdata(section, NULL)->d_size / (double)shdr.sh_size;
}

TEST_F(libc, the_same_lines_as_from_the_whole)
{
	int fd = open("debug", O_RDONLY), in_part = 0;
	Dwarf *dwarf = dwarf_begin(fd, DWARF_C_READ);
	struct lines *whole = lines_create(dwarf, NULL);

	self->info = debuginfo_create(self->search_path, &as_root, self->file,
				      "debug", DEBUGINFO_LAZY);
	/* Code and units are in much the same order, so the sections grow in steps. */
	for (u64 i = 1; i < ADDRESSES; i++) {
		u64 addr =
			self->text.sh_addr + self->text.sh_size * i / ADDRESSES;
		g_autofree char *expected = describe(whole, addr);
		g_autofree char *seen = NULL;

		/* An address that no unit has would load all of them. */
		if (!*expected)
			continue;
		seen = describe(self->info->lines, addr);
		EXPECT_STREQ(expected, seen);
		in_part += loaded_share(self->file) < 1;
	}
	EXPECT_LT(ADDRESSES / 2, in_part);
	lines_destroy(whole);
	dwarf_end(dwarf);
	close(fd);
}

TEST_F(libc, damage_is_reported_once_it_is_reached)
{
	g_autoptr(GArray) locations = locations_create();
	int fd = open("debug", O_WRONLY);
	u8 junk[4096];
	GElf_Shdr shdr;

	memset(junk, 0xff, sizeof(junk));
	ASSERT_NE(NULL, elf_file_section(self->file, ".debug_info", &shdr));
	ASSERT_EQ(sizeof(junk), pwrite(fd, junk, sizeof(junk),
				       shdr.sh_offset + shdr.sh_size / 2));
	close(fd);
	elf_file_destroy(self->file);
	self->file = elf_file_create(open("debug", O_RDONLY));
	self->info = debuginfo_create(self->search_path, &as_root, self->file,
				      "debug", DEBUGINFO_LAZY);

	debuginfo_locations(self->info,
			    self->text.sh_addr + self->text.sh_size / 20,
			    locations);
	EXPECT_NE(0, locations->len);
	EXPECT_EQ(NULL, self->info->problem);
	/* No unit has this address, so all are searched. */
	debuginfo_locations(self->info, UINT32_MAX, locations);
	EXPECT_EQ(0, locations->len);
	EXPECT_STREQ("is damaged", self->info->problem ?: "");
}

TEST_HARNESS_MAIN
