// SPDX-License-Identifier: GPL-2.0
/* The netlink decoder, on any bytes in place of the messages of a drain. */
#include <netlink/genl/genl.h>

#include "netlink/event.h"

/* The invariants that the collector relies on in a decoded event. */
static void check(const struct event *event, size_t size)
{
	g_assert(event->stack_offset + event->stack_received <= size);
	g_assert(event->nr_runs <= G_N_ELEMENTS(event->runs));
	g_assert(event->nr_frames <= G_N_ELEMENTS(event->frames));
	g_assert(event->nr_regs <= G_N_ELEMENTS(event->regs));
	g_assert(event->nr_arg_bytes <= sizeof(event->arg_bytes));
	g_assert(event->stack_received <= event_stack_bytes(event));
	g_assert(event_stack_bytes(event) <= STACKSAMPLER_MAX_STACK_SIZE);
	g_assert(memchr(event->name, 0, sizeof(event->name)));
	g_assert(memchr(event->file.name, 0, sizeof(event->file.name)));
	for (u32 i = 0; i < event->nr_runs; i++)
		g_assert(event->runs[i].state <= STACKSAMPLER_STATE_LOST);
}

/*
 * The input is a series of a command, a length and that many bytes of
 * attributes. The block of replies grows by each message, so that ASan sees its end.
 */
int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
	g_autofree u8 *replies = NULL;
	bool decoded = true;
	size_t used = 0;

	while (decoded && size >= 2 && events->len < 16) {
		size_t length = MIN(size - 2, 4 * (size_t)data[1]);
		size_t total = NLMSG_LENGTH(GENL_HDRLEN + length);
		struct genlmsghdr *header;
		g_autoptr(GError) err = NULL;
		struct nlmsghdr *msg;

		replies = g_realloc(replies, used + total);
		msg = memset(replies + used, 0, total);
		msg->nlmsg_len = total;
		header = NLMSG_DATA(msg);
		header->cmd = data[0];
		memcpy(header + 1, data + 2, length);
		decoded = event_decode(msg, replies, events, &err);
		g_assert(decoded == !err);
		used += total;
		data += 2 + length;
		size -= 2 + length;
	}
	for (u32 i = 0; decoded && i < events->len; i++)
		check(events->pdata[i], used);
	return 0;
}
