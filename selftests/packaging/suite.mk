# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += packaging/staging.sh
host: $(CTL)/sampctl
