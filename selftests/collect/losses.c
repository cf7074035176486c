// SPDX-License-Identifier: GPL-2.0
/* The cause that each course of drains is given. */
#include "collect/loss_cause.h"
#include "lib/harness.h"

#include <linux/stacksampler.h>

#define BUFFER_SIZE (8 << 20)

/*
 * A letter is a drain, a quarter of a second after the last:
 *
 * . takes little	f finds the buffer nearly full	b was busy all the time
 * s has shed a tick	d has dropped a capture		q follows a full queue
 */
static u32 causes_of(const char *drains, u32 buffer_size)
{
	struct session_status status = { .buffer_size = buffer_size };
	struct loss_causes causes = {};
	struct drain_facts facts = {};

	for (const char *drain = drains; *drain; drain++) {
		status.time_ns += NSEC_PER_SEC / 4;
		status.shed_ticks += *drain == 's';
		status.dropped += *drain == 'd';
		facts.size = buffer_size / 8 * (*drain == 'f' ? 7UL : 1);
		facts.cpu_ns += NSEC_PER_SEC / (*drain == 'b' ? 4 : 40);
		facts.was_behind = *drain == 'q';
		loss_causes_update(&causes, &status, &facts);
	}
	return causes.seen;
}

TEST(each_loss_is_blamed_on_what_came_just_before)
{
	static const struct {
		const char *drains;
		u32 causes;
	} cases[] = {
		{ "fqbbbb.", 0 },
		{ "..s.s", LOSS_COST },
		{ "fq......s", LOSS_COST },
		{ "..d", LOSS_BUFFER },
		{ ".fs", LOSS_BUFFER },
		{ "b.b.b.d", LOSS_BUFFER },
		{ ".d......s", LOSS_BUFFER | LOSS_COST },
		{ ".qds", LOSS_READER },
		{ "bbbbd", LOSS_READER },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		EXPECT_EQ(cases[i].causes,
			  causes_of(cases[i].drains, BUFFER_SIZE))
		TH_LOG("%s", cases[i].drains);
	}
	EXPECT_EQ(LOSS_READER, causes_of("..d", STACKSAMPLER_MAX_BUFFER_SIZE));
}

TEST_HARNESS_MAIN
