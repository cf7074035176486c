// SPDX-License-Identifier: GPL-2.0
/* Malformed requests, sent as raw bytes so that no library can mend them. */
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"

#define REQUEST_SIZE 4096
#define MUTATIONS 2000

FIXTURE(request)
{
	struct nl_sock *sock;
	int family;
	pid_t target;
	u32 outsiders[STACKSAMPLER_MAX_FOLLOWED + 1];
};

static struct nl_sock *connect_anew(struct nl_sock *old)
{
	struct nl_sock *sock = nl_socket_alloc();

	nl_socket_free(old);
	genl_connect(sock);
	setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_EXT_ACK,
		   &(int){ 1 }, sizeof(int));
	return sock;
}

static void spawn_outsiders(u32 *tids, int count)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/sleepers %d", count);
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);

	while (count--)
		*tids++ = atoi(g_dir_read_name(tasks));
}

FIXTURE_SETUP(request)
{
	self->sock = connect_anew(NULL);
	self->family = genl_ctrl_resolve(self->sock, STACKSAMPLER_FAMILY_NAME);
	ASSERT_LT(0, self->family);
	self->target = spawn_workload("kmod/sampling/workloads/sleepers 3");
	spawn_outsiders(self->outsiders, ARRAY_SIZE(self->outsiders));
}

FIXTURE_TEARDOWN(request)
{
	nl_socket_free(self->sock);
}

static struct nl_msg *begin(int family, u8 cmd)
{
	bool dump = cmd == STACKSAMPLER_CMD_STATUS ||
		    cmd == STACKSAMPLER_CMD_DRAIN;
	struct nl_msg *msg = nlmsg_alloc_size(REQUEST_SIZE);

	genlmsg_put(msg, 0, 1, family, 0,
		    NLM_F_REQUEST | NLM_F_ACK | (dump ? NLM_F_DUMP : 0), cmd,
		    STACKSAMPLER_FAMILY_VERSION);
	return msg;
}

struct verdict {
	int error;
	bool explained;
};

/* The kernel has answered by the time that send() returns: nothing waits. */
static struct verdict submit(struct nl_sock *sock, struct nl_msg *msg)
{
	static struct nlmsghdr replies[4096];
	struct verdict verdict = { -ENOMSG, false };
	int fd = nl_socket_get_fd(sock);
	struct nlmsghdr *reply;
	int size;

	send(fd, nlmsg_hdr(msg), nlmsg_hdr(msg)->nlmsg_len, 0);
	nlmsg_free(msg);
	while ((size = recv(fd, replies, sizeof(replies), MSG_DONTWAIT)) > 0) {
		for (reply = replies; nlmsg_ok(reply, size);
		     reply = nlmsg_next(reply, &size)) {
			if (reply->nlmsg_type > NLMSG_DONE)
				continue;
			verdict.error = *(int *)nlmsg_data(reply);
			verdict.explained = reply->nlmsg_flags & NLM_F_ACK_TLVS;
		}
	}
	return verdict;
}

