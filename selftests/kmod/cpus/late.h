/* SPDX-License-Identifier: GPL-2.0 */
/* A fixture in which each tick reaches the CPU 50 µs late. */
#ifndef SELFTESTS_CPUS_LATE_H
#define SELFTESTS_CPUS_LATE_H

#include "kmod/cpus/shares.h"

#define TOO_SLOW "this kernel takes longer than a burst to wake a thread"

FIXTURE(late)
{
	long delayed; /* Ticks, as the probe counts them. */
};

FIXTURE_SETUP(late)
{
	output_of("insmod ${STACKSAMPLER_KO%%/*}/timer_probe.ko delay_ns=50000 functions=0x$(awk '$3 == \"ss_timer_fire\" { print $1 }' /proc/kallsyms)");
}

FIXTURE_TEARDOWN(late)
{
	self->delayed = atol(
		output_of("cat /sys/module/timer_probe/parameters/timings"));
	output_of("rmmod timer_probe");
	EXPECT_TRUE(self->delayed > 500 || on_debug_kernel());
}

#endif
