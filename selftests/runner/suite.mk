# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += runner/output.sh runner/skipping

# Built like a workload, as it uses nothing of sampctl and runs everywhere.
WORKLOADS += runner/reap
