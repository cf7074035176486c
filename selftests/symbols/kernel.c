// SPDX-License-Identifier: GPL-2.0
/* Names of kernel frames, from a /proc and a /sys that are made up. */
#include "lib/harness.h"
#include "stacks/describe.h"
#include "symbols/kernel/kernel_resolver.h"

#define PROGRAMS BUILD_DIR "/stacks/programs"
#define VMLINUX PROGRAMS "/linux/vmlinux"
#define MODULE PROGRAMS "/linux/my-module.ko"
#define MODULE_START 0xffffffffc0123000

#define WITH_LINES                                  \
	"take_lock%s@vmlinux.c:25{wait_for_it();};" \
	"wait_for_it%s@vmlinux.c:18{relax();}"

FIXTURE(kernel)
{
	struct dictionary *dict;
	struct frame_builder *builder;
	struct kernel_resolver *kernel;
	struct sink notes;
	GError *err;
};

static u32 last_note;

static void keep_note(struct sink *sink G_GNUC_UNUSED, const struct record *record)
{
	if (record->type == RECORD_NOTE)
		last_note = record->note.text;
}

FIXTURE_SETUP(kernel)
{
	self->notes.put = keep_note;
	self->dict = dictionary_create(&self->notes);
	self->builder = frame_builder_create(&(struct symbol_options){},
					     self->dict, NULL);
	ASSERT_EQ(0, chdir(scratch_path("")));
}

FIXTURE_TEARDOWN(kernel)
{
	g_clear_error(&self->err);
	g_clear_pointer(&self->kernel, kernel_resolver_destroy);
	frame_builder_destroy(self->builder);
	dictionary_destroy(self->dict);
}

/* Runs a shell line, and returns the hexadecimal number that it prints. */
G_GNUC_PRINTF(1, 2) static u64 shell(const char *fmt, ...)
{
	g_autofree char *line = format_arguments(fmt);
	g_autoptr(outcome_t) outcome = run("%s", line);

	g_assert_cmpstr(outcome->err, ==, "");
	return strtoull(outcome->out, NULL, 16);
}

static u64 symbol_in(const char *file, const char *name)
{
	return shell("nm %s | grep ' %s$'", file, name);
}

/* How far into take_lock() its call returns. */
static u64 return_offset(const char *file)
{
	return shell("objdump -d --no-show-raw-insn -j .sched.text %s | grep -A1 call | tail -1",
		     file) -
	       symbol_in(file, "take_lock");
}

static void write_notes(const char *file, const char *path)
{
	shell("mkdir -p $(dirname %s); objcopy --dump-section .note.gnu.build-id=%s %s copy",
	      path, path, file);
}

static void boot(u64 slide)
{
	write_notes(VMLINUX, "sys/kernel/notes");
	shell("mkdir -p proc; : >proc/modules");
	shell("nm -n %s | while read -r at rest; do printf '%%x%%08x %%s\\n' %lu $((0x$at + %lu)) \"$rest\"; done >proc/kallsyms",
	      VMLINUX, slide >> 32, slide & UINT32_MAX);
}

static void load_module(const char *name)
{
	g_autofree char *notes =
		g_strdup_printf("sys/module/%s/notes/.note.gnu.build-id", name);

	write_notes(MODULE, notes);
	shell("echo '%s 4096 0 - Live %#lx' >proc/modules", name, MODULE_START);
	shell("sed -i '/]$/d' proc/kallsyms");
	shell("printf '%lx t take_lock\\t[%s]\\n' >>proc/kallsyms",
	      MODULE_START, name);
}

#define EXPECT_STACK(addr, ...)                                                  \
	do {                                                                     \
		g_autofree char *expected = g_strdup_printf(__VA_ARGS__);        \
		u32 stack = kernel_resolver_stack(self->kernel,                  \
						  &(u64){ addr }, 1, false);     \
		g_autofree char *seen = describe_stack(self->dict, stack, true); \
		EXPECT_STREQ(expected, seen);                                    \
	} while (0)

TEST_F(kernel, lines_wherever_it_was_loaded)
{
	g_autoptr(GRand) random = seeded_random();
	u64 site = symbol_in(VMLINUX, "take_lock") + return_offset(VMLINUX);

	for (int i = 0; i < 3; i++) {
		u64 slide = 0xffffffff80000000 +
			    (g_rand_int_range(random, 0, 256) << 21);

		boot(slide);
		self->kernel = kernel_resolver_create(self->builder, ".",
						      VMLINUX, NULL);
		EXPECT_STACK(slide + site, WITH_LINES, "", "");
		g_clear_pointer(&self->kernel, kernel_resolver_destroy);
	}
}

TEST_F(kernel, names_without_debug_info)
{
	const u64 slide = 0xffffffff81000000;
	g_autofree char *variable = NULL;

	boot(slide);
	self->kernel = kernel_resolver_create(self->builder, ".", NULL, NULL);
	EXPECT_STACK(slide + symbol_in(VMLINUX, "take_lock") + 1, "take_lock");
	EXPECT_STACK(slide + symbol_in(VMLINUX, "relax"), "_stext");
	EXPECT_STACK(MODULE_START, "[unknown]");
	variable =
		kernel_resolver_variable(self->kernel,
					 slide + symbol_in(VMLINUX, "big_lock") +
						 8);
	EXPECT_STREQ("big_lock+0x8", variable);
}

