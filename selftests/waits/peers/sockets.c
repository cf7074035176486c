// SPDX-License-Identifier: GPL-2.0
/* The role, the need and the peer of sockets. All are on loopback, or in a file. */
#include <netinet/in.h>
#include <sched.h>
#include <linux/filter.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"

#define LOCALHOST "127.0.0.1"

static pid_t reader(const char *name, int fd)
{
	return actor(name, FDS(fd), read_byte(fd));
}

static void send_byte(int fd)
{
	must(write(fd, "?", 1));
}

FIXTURE(stream)
{
	int listener, client;
};

FIXTURE_VARIANT(stream)
{
	const char *host;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(stream, ipv4) { LOCALHOST };
FIXTURE_VARIANT_ADD(stream, ipv6) { "::1" };
FIXTURE_VARIANT_ADD(stream, mapped) { "::ffff:127.0.0.1" };
FIXTURE_VARIANT_ADD(stream, path) { NULL };
/* clang-format on */

static int listener_at(const char *host, const char *name)
{
	return host ? bound_socket(host, SOCK_STREAM) :
		      unix_listener(scratch_path(name), 8);
}

FIXTURE_SETUP(stream)
{
	int other, client;

	/* Where that is allowed, loopback has IPv6 whatever the machine's own has. */
	enter_new_network();
	other = listener_at(variant->host, "other");
	client = connected_socket(other);
	self->listener = listener_at(variant->host, "socket");
	self->client = connected_socket(self->listener);
	stop(actor("bystander", FDS(other, client)));
	actor("master", FDS(self->listener));
}

FIXTURE_TEARDOWN(stream)
{
}

static int serve(int listener)
{
	int fd = must(accept(listener, NULL, NULL));

	actor("worker", FDS(fd));
	return fd;
}

TEST_F(stream, until_it_is_accepted_a_client_waits_for_the_listener)
{
	send_byte(self->client);
	EXPECT_STREQ("client: a reply; master",
		     answer(reader("client", self->client), FIND_PEER));
}

TEST_F(stream, a_client_that_spoke_last_awaits_a_reply)
{
	int fd = serve(self->listener);
	pid_t client = reader("client", self->client);

	EXPECT_STREQ("client: data; worker", answer(client, FIND_PEER));
	send_byte(self->client);
	EXPECT_STREQ("client: a reply; worker", answer(client, FIND_PEER));
	read_byte(fd);
	/* A unix socket keeps no trace of a request that has been read. */
	EXPECT_STREQ(variant->host ? "client: a reply; worker" :
				     "client: data; worker",
		     answer(client, FIND_PEER));
	usleep(20000);
	send_byte(fd);
	await_blocked(client);
	EXPECT_STREQ("client: data; worker",
		     answer(reader("client", self->client), FIND_PEER));
}

TEST_F(stream, a_server_awaits_work_from_a_client_that_is_not_followed)
{
	int fd = must(accept(self->listener, NULL, NULL));

	actor("client", FDS(self->client));
	EXPECT_STREQ("accepted: data; (client)",
		     answer(reader("worker", fd), FIND_PEER));
}

TEST_F(stream, a_server_of_one_thread_is_held_up_once_others_queue)
{
	int fd = must(accept(self->listener, NULL, NULL));
	pid_t server = actor("server", FDS(fd, self->listener), read_byte(fd));
	pid_t worker = reader("worker", fd);

	actor("client", FDS(self->client));
	EXPECT_STREQ("accepted: data; (client)", answer(server, FIND_PEER));
	connected_socket(self->listener);
	EXPECT_STREQ("accepted: one client (others queue to be accepted); client",
		     answer(server, FIND_PEER));
	EXPECT_STREQ("accepted: data; (client)", answer(worker, FIND_PEER));
}

TEST_F(stream, a_server_that_cannot_send_is_held_up_by_its_client)
{
	int fd = must(accept(self->listener, NULL, NULL));
	pid_t worker = actor("worker", FDS(fd), write_for_ever(fd));
	const char *expected = variant->host ?
				       "accepted: the peer's window; client" :
				       "accepted: room in the socket; client";

	actor("client", FDS(self->client));
	/* The last segments may await a delayed acknowledgement. */
	for (int i = 0;
	     i < 100 && strcmp(expected, answer(worker, FIND_PEER)) != 0; i++)
		usleep(50000);
	EXPECT_STREQ(expected, answer(worker, FIND_PEER));
}

TEST(a_connection_is_named_by_its_endpoints)
{
	int listener = bound_socket(LOCALHOST, SOCK_STREAM),
	    client = connected_socket(listener);
	g_autofree char *name =
		g_strdup_printf("tcp 127.0.0.1:%d -> 127.0.0.1:%d",
				port_of(client), port_of(listener));

	answer(reader("client", client), FIND_PEER);
	EXPECT_STREQ(name, answered_name());
}

TEST(a_connection_stays_accepted_when_its_listener_is_closed)
{
	int listener = bound_socket(LOCALHOST, SOCK_STREAM),
	    client = connected_socket(listener);
	int fd = must(accept(listener, NULL, NULL));

	close(listener);
	actor("client", FDS(client));
	EXPECT_STREQ("accepted: data; (client)",
		     answer(reader("server", fd), FIND_PEER));
}

TEST(lost_segments_await_a_retransmission)
{
	struct sock_fprog drop = {
		1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0)
	};
	int listener = bound_socket(LOCALHOST, SOCK_STREAM),
	    fd = connected_socket(listener);
	const char *expected = "client: a retransmission; worker";
	pid_t client = reader("client", fd);

	must(setsockopt(serve(listener), SOL_SOCKET, SO_ATTACH_FILTER, &drop,
			sizeof(drop)));
	send_byte(fd);
	for (int i = 0;
	     i < 100 && strcmp(expected, answer(client, FIND_PEER)) != 0; i++)
		usleep(50000);
	EXPECT_STREQ(expected, answer(client, FIND_PEER));
}

