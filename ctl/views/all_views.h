/* SPDX-License-Identifier: GPL-2.0 */
/* The views that "sampctl report" has. */
#ifndef SAMPCTL_VIEWS_ALL_VIEWS_H
#define SAMPCTL_VIEWS_ALL_VIEWS_H

#include "views/view.h"

/* It ends with NULL. */
extern const struct view *const all_views[];

#endif
