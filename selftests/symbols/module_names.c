// SPDX-License-Identifier: GPL-2.0
/* The module's names for kernel addresses are those of /proc/kallsyms. */
#include <linux/bpf.h>
#include <linux/stacksampler.h>
#include <sys/syscall.h>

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

FIXTURE(resolvers)
{
	struct sink nowhere;
	struct dictionary *dict;
	struct frame_builder *builder;
	struct kernel_resolver *asking; /* Of the module. */
	struct kernel_resolver *reading; /* Of /proc/kallsyms. */
};

FIXTURE_SETUP(resolvers)
{
	self->nowhere.put = discard;
	self->dict = dictionary_create(&self->nowhere);
	self->builder = frame_builder_create(&(struct symbol_options){},
					     self->dict, NULL);
	self->asking = kernel_resolver_create(self->builder, "/", NULL, NULL);
	self->reading = kernel_resolver_create(self->builder, "/", NULL, NULL);
	kernel_resolver_use_module(self->asking);
}

FIXTURE_TEARDOWN(resolvers)
{
	kernel_resolver_destroy(self->reading);
	kernel_resolver_destroy(self->asking);
	frame_builder_destroy(self->builder);
	dictionary_destroy(self->dict);
}

static u32 resolve(struct kernel_resolver *kernel, u64 addr)
{
	return kernel_resolver_stack(kernel, &addr, 1, true);
}

static const char *function_of(const struct dictionary *dict, u32 stack)
{
	u32 frame = dictionary_stack_at(dict, stack)->frame;

	return dictionary_text(dict, dictionary_frame_at(dict, frame)->function);
}

static u64 listed_address(const char *pattern)
{
	g_autoptr(outcome_t)
		listed = run("grep -m1 -E '%s' /proc/kallsyms", pattern);

	return strtoull(listed->out, NULL, 16);
}

/* Close together, so that most lie in a function that has been asked about. */
TEST_F(resolvers, name_addresses_alike_with_the_module_and_without)
{
	u64 start = listed_address(" T vfs_read$");
	g_autoptr(GRand) random = seeded_random();

	for (int i = 0; i < 10 * ADDRESSES; i++) {
		u64 addr = start + g_rand_int_range(random, 0, 16 << 10);
		u32 stack = resolve(self->asking, addr);

		if (!g_str_has_prefix(function_of(self->dict, stack), "__pfx_"))
			ASSERT_EQ(resolve(self->reading, addr), stack);
	}
}

/* Returns its address, or 0. It stays loaded until the test ends. */
static u64 load_bpf_program(void)
{
	const struct bpf_insn return_zero[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insn_cnt = G_N_ELEMENTS(return_zero);
	attr.insns = (uintptr_t)return_zero;
	attr.license = (uintptr_t) "GPL";
	strcpy(attr.prog_name, "sieve");
	syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
	return listed_address(" bpf_prog_[0-9a-f]+_sieve");
}

TEST_F(resolvers, tell_a_bpf_program_from_the_functions_of_the_image)
{
	u64 program = load_bpf_program();
	u64 function = listed_address(" T bpf_prog_free$");

	if (!program)
		SKIP(return, "this kernel lists no BPF programs");
	EXPECT_EQ(resolve(self->reading, function),
		  resolve(self->asking, function));
	EXPECT_EQ(resolve(self->reading, program + 1),
		  resolve(self->asking, program + 1));
}

/* A seccomp filter lies among the BPF programs, and is not listed. */
TEST_F(resolvers, do_not_name_code_after_its_neighbour)
{
	u64 program = load_bpf_program();

	if (!program)
		SKIP(return, "this kernel lists no BPF programs");
	EXPECT_STREQ("[unknown]",
		     function_of(self->dict,
				 resolve(self->asking, program + 256)));
}

static u64 bytes_read(void)
{
	g_autoptr(outcome_t)
		io = run("awk '/^rchar/ { print $2 }' /proc/%d/task/%d/io",
			 getpid(), gettid());

	return strtoull(io->out, NULL, 10);
}

/* All of kallsyms is megabytes, and takes as long as thousands of samples. */
TEST_F(resolvers, read_no_list_for_an_address_without_a_name)
{
	u64 before = bytes_read();

	if (!before)
		SKIP(return, "this kernel does not count what a task reads");
	resolve(self->asking, UINT64_MAX - 0xfff);
	EXPECT_LT(bytes_read() - before, 100 << 10);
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
