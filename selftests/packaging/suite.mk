# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += packaging/manual.sh packaging/staging.sh
host: $(CTL)/sampctl
SLOW_TESTS += packaging/service.sh
X86_ONLY += packaging/service.sh