TEST_F(request, bad_attributes_are_refused_with_a_reason)
{
	static const struct {
		u16 type;
		u16 size;
		u64 value;
	} attributes[] = {
		{ STACKSAMPLER_A_HZ, 4, 0 },
		{ STACKSAMPLER_A_HZ, 4, STACKSAMPLER_MAX_HZ + 1 },
		{ STACKSAMPLER_A_HZ, 4, 65536 + 100 },
		{ STACKSAMPLER_A_HZ, 2, 100 },
		{ STACKSAMPLER_A_HZ, 8, 100 },
		{ STACKSAMPLER_A_HZ | NLA_F_NESTED, 4, 100 },
		{ STACKSAMPLER_A_STACK_SIZE, 4, STACKSAMPLER_MIN_STACK_SIZE - 1 },
		{ STACKSAMPLER_A_STACK_SIZE, 4, STACKSAMPLER_MAX_STACK_SIZE + 1 },
		{ STACKSAMPLER_A_BUFFER_SIZE, 4,
		  STACKSAMPLER_MIN_BUFFER_SIZE - 1 },
		{ STACKSAMPLER_A_BUFFER_SIZE, 4,
		  STACKSAMPLER_MAX_BUFFER_SIZE + 1 },
		{ STACKSAMPLER_A_BUFFER_SIZE, 4, UINT32_MAX },
		{ STACKSAMPLER_A_DURATION, 4, 1 },
		{ STACKSAMPLER_A_CHILDREN, 4, 1 },
		{ STACKSAMPLER_A_TGID, 4, 0 },
		{ STACKSAMPLER_A_TGID, 4, INT32_MAX },
		{ STACKSAMPLER_A_TGID, 4, UINT32_MAX },
		{ STACKSAMPLER_A_TICKS, 8, 1 },
		{ STACKSAMPLER_A_MAX + 1, 4, 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		struct nl_msg *msg = begin(self->family, STACKSAMPLER_CMD_START);
		struct verdict verdict;

		nla_put_u32(msg, STACKSAMPLER_A_TGID, self->target);
		nla_put(msg, attributes[i].type, attributes[i].size,
			&attributes[i].value);
		verdict = submit(self->sock, msg);
		ASSERT_TRUE(verdict.error && verdict.explained)
		TH_LOG("attribute %zu: error %d", i, verdict.error);
	}
}

static void put_word(struct nl_msg *msg, u32 tgid, u64 address)
{
	struct nlattr *nest =
		nla_nest_start(msg, STACKSAMPLER_A_WORD | NLA_F_NESTED);

	nla_put_u32(msg, STACKSAMPLER_A_WORD_TGID, tgid);
	nla_put_u64(msg, STACKSAMPLER_A_WORD_ADDRESS, address);
	nla_nest_end(msg, nest);
}

/* A well-formed request, with @count of what @cmd takes a list of. */
static struct nl_msg *compose(const FIXTURE_DATA(request) * self, u8 cmd,
			      int count)
{
	struct nl_msg *msg = begin(self->family, cmd);

	for (int i = 0; i < count; i++) {
		if (cmd == STACKSAMPLER_CMD_START)
			nla_put_u32(msg, STACKSAMPLER_A_TGID, self->target);
		else if (cmd == STACKSAMPLER_CMD_FOLLOW)
			nla_put_u32(msg, STACKSAMPLER_A_FOLLOW,
				    self->outsiders[i]);
		else if (cmd == STACKSAMPLER_CMD_WATCH)
			put_word(msg, self->target, 4096 + 4 * i);
	}
	return msg;
}

TEST_F(request, lists_are_bounded)
{
	static const struct {
		u8 cmd;
		int limit;
	} lists[] = {
		{ STACKSAMPLER_CMD_START, STACKSAMPLER_MAX_TARGETS },
		{ STACKSAMPLER_CMD_WATCH, STACKSAMPLER_MAX_WORDS },
		{ STACKSAMPLER_CMD_FOLLOW, STACKSAMPLER_MAX_FOLLOWED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		struct nl_msg *over =
			compose(self, lists[i].cmd, lists[i].limit + 1);
		struct nl_msg *full = compose(self, lists[i].cmd, lists[i].limit);

		EXPECT_GT(0, submit(self->sock, over).error);
		EXPECT_EQ(0, submit(self->sock, full).error);
	}
}

TEST_F(request, commands_out_of_place_are_refused)
{
	for (int cmd = 0; cmd <= UINT8_MAX; cmd++) {
		/* These two need neither a session nor an attribute. */
		if (cmd != STACKSAMPLER_CMD_STATUS &&
		    cmd != STACKSAMPLER_CMD_TRACK)
			EXPECT_GT(0,
				  submit(self->sock, begin(self->family, cmd)).error);
	}
	EXPECT_EQ(0,
		  submit(self->sock, compose(self, STACKSAMPLER_CMD_START, 1)).error);
	EXPECT_GT(0,
		  submit(self->sock, compose(self, STACKSAMPLER_CMD_START, 1)).error);
}

static void put_noise(struct nl_msg *msg, GRand *rand)
{
	static const u64 values[] = { 0,	  1,	     2,
				      1000,	  65536,     INT32_MAX,
				      UINT32_MAX, INT64_MAX, UINT64_MAX - 3 };
	u64 value = values[g_rand_int_range(rand, 0, ARRAY_SIZE(values))];

	nla_put(msg, g_rand_int_range(rand, 0, STACKSAMPLER_A_WORD + 2),
		4 * g_rand_int_range(rand, 0, 3), &value);
}

/* All but the outer header, so that it still reaches this family and no other. */
static void mutate(struct nl_msg *msg, GRand *rand)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);
	u8 *body = nlmsg_data(header);

	for (int n = g_rand_int_range(rand, 0, 3); n > 0; n--)
		put_noise(msg, rand);
	for (int n = g_rand_int_range(rand, -1, 3); n > 0; n--)
		body[g_rand_int_range(rand, 0, nlmsg_datalen(header))] ^=
			1 << g_rand_int_range(rand, 0, 8);
	if (!g_rand_int_range(rand, 0, 16))
		header->nlmsg_flags ^= NLM_F_DUMP;
	if (!g_rand_int_range(rand, 0, 16))
		header->nlmsg_len -=
			g_rand_int_range(rand, 0, nlmsg_datalen(header));
}

TEST_F(request, seeded_mutations_are_all_answered)
{
	g_autoptr(GRand) rand = seeded_random();
	struct audit *audit;
	int obeyed = 0;

	for (int i = 1; i <= MUTATIONS; i++) {
		u8 cmd = g_rand_int_range(rand, 1, STACKSAMPLER_CMD_READY);
		struct nl_msg *msg =
			compose(self, cmd, g_rand_int_range(rand, 0, 4));
		int error;

		mutate(msg, rand);
		error = submit(self->sock, msg).error;
		ASSERT_NE(-ENOMSG, error);
		obeyed += !error;
		if (i % 200 == 0)
			self->sock = connect_anew(self->sock);
	}
	TH_LOG("%d of %d were obeyed", obeyed, MUTATIONS);
	EXPECT_LT(MUTATIONS / 100, obeyed);

	audit = audit_process(self->target, 100);
	audit_run(audit, 100);
	audit_finish(audit);
	EXPECT_EQ(3, audit_all_threads(audit, self->target));
	audit_destroy(audit);
	EXPECT_TRUE(unload_module() && load_module());
}

TEST_HARNESS_MAIN
