# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += flight/facts flight/machine flight/rotation flight/windows
ICOUNT_TESTS += flight/live
SLOW_ICOUNT_TESTS += flight/renewal.sh flight/idle_tasks.sh flight/steering.sh flight/churn.sh
X86_ONLY += flight/renewal.sh flight/idle_tasks.sh flight/steering.sh flight/churn.sh
