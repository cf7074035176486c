# SPDX-License-Identifier: GPL-2.0
"""shop.py SCENE: the Python programs of the incidents. SCENE is a function here."""
import asyncio
import concurrent.futures
import ctypes
import fcntl
import mmap
import multiprocessing
import os
import queue
import socket
import subprocess
import sys
import threading
import time


def ready():
    print("ready", flush=True)


def rename(name):
    """Names the thread for the kernel, which Python before 3.14 does not."""
    with open("/proc/thread-self/comm", "w") as comm:
        comm.write(name)


def spawn(name, function):
    threading.Thread(target=lambda: (rename(name), function())).start()


def keep_lock():
    ledger = threading.Lock()

    def audit():
        with ledger:
            for _ in range(4):
                spawn("clerk", ledger.acquire)
            ready()
            while True:
                time.sleep(0.2)

    spawn("auditor", audit)


def keep_interpreter():
    def serve():
        while True:
            time.sleep(0.001)

    def crunch():
        ready()
        while True:
            # One call into C, which does not let go of the GIL.
            sum(range(1000000))

    for _ in range(4):
        spawn("clerk", serve)
    spawn("cruncher", crunch)


def idle_pool():
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(time.sleep, [0.2] * 4))
        with socket.create_server(("127.0.0.1", 8080)) as server:
            ready()
            server.accept()


def idle_processes():
    with multiprocessing.Pool(3) as pool:
        pool.map(abs, range(3))
        with socket.create_server(("127.0.0.1", 8080)) as server:
            ready()
            server.accept()


def lock_crosswise():
    first, second, both = threading.Lock(), threading.Lock(), threading.Barrier(2)

    def transfer(source, target):
        with source:
            both.wait()
            with target:
                pass

    spawn("teller", lambda: transfer(first, second))
    spawn("teller", lambda: transfer(second, first))
    ready()


def wait_before_reading():
    subprocess.Popen(["seq", "1000000"], stdout=subprocess.PIPE).wait()


def lock_records():
    with open("books.db", "w") as books:
        fcntl.lockf(books, fcntl.LOCK_EX)
        ready()
        time.sleep(1000)


def ignore_queries():
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 53))
        ready()
        while True:
            server.recv(512)


def resolve():
    while True:
        try:
            socket.getaddrinfo("stock.test.", 80)
        except socket.gaierror:
            pass


def ask_redis():
    with socket.create_connection(("127.0.0.1", 6379), timeout=1000) as server:
        server.sendall(b"PING\r\n")
        ready()
        server.recv(16)


def save_receipts():
    """The files are empty, so fsync() has only the journal to wait for."""
    for number in range(10000):
        with open(f"/mnt/receipt{number}", "w") as receipt:
            os.fsync(receipt)


def change_mode():
    while True:
        os.chmod("/mnt/archive.bin", 0o600)
        time.sleep(0.005)


def grow():
    kept = []
    while True:
        kept.append(b"x" * 65536)


def scan_index():
    with open("/mnt/index.bin", "rb") as file:
        index = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    index.madvise(mmap.MADV_RANDOM)
    while True:
        for offset in range(0, len(index), mmap.PAGESIZE):
            index[offset]


def guard_files():
    """Is asked before each open() under /mnt."""
    content_class, add_mount, open_permission = 0x4, 0x11, 0x10000
    libc = ctypes.CDLL(None)
    events = libc.fanotify_init(content_class, os.O_RDONLY)
    libc.fanotify_mark(events, add_mount, ctypes.c_uint64(open_permission), -1, b"/mnt")
    os.read(events, 4096)


def fill_queue():
    orders = queue.Queue(2)

    def produce():
        while True:
            orders.put("order")

    for _ in range(4):
        spawn("producer", produce)
    orders.get()
    ask_redis()


def ship_logs():
    async def serve():
        _, log = await asyncio.open_connection("127.0.0.1", 5140)
        log.write(b"started\n")
        server = await asyncio.start_server(print, "127.0.0.1", 8080)
        ready()
        await server.serve_forever()

    asyncio.run(serve())


rename("app")
globals()[sys.argv[1]]()
