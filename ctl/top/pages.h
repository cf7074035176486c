/* SPDX-License-Identifier: GPL-2.0 */
/* The texts of the live view. "Now" is the last tick of the selection. */
#ifndef SAMPCTL_TOP_PAGES_H
#define SAMPCTL_TOP_PAGES_H

#include "output/screen.h"
#include "top/rows.h"

/* The targets, the states, and two lines of the verdict. */
#define OVERVIEW_LINES 4

/* The targets, their threads by state, and the verdict. */
void print_overview(struct screen *screen, const struct selection *sel,
		    const GArray *rows);

void print_row_heading(struct screen *screen);
void print_row(struct screen *screen, const struct selection *sel,
	       const struct row *row, bool selected);

/* What the thread does now, and then all its stacks in the selection. */
void print_thread_page(struct screen *screen, const struct selection *sel,
		       u32 thread);
void print_help_page(struct screen *screen);

/* The thread that now holds what @thread waits for, if it is sampled; or 0. */
u32 holder_now(const struct selection *sel, u32 thread);

#endif
