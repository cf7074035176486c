# SPDX-License-Identifier: GPL-2.0
"""Three threads that parse, match, compress and hash."""
import hashlib
import json
import re
import threading
import zlib


def work():
    while True:
        text = json.dumps([{"id": i, "tags": [str(i), [i / 3]]} for i in range(200)])
        words = sorted(re.findall(r"\w+", text), key=lambda word: word[::-1])
        hashlib.sha256(zlib.compress(" ".join(words).encode())).digest()
        json.loads(text)


for _ in range(2):
    threading.Thread(target=work).start()
print("ready")
work()
