# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += $(addprefix waits/rivals/,limits parsers shares)
SLOW_TESTS += waits/rivals/live.sh
X86_ONLY += waits/rivals/live.sh
TOOLS += waits/rivals/ask
$(foreach name,ask limits shares,\
	$(eval waits/rivals/$(name).extra := waits/rivals/answers.c))
