// SPDX-License-Identifier: GPL-2.0
/* Steps through the selection or its critical path, and adds up the stacks. */
#include "export/stacks.h"

static void visit_critical(const struct selection *sel, stack_visitor visit,
			   void *data)
{
	struct groups *groups __destroy(groups) = groups_create(sel);
	struct critical_cursor piece = critical_pieces(groups, NULL);

	while (critical_cursor_next(&piece)) {
		struct joined_stack joined = joined_stack_of_root(&piece);

		if (root_is_on_path(piece.root.kind))
			visit(data, &piece.run, &joined);
	}
}

void export_visit(const struct export_job *job, stack_visitor visit, void *data)
{
	if (job->critical) {
		visit_critical(job->sel, visit, data);
		return;
	}
	for_each_run(job->sel, at) {
		struct joined_stack joined = joined_stack_of(&at.run);

		visit(data, &at.run, &joined);
	}
}

static void add_to_total(void *totals, const struct run *run,
			 const struct joined_stack *joined)
{
	struct stack_total_key key = { run->name, *joined };
	struct stack_total *total = intern_entry(totals, &key);

	total->states[run->state] += run->count;
	total->samples += run->count;
}

struct intern *stack_totals(const struct export_job *job)
{
	struct intern *totals = intern_create_for(struct stack_total);

	export_visit(job, add_to_total, totals);
	return totals;
}
