// SPDX-License-Identifier: GPL-2.0
/*
 * lookup FILE: for each hexadecimal address on standard input, prints its frames on
 * one line, outermost first, as "FUNCTION@FILE:LINE" with tabs between them.
 */
#include <err.h>
#include <stdio.h>

#include "stacks/describe.h"
#include "symbols/elf_object.h"

static void print_frames(const struct dictionary *dict,
			 const struct frames *frames)
{
	for (u32 i = 0; i < frames->count; i++) {
		const struct frame_record *frame =
			dictionary_frame_at(dict, frames->ids[i]);

		printf("%s@%s:%u%c", dictionary_text(dict, frame->function),
		       basename(dictionary_text(dict, frame->file)),
		       frame->line, i + 1 < frames->count ? '\t' : '\n');
	}
}

int main(int argc, char **argv)
{
	struct dictionary *dict __destroy(dictionary) =
		dictionary_create(&nowhere);
	struct frame_builder *builder __destroy(frame_builder) =
		frame_builder_create(&(struct symbol_options){}, dict, NULL);
	struct elf_file *file __destroy(elf_file) = NULL;
	struct elf_object *object;
	struct stat st;
	char line[32];

	if (argc == 2)
		file = elf_file_create(open_regular(argv[1], &st));
	if (!file)
		errx(EXIT_USAGE, "name one ELF file");
	object = elf_object_create(builder,
				   frame_builder_object(builder, OBJECT_USER,
							argv[1], NULL),
				   file, NULL);
	while (fgets(line, sizeof(line), stdin)) {
		g_autofree struct frames *frames =
			elf_object_frames(object, strtoull(line, NULL, 16), 0);

		print_frames(dict, frames);
	}
	elf_object_destroy(object);
	return EXIT_DONE;
}
