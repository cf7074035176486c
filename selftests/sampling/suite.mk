# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += sampling/accuracy sampling/states sampling/threads
GUEST_TESTS += sampling/running sampling/redis
