/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps a mapped file within reach, in case a stack touches it after its process
 * has gone and its path with it. A pin is an O_PATH descriptor: nothing is read.
 */
#ifndef SAMPCTL_FILES_PIN_H
#define SAMPCTL_FILES_PIN_H

#include "files/file_origin.h"

/* Any thread may use these. All who map a file in the same root share its pin. */
struct pins;
struct pin;

struct pins *pins_create(void);
void pins_put(struct pins *pins);

/* Does not wait. When descriptors run short, the oldest pin loses its file. */
struct pin *pin_get(struct pins *pins, const struct file_origin *origin);

/* These accept NULL. */
struct pin *pin_share(struct pin *pin);
void pin_put(struct pin *pin);

/* A new O_PATH descriptor of the file, or -1. */
int pin_handle(struct pin *pin);

/* The root that the process had when the file was pinned, to be put; or NULL. */
struct file_root *pin_root(struct pin *pin);

#endif
