// SPDX-License-Identifier: GPL-2.0
/* The module's names for kernel addresses are those of /proc/kallsyms. */
#include <linux/stacksampler.h>

#include "lib/harness.h"
#include "lib/sampled.h"
#include "netlink/symbol.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/kernel/kernel_resolver.h"

#define TEXT_SIZE (4 << 20) /* Any kernel has so much. */
#define ADDRESSES 200

static void discard(G_GNUC_UNUSED struct sink *sink,
		    G_GNUC_UNUSED const struct record *record)
{
}

FIXTURE(names)
{
	struct transport *transport;
};

FIXTURE_SETUP(names)
{
	self->transport = transport_create(NULL);
	ASSERT_NE(NULL, self->transport);
}

FIXTURE_TEARDOWN(names)
{
	transport_destroy(self->transport);
}

TEST_F(names, functions_of_the_image)
{
	struct kallsyms *kallsyms = kallsyms_create("/proc/kallsyms", NULL);
	g_autoptr(GRand) random = seeded_random();

	ASSERT_NE(NULL, kallsyms);
	for (int i = 0; i < ADDRESSES; i++) {
		u64 addr = kallsyms_text_start(kallsyms) +
			   g_rand_int_range(random, 1 << 16, TEXT_SIZE);
		const struct kernel_symbol *listed =
			kallsyms_in_image(kallsyms, addr);
		struct symbol_reply reply;

		ASSERT_TRUE(symbol_lookup(self->transport, addr, &reply, NULL));
		ASSERT_NE(NULL, reply.name);
		/* sampctl's list leaves out the padding before a function. */
		if (g_str_has_prefix(reply.name, "__pfx_"))
			continue;
		EXPECT_STREQ(listed->name, reply.name);
		EXPECT_EQ(addr - listed->addr, reply.offset);
		EXPECT_EQ(NULL, reply.module);
	}
	kallsyms_destroy(kallsyms);
}

/* Close together, so that most lie in a function that has been asked about. */
TEST(a_resolver_names_addresses_alike_with_the_module_and_without)
{
	struct sink nowhere = { discard };
	struct dictionary *dict = dictionary_create(&nowhere);
	struct frame_builder *builder =
		frame_builder_create(&(struct symbol_options){}, dict, NULL);
	struct kernel_resolver *asking =
		kernel_resolver_create(builder, "/", NULL, NULL);
	struct kernel_resolver *reading =
		kernel_resolver_create(builder, "/", NULL, NULL);
	u64 start = strtoull(output_of("grep -m1 ' T vfs_read$' /proc/kallsyms"),
			     NULL, 16);
	g_autoptr(GRand) random = seeded_random();

	kernel_resolver_use_module(asking);
	for (int i = 0; i < 10 * ADDRESSES; i++) {
		u64 addr = start + g_rand_int_range(random, 0, 16 << 10);
		u32 stack = kernel_resolver_stack(asking, &addr, 1, true);
		u32 frame = dictionary_stack_at(dict, stack)->frame;
		u32 name = dictionary_frame_at(dict, frame)->function;

		if (!g_str_has_prefix(dictionary_text(dict, name), "__pfx_"))
			ASSERT_EQ(kernel_resolver_stack(reading, &addr, 1, true),
				  stack);
	}
	kernel_resolver_destroy(reading);
	kernel_resolver_destroy(asking);
	frame_builder_destroy(builder);
	dictionary_destroy(dict);
}

TEST_F(names, a_function_of_a_module)
{
	g_autoptr(outcome_t)
		listed = run("awk '$3 == \"ss_symbol_reply\"' /proc/kallsyms");
	u64 addr = strtoull(listed->out, NULL, 16);
	struct symbol_reply reply;

	ASSERT_TRUE(symbol_lookup(self->transport, addr + 0x1c, &reply, NULL));
	ASSERT_NE(NULL, reply.module);
	EXPECT_STREQ("ss_symbol_reply", reply.name);
	EXPECT_STREQ("stacksampler", reply.module);
	EXPECT_EQ(0x1c, reply.offset);
}

TEST_F(names, addresses_of_no_symbol)
{
	const u64 addrs[] = { 0, (uintptr_t)self, UINT64_MAX };
	struct symbol_reply reply;

	for (size_t i = 0; i < G_N_ELEMENTS(addrs); i++) {
		EXPECT_TRUE(
			symbol_lookup(self->transport, addrs[i], &reply, NULL));
		EXPECT_EQ(NULL, reply.name);
	}
}

TEST_F(names, a_request_without_an_address_is_refused)
{
	struct nl_msg *request =
		transport_request(self->transport, STACKSAMPLER_CMD_SYMBOL, 0);
	g_autoptr(GError) err = NULL;

	ASSERT_FALSE(transport_call(self->transport, request, NULL, NULL, &err));
	EXPECT_STREQ("the request names no address", err->message);
}

TEST_HARNESS_MAIN
