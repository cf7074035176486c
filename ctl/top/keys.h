/* SPDX-License-Identifier: GPL-2.0 */
/* What each key does in the live view. */
#ifndef SAMPCTL_TOP_KEYS_H
#define SAMPCTL_TOP_KEYS_H

#include "top/scene.h"

/* Changes @top as @key asks, which was pressed while @scene was shown. */
void keys_press(struct top *top, const struct scene *scene, int key);

#endif
