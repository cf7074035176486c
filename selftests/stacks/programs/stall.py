# SPDX-License-Identifier: GPL-2.0
"""A server that takes requests, lists them on standard error, and never answers."""
import socket
import sys

listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
clients = []
while True:
    clients.append(listener.accept()[0])
    print(clients[-1].recv(4096).split(b"\r")[0].decode(), file=sys.stderr, flush=True)
