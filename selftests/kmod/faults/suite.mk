# SPDX-License-Identifier: GPL-2.0
GUEST_TESTS += kmod/faults/privilege kmod/faults/requests kmod/faults/load
GUEST_TESTS += kmod/faults/reader.sh kmod/faults/target.sh kmod/faults/module.sh
ICOUNT_TESTS += kmod/faults/overload kmod/faults/crowded kmod/faults/stride
SLOW_ICOUNT_TESTS += kmod/faults/swarming
SLOW_TESTS += kmod/faults/endurance
MANY_CPU_TESTS += $(addprefix kmod/faults/,privilege requests load reader.sh target.sh module.sh)
DEBUG_TESTS += kmod/faults/allocation
FINAL_TESTS += kmod/faults/lockdown.sh

$(foreach test,privilege requests load overload crowded stride swarming endurance allocation, \
	$(eval kmod/faults/$(test).extra := kmod/faults/audit.c kmod/faults/kernel.c))