TEST(connect_waits_for_the_listener_whose_backlog_is_full)
{
	int listeners[] = { unix_listener(scratch_path("socket"), 0),
			    bound_socket(LOCALHOST, SOCK_STREAM) };

	for (int i = 0; i < 2; i++) {
		int fd = must(socket(i ? AF_INET : AF_UNIX, SOCK_STREAM, 0));
		struct sockaddr_storage address;
		socklen_t size = sizeof(address);

		must(listen(listeners[i], 0));
		must(getsockname(listeners[i], (struct sockaddr *)&address,
				 &size));
		connected_socket(listeners[i]);
		actor("server", FDS(listeners[i]));
		EXPECT_STREQ("client: the connection; server",
			     answer(actor("client", FDS(fd),
					  must(connect(fd, (struct sockaddr *)&address,
						       size))),
				    FIND_PEER));
	}
}

TEST(datagrams)
{
	int server = bound_socket(LOCALHOST, SOCK_DGRAM),
	    other = bound_socket(LOCALHOST, SOCK_DGRAM);
	int client = connected_socket(server),
	    unconnected = must(socket(AF_INET, SOCK_DGRAM, 0));
	struct sockaddr_storage address;
	socklen_t size = sizeof(address);

	actor("bystander", FDS(other));
	EXPECT_STREQ("listener: data",
		     answer(reader("server", server), FIND_PEER));
	EXPECT_STREQ("client: a reply; server",
		     answer(reader("client", client), FIND_PEER));
	must(getsockname(other, (struct sockaddr *)&address, &size));
	must(sendto(unconnected, "?", 1, 0, (struct sockaddr *)&address, size));
	EXPECT_STREQ("other: data",
		     answer(reader("client", unconnected), FIND_PEER));
}

TEST(a_pair_is_like_a_pipe)
{
	int pair[2];

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	EXPECT_STREQ("internal: data", answer(actor("both", FDS(pair[0], pair[1]),
						    read_byte(pair[0])),
					      FIND_PEER));
	must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	actor("far", FDS(pair[1]));
	EXPECT_STREQ("pipe: data; far",
		     answer(reader("near", pair[0]), FIND_PEER));
}

/* Two namespaces have a connection between the very same addresses and ports. */
TEST(loopback_stays_in_its_namespace)
{
	static const char *const names[] = { "first", "second" };
	pid_t clients[2];

	for (int i = 0; i < 2; i++) {
		struct sockaddr_in local = { .sin_family = AF_INET,
					     .sin_port = htons(7001),
					     .sin_addr.s_addr =
						     htonl(INADDR_LOOPBACK) };
		int listener, client, fd;

		if (!enter_new_network())
			SKIP(return, "no network namespaces");
		listener = bound_socket(LOCALHOST " 7000", SOCK_STREAM);
		client = must(socket(AF_INET, SOCK_STREAM, 0));
		must(bind(client, (struct sockaddr *)&local, sizeof(local)));
		clients[i] = reader("client", connect_socket(client, listener));
		fd = must(accept(listener, NULL, NULL));
		actor(names[i], FDS(fd));
	}
	EXPECT_STREQ("client: data; first", answer(clients[0], FIND_PEER));
	EXPECT_STREQ("client: data; second", answer(clients[1], FIND_PEER));
}

TEST(a_path_leads_into_another_namespace)
{
	int listener, client, fd;
	pid_t waiter;

	if (!enter_new_network())
		SKIP(return, "no network namespaces");
	listener = unix_listener(scratch_path("socket"), 8);
	actor("master", FDS(listener));
	enter_new_network();
	client = connected_socket(listener);
	waiter = reader("client", client);
	EXPECT_STREQ("client: data; master", answer(waiter, FIND_PEER));
	fd = must(accept(listener, NULL, NULL));
	enter_new_network();
	EXPECT_STREQ("accepted: data; (client)",
		     answer(reader("worker", fd), FIND_PEER));
	EXPECT_STREQ("client: data; worker", answer(waiter, FIND_PEER));
}

TEST_HARNESS_MAIN
