// SPDX-License-Identifier: GPL-2.0
/* Asks a damaged ELF file for the rules and names of addresses all over it. */
#include "stacks/describe.h"
#include "symbols/code_site.h"

#define SITES_PER_SEGMENT 24
/* Inferring a rule from instructions is slow. */
#define NAMES_PER_RULE 4

static void question(struct elf_object *object, const GElf_Phdr *segment)
{
	for (u64 i = 0; i < SITES_PER_SEGMENT; i++) {
		u64 addr = segment->p_vaddr +
			   segment->p_memsz / SITES_PER_SEGMENT * i;

		if (!(segment->p_flags & PF_X))
			g_free(elf_object_variable(object, addr));
		else if (i % NAMES_PER_RULE)
			g_free(elf_object_frames(object, addr, 0));
		else
			g_assert_true(code_site_at(object, addr,
						   is_return_site(object, addr) ?
							   FRAME_RETURN :
							   0)
					      ->frames->count);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dictionary *dict __destroy(dictionary) =
		dictionary_create(&nowhere);
	struct frame_builder *builder __destroy(frame_builder) =
		frame_builder_create(&(struct symbol_options){ .one_tick = size &
									   1 },
				     dict, NULL);
	struct elf_file *file __destroy(elf_file) =
		elf_file_from_memory(data, size);
	struct elf_object *object;

	if (!file)
		return 0;
	object = elf_object_create(builder,
				   frame_builder_object(builder, OBJECT_USER,
							"/nonexistent/app", NULL),
				   file, NULL);
	for (u32 i = 0; i < object->segments->len; i++)
		question(object, &g_array_index(object->segments, GElf_Phdr, i));
	elf_object_destroy(object);
	return 0;
}
