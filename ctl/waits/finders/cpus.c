// SPDX-License-Identifier: GPL-2.0
/* Parses /proc/stat and the stat of a thread, and writes lists of CPUs. */
#include "waits/finders/cpus.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "waits/finders/sysfs.h"

#define AS_SET(cpus) ((cpu_set_t *)(cpus)->words)

void cpus_add(struct cpus *cpus, u32 cpu)
{
	CPU_SET_S(cpu, sizeof(*cpus), AS_SET(cpus));
}

void cpus_add_all(struct cpus *cpus, const struct cpus *more)
{
	CPU_OR_S(sizeof(*cpus), AS_SET(cpus), AS_SET(cpus), AS_SET(more));
}

bool cpus_has(const struct cpus *cpus, u32 cpu)
{
	return CPU_ISSET_S(cpu, sizeof(*cpus), AS_SET(cpus));
}

u32 cpus_count(const struct cpus *cpus)
{
	return CPU_COUNT_S(sizeof(*cpus), AS_SET(cpus));
}

void cpus_add_allowed(struct cpus *cpus, u32 tid)
{
	struct cpus allowed;

	if (!sched_getaffinity((pid_t)tid, sizeof(allowed), AS_SET(&allowed)))
		cpus_add_all(cpus, &allowed);
}

char *cpus_list(const struct cpus *cpus)
{
	GString *text = g_string_new(NULL);

	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++) {
		u32 first = cpu;

		if (!cpus_has(cpus, cpu))
			continue;
		while (cpus_has(cpus, cpu + 1))
			cpu++;
		g_string_append_printf(text, "%s%u", text->len ? "," : "", first);
		if (cpu > first)
			g_string_append_printf(text, "-%u", cpu);
	}
	return g_string_free(text, FALSE);
}

static u64 clock_ticks_ns(u64 ticks)
{
	return ticks * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
}

/* The time of guests, which follows these, is part of USER and NICE already. */
static struct cpu_usage parse_usage(char *at)
{
	enum {
		USER,
		NICE,
		SYSTEM,
		IDLE,
		IOWAIT,
		IRQ,
		SOFTIRQ,
		STEAL,
		NR_FIELDS
	};
	u64 ns[NR_FIELDS], total_ns = 0;

	for (int i = 0; i < NR_FIELDS; i++) {
		ns[i] = clock_ticks_ns(strtoull(at, &at, 10));
		total_ns += ns[i];
	}
	return (struct cpu_usage){
		.total_ns = total_ns,
		.idle_ns = ns[IDLE] + ns[IOWAIT],
		.interrupt_ns = ns[IRQ] + ns[SOFTIRQ],
		.softirq_ns = ns[SOFTIRQ],
		.steal_ns = ns[STEAL],
	};
}

GArray *cpu_usage_parse(const char *stat)
{
	GArray *all = g_array_new(FALSE, TRUE, sizeof(struct cpu_usage));
	g_auto(GStrv) lines = g_strsplit_set(stat ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		char *rest;
		u64 cpu;

		if (!g_str_has_prefix(*line, "cpu") ||
		    !g_ascii_isdigit((*line)[3]))
			continue;
		cpu = strtoull(*line + 3, &rest, 10);
		if (cpu >= MAX_CPUS)
			continue;
		g_array_set_size(all, MAX(all->len, cpu + 1));
		g_array_index(all, struct cpu_usage, cpu) = parse_usage(rest);
	}
	return all;
}

struct cpu_usage cpu_usage_between(const GArray *before, const GArray *after,
				   const struct cpus *cpus)
{
	struct cpu_usage sum = {};

	for (u32 cpu = 0; cpu < MIN(before->len, after->len); cpu++) {
		const struct cpu_usage *old =
			&g_array_index(before, struct cpu_usage, cpu);
		const struct cpu_usage *new =
			&g_array_index(after, struct cpu_usage, cpu);

		if (!cpus_has(cpus, cpu) || !old->total_ns)
			continue;
		sum.total_ns += rise(old->total_ns, new->total_ns);
		sum.idle_ns += rise(old->idle_ns, new->idle_ns);
		sum.interrupt_ns += rise(old->interrupt_ns, new->interrupt_ns);
		sum.softirq_ns += rise(old->softirq_ns, new->softirq_ns);
		sum.steal_ns += rise(old->steal_ns, new->steal_ns);
	}
	return sum;
}

bool thread_stat_parse(const char *text, struct thread_stat *stat)
{
	/* Numbered as in proc(5). */
	enum {
		STATE = 3,
		CUTIME = 16,
		CSTIME,
		NICE = 19,
		START = 22,
		PROCESSOR = 39,
		POLICY = 41
	};
	/* The name before it may contain anything. */
	const char *at = text ? strrchr(text, ')') : NULL;
	const char *fields[POLICY + 1];

	for (int i = STATE; i <= POLICY; i++) {
		at = at ? strchr(at, ' ') : NULL;
		if (!at)
			return false;
		fields[i] = ++at;
	}
	*stat = (struct thread_stat){
		.state = *fields[STATE],
		.nice = (int)strtol(fields[NICE], NULL, 10),
		.cpu = strtoul(fields[PROCESSOR], NULL, 10),
		.policy = strtoul(fields[POLICY], NULL, 10),
		.start_ns = clock_ticks_ns(strtoull(fields[START], NULL, 10)),
		.children_ns = clock_ticks_ns(strtoull(fields[CUTIME], NULL, 10) +
					      strtoull(fields[CSTIME], NULL, 10)),
	};
	return true;
}

char *thread_stat_policy(const struct thread_stat *stat)
{
	switch (stat->policy) {
	case SCHED_FIFO:
		return g_strdup("SCHED_FIFO");
	case SCHED_RR:
		return g_strdup("SCHED_RR");
	case SCHED_DEADLINE:
		return g_strdup("SCHED_DEADLINE");
	case SCHED_IDLE:
		return g_strdup("SCHED_IDLE");
	default:
		return stat->nice ? g_strdup_printf("nice %d", stat->nice) :
				    g_strdup("");
	}
}
