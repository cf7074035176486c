# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += $(addprefix waits/peers/,children file_locks pipes polls sockets terminals)
ICOUNT_TESTS += waits/peers/sessions
GUEST_TESTS += waits/peers/no_roles.sh waits/peers/stuck.sh
SLOW_TESTS += waits/peers/containers.sh
X86_ONLY += waits/peers/no_roles.sh waits/peers/stuck.sh waits/peers/containers.sh
TOOLS += waits/peers/crowd
$(foreach name,children crowd file_locks pipes polls sessions sockets terminals,\
	$(eval waits/peers/$(name).extra := waits/peers/cast.c waits/rivals/answers.c))