TEST_F(kernel, a_variable_of_a_module_below_the_image)
{
	const u64 module = 0xffff80007b000000;
	g_autofree char *variable = NULL;

	boot(0xffff800080000000);
	shell("echo 'shelves 4096 0 - Live %#lx' >proc/modules", module);
	shell("printf '%lx b shelf_lock\\t[shelves]\\n' >>proc/kallsyms", module);
	self->kernel = kernel_resolver_create(self->builder, ".", NULL, NULL);
	variable = kernel_resolver_variable(self->kernel, module + 8);
	ASSERT_NE(NULL, variable);
	EXPECT_STREQ("shelf_lock+0x8", variable);
}

TEST_F(kernel, a_lock_is_not_named_for_an_empty_key_at_its_address)
{
	const char *const aliases[] = { "__key.48", "open_shop.__key",
					"shelf_lock", "__key.49",
					"close_shop.__key.2" };
	g_autofree char *variable = NULL;

	boot(0xffffffff81000000);
	shell("echo 'shelves 4096 0 - Live %#lx' >proc/modules", MODULE_START);
	for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
		shell("printf '%lx b %s\\t[shelves]\\n' >>proc/kallsyms",
		      MODULE_START, aliases[i]);
	self->kernel = kernel_resolver_create(self->builder, ".", NULL, NULL);
	variable = kernel_resolver_variable(self->kernel, MODULE_START + 8);
	ASSERT_NE(NULL, variable);
	EXPECT_STREQ("shelf_lock+0x8", variable);
}

TEST_F(kernel, another_build_is_refused)
{
	boot(0xffffffff81000000);
	ASSERT_EQ(NULL,
		  kernel_resolver_create(self->builder, ".",
					 PROGRAMS "/chain.bfd", &self->err));
	EXPECT_NE(NULL, strstr(self->err->message, "is of another build"));
}

TEST_F(kernel, modules_come_and_go)
{
	u64 site = MODULE_START + return_offset(MODULE);

	boot(0xffffffff81000000);
	self->kernel = kernel_resolver_create(self->builder, ".", VMLINUX, NULL);
	EXPECT_STACK(MODULE_START + 1, "[unknown]");
	load_module("my_module");
	EXPECT_STACK(site, WITH_LINES, " [my_module]", " [my_module]");

	load_module("successor");
	sleep(1);
	EXPECT_STACK(site, "take_lock [successor]");
}

TEST_F(kernel, compressed_modules)
{
	static const char *const tools[] = { "xz", "zstd -q --rm", "gzip" };

	boot(0xffffffff81000000);
	load_module("my_module");
	for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
		shell("rm -rf tree; mkdir tree; cp -p %s %s tree; %s tree/*.ko",
		      VMLINUX, MODULE, tools[i]);
		self->kernel = kernel_resolver_create(self->builder, ".",
						      "tree/vmlinux", NULL);
		EXPECT_STACK(MODULE_START + return_offset(MODULE), WITH_LINES,
			     " [my_module]", " [my_module]");
		g_clear_pointer(&self->kernel, kernel_resolver_destroy);
	}
}

TEST_F(kernel, modules_under_symfs)
{
	static const struct {
		const char *folder;
		bool is_root;
		bool found;
	} places[] = {
		{ "drivers/misc", false, true },
		{ "lib/modules/$(uname -r)/extra", true, true },
		{ "usr/lib/modules/$(uname -r)/extra", true, true },
		{ "usr/lib/debug/lib/modules/$(uname -r)/kernel", true, true },
		/* The rest of a root is not walked. */
		{ "home/builder", true, false },
	};
	const struct symbol_options options = { .symfs = "symfs" };
	u64 site = MODULE_START + return_offset(MODULE);

	boot(0xffffffff81000000);
	load_module("my_module");
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		shell("rm -rf symfs; mkdir -p symfs/%s symfs/%s; cp -p %s symfs/%s",
		      places[i].is_root ? "usr/lib" : "usr", places[i].folder,
		      MODULE, places[i].folder);
		frame_builder_destroy(self->builder);
		self->builder = frame_builder_create(&options, self->dict, NULL);
		self->kernel =
			kernel_resolver_create(self->builder, ".", NULL, NULL);
		if (places[i].found)
			EXPECT_STACK(site, WITH_LINES, " [my_module]",
				     " [my_module]");
		else
			EXPECT_STACK(site, "take_lock [my_module]");
		g_clear_pointer(&self->kernel, kernel_resolver_destroy);
	}
}

TEST_F(kernel, hidden_addresses)
{
	boot(0xffffffff81000000);
	shell("sed -i 's/^[^ ]*/0000000000000000/' proc/kallsyms");
	self->kernel = kernel_resolver_create(self->builder, ".", NULL, NULL);
	EXPECT_STACK(0xffffffff81401000, "[unknown]");
	EXPECT_NE(NULL, strstr(dictionary_text(self->dict, last_note),
			       "kernel.kptr_restrict"));
}

TEST_HARNESS_MAIN
