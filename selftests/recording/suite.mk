# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += recording/file recording/released.sh
FUZZERS += recording/fuzz_recording

# Makes the input of the tests in export/ and top/.
TOOLS += recording/record_world
host: $(OUT)/recording/record_world
