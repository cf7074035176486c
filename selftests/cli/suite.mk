# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += cli/sessions.sh cli/output.sh cli/errors.sh cli/detached.sh
X86_ONLY += cli/output.sh cli/detached.sh
