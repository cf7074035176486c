// SPDX-License-Identifier: GPL-2.0
/* Reads and evaluates the parameters of addresses all over a damaged ELF file. */
#include "stacks/describe.h"
#include "symbols/code_site.h"
#include "values/call_site.h"
#include "values/made_up.h"
#include "values/site.h"

#define SITES_PER_SEGMENT 48

static void evaluate_site(struct walked_frame *walked)
{
	const struct value_site *site = value_site_of(walked);
	struct value_frame frame = { &walked->state, .caller = &frame };

	for (u32 i = 0; site && i < site->functions->len; i++) {
		const struct site_function *function =
			&g_array_index(site->functions, struct site_function, i);

		g_assert_true(function->nr_inner < walked->site->frames->count);
		frame.base = site->base;
		frame.passed = site->passed;
		for (u32 n = 0; n < function->parameters->len; n++) {
			const struct parameter *parameter =
				&g_array_index(function->parameters,
					       struct parameter, n);

			if (parameter->place)
				g_free(evaluate(&frame, parameter->place,
						parameter->type));
		}
	}
}

static void question(struct elf_object *object, const GElf_Phdr *segment,
		     const u8 *data, size_t size)
{
	for (u64 i = 0; segment->p_flags & PF_X && i < SITES_PER_SEGMENT; i++) {
		struct walked_frame walked = {
			.state = made_up_state(object->arch, data, size),
			.object = object,
			.addr = segment->p_vaddr +
				segment->p_memsz / SITES_PER_SEGMENT * i,
		};

		/* Every other one is the next address that follows a call of x86. */
		for (int step = 0; i % 2 && !walked.is_return && step < 64; step++)
			walked.is_return =
				call_site_target(object, ++walked.addr);
		walked.site = code_site_at(object, walked.addr,
					   walked.is_return ? FRAME_RETURN : 0);
		evaluate_site(&walked);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dictionary *dict __destroy(dictionary) =
		dictionary_create(&nowhere);
	struct frame_builder *builder __destroy(frame_builder) =
		frame_builder_create(&(struct symbol_options){ .values = true },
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
	for (u32 i = 0; object->arch && i < object->segments->len; i++)
		question(object, &g_array_index(object->segments, GElf_Phdr, i),
			 data, size);
	elf_object_destroy(object);
	return 0;
}
