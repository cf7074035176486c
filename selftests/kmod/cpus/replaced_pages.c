// SPDX-License-Identifier: GPL-2.0
/* One CPU replaces the pages of a stack while another copies it. */
#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define PAGE 4096
#define PATTERN_SIZE (16 * PAGE)

static u32 whole, cut, with_zeros;

/* The pattern begins within a page of the stack pointer. */
static void inspect_stack(const struct event *event)
{
	static const u8 zeros[PAGE];
	u32 size = MIN(event->stack_size, PATTERN_SIZE);

	if (!event->captured || strcmp(event->name, "patterned"))
		return;
	if (size > PAGE && memmem(event->stack + PAGE, size - PAGE, zeros, PAGE))
		with_zeros++;
	else if (size == PATTERN_SIZE)
		whole++;
	else
		cut++;
}

TEST(a_page_that_is_being_copied_is_never_read_as_zeros)
{
	pid_t target = spawn_workload("kmod/cpus/workloads/forker");
	struct audit *audit __destroy(audit) = audit_process(target, 1000);

	audit->observe = inspect_stack;
	while (whole + cut + with_zeros < 2000 && cut + with_zeros < 20)
		audit_run(audit, 100);
	audit_finish(audit);
	finish(target, SIGKILL);
	TH_LOG("%u whole, %u cut, %u with zeros", whole, cut, with_zeros);
	EXPECT_EQ(0, with_zeros);
	if (!cut && !with_zeros)
		SKIP(return, "no capture met a page that was being copied");
}

TEST_HARNESS_MAIN
