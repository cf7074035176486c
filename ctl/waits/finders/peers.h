/* SPDX-License-Identifier: GPL-2.0 */
/* The finders of the processes that are on the other side of a wait. */
#ifndef SAMPCTL_WAITS_FINDERS_PEERS_H
#define SAMPCTL_WAITS_FINDERS_PEERS_H

#include "waits/finders/search.h"

void find_file_lock(struct search *search);
void find_peer(struct search *search);
void find_polled(struct search *search);
void find_child(struct search *search);
void find_own_children(struct search *search);
void find_fanotify(struct search *search);
void find_fuse_server(struct search *search);
void find_tracer(struct search *search);

#endif
