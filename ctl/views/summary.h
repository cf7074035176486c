/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the summary, for the commands that show it outside a report. */
#ifndef SAMPCTL_VIEWS_SUMMARY_H
#define SAMPCTL_VIEWS_SUMMARY_H

#include "output/screen.h"

/* The answer on one screen. */
void summary_show(const struct screen *screen, const struct selection *sel);

/* The same, with a width and colours that suit what @file is. */
void summary_print(FILE *file, const struct selection *sel);

#endif
