/* SPDX-License-Identifier: GPL-2.0 */
/* Turns symbols into the names that programmers use. */
#ifndef SAMPCTL_ELF_DEMANGLE_H
#define SAMPCTL_ELF_DEMANGLE_H

/* A longer name is cut. */
#define MAX_NAME 4096

/*
 * Returns, to be freed, what a programmer calls @symbol: demangled, and without
 * parameters, symbol version or the suffix that a compiler gives its clones.
 */
char *demangle(const char *symbol);

/* The same, but a C++ function has its parameters. */
char *demangle_with_parameters(const char *symbol);

#endif
