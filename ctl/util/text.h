/* SPDX-License-Identifier: GPL-2.0 */
/* Makes text from the target safe to print. */
#ifndef SAMPCTL_UTIL_TEXT_H
#define SAMPCTL_UTIL_TEXT_H

/*
 * Returns a copy of @raw that is valid UTF-8 and moves no cursor: each byte of
 * a control character or of a broken sequence is spelled \xNN. Applying it
 * twice changes nothing more.
 */
char *text_printable(const char *raw);

#endif
