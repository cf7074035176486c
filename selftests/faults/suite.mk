# SPDX-License-Identifier: GPL-2.0
GUEST_TESTS += faults/privilege faults/requests faults/load
GUEST_TESTS += faults/reader.sh faults/target.sh faults/module.sh
ICOUNT_TESTS += faults/overload
SLOW_TESTS += faults/endurance
DEBUG_TESTS += faults/allocation
FINAL_TESTS += faults/lockdown.sh

$(foreach test,privilege requests load overload endurance allocation, \
	$(eval faults/$(test).extra := faults/audit.c faults/kernel.c))
