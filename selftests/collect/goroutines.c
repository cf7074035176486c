// SPDX-License-Identifier: GPL-2.0
/* How much the module copies of a goroutine's stack, and of what only looks like one. */
#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"

/* The frames of the system call, and the runtime's above the first function. */
#define OTHER_FRAMES 1024

static struct audit *audit_briefly(pid_t target)
{
	struct audit *audit = audit_process(target, 100);

	audit_run(audit, 100);
	audit_finish(audit);
	return audit;
}

TEST(a_goroutine_is_copied_to_its_own_top)
{
	pid_t target =
		spawn_workload("collect/programs/burrow depths 2>%s", FINDINGS);
	struct audit *audit __destroy(audit) = audit_briefly(target);
	json_t *goroutines = findings(), *goroutine;
	size_t i;

	ASSERT_EQ(2, json_array_size(goroutines));
	json_array_foreach(goroutines, i, goroutine) {
		double depth = number_at(goroutine, "depth");

		EXPECT_WITHIN(depth, depth + OTHER_FRAMES,
			      audit_named(audit, text_at(goroutine, "name"))
				      ->user_bytes);
	}
	sample("--tgid %d -d 0.1", target);
	EXPECT_MATCH("^runtime.goexit;.*main.block;(main.descend;){91}main.block",
		     stack_at(top_row("stacks --thread deep"), "user_stack"));
}

TEST(other_bounds_are_not_believed)
{
	static const char *const flaws[] = { "size", "alignment", "guard",
					     "elsewhere", "unmapped" };
	struct audit *audit __destroy(audit) =
		audit_briefly(spawn_workload("collect/workloads/lookalike"));

	EXPECT_GT(4 << 10, audit_named(audit, "nothing")->user_bytes);
	for (size_t i = 0; i < G_N_ELEMENTS(flaws); i++) {
		EXPECT_LT(32 << 10, audit_named(audit, flaws[i])->user_bytes)
		TH_LOG("%s", flaws[i]);
	}
}

TEST_HARNESS_MAIN
