/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_VIEWS_SUMMARY_H
#define SAMPCTL_VIEWS_SUMMARY_H

#include <stdio.h>

#include "profile/selection.h"

/* The answer on one screen. Width and colour suit what @file is. */
void summary_print(FILE *file, const struct selection *sel);

#endif
