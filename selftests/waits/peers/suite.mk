# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += $(addprefix waits/peers/,children file_locks pipes polls sockets)
ICOUNT_TESTS += waits/peers/sessions
TOOLS += waits/peers/crowd
$(foreach name,children crowd file_locks pipes polls sessions sockets,\
	$(eval waits/peers/$(name).extra := waits/peers/cast.c))
