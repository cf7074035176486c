// SPDX-License-Identifier: GPL-2.0
/* A file of its own: libnl includes glibc's tcp_info, which lacks the counters. */
#include "waits/finders/tcp_history.h"

#include <glib.h>
#include <linux/tcp.h>
#include <string.h>

#define MAX_ACK_DELAY_MS 250
#define PROMPT_MS 20
#define JUST_NOW_MS 2000

/*
 * The times are in milliseconds ago, but move only with the kernel's tick. When
 * they tie, a delayed acknowledgement shows that the peer had nothing to send.
 */
static bool sent_last(const struct tcp_info *info)
{
	u32 received = info->tcpi_last_data_recv,
	    acknowledged = info->tcpi_last_ack_recv;

	if (!info->tcpi_bytes_sent || !info->tcpi_bytes_received)
		return info->tcpi_bytes_sent;
	if (info->tcpi_last_data_sent != received)
		return info->tcpi_last_data_sent < received;
	return acknowledged < received &&
	       received - acknowledged <= MAX_ACK_DELAY_MS;
}

static bool just_sent_unprompted(const struct tcp_info *info)
{
	return info->tcpi_bytes_sent && info->tcpi_bytes_received &&
	       info->tcpi_last_data_sent < JUST_NOW_MS &&
	       info->tcpi_last_data_sent + PROMPT_MS < info->tcpi_last_data_recv;
}

/* Only the side that began a connection counts its SYN among the bytes. */
static bool was_accepted(const struct tcp_info *info)
{
	return info->tcpi_segs_in && !info->tcpi_unacked &&
	       !info->tcpi_bytes_retrans &&
	       info->tcpi_bytes_acked == info->tcpi_bytes_sent;
}

struct tcp_history tcp_history_parse(const void *data, size_t size)
{
	struct tcp_info info = {};

	memcpy(&info, data, MIN(size, sizeof(info)));
	return (struct tcp_history){ was_accepted(&info), sent_last(&info),
				     just_sent_unprompted(&info) };
}
