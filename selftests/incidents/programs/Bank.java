// SPDX-License-Identifier: GPL-2.0
// Bank SCENE: "auditor" sleeps with a monitor or a ReentrantLock that the tellers
// want, and lets go only briefly; or two tellers take two monitors crosswise; or a
// pool has nothing to do; or the tellers ask redis; or one keeps the heap full.
import java.io.IOException;
import java.net.Socket;
import java.util.LinkedList;
import java.util.concurrent.Executors;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.ReentrantLock;

public class Bank {
	static final Object vault = new Object();
	static final ReentrantLock ledger = new ReentrantLock();

	static void rest(long milliseconds) {
		try {
			Thread.sleep(milliseconds);
		} catch (InterruptedException e) {
			throw new IllegalStateException(e);
		}
	}

	static void visit(boolean monitor, long milliseconds) {
		if (monitor) {
			synchronized (vault) {
				if (milliseconds > 0)
					rest(milliseconds);
			}
			return;
		}
		ledger.lock();
		if (milliseconds > 0)
			rest(milliseconds);
		ledger.unlock();
	}

	static void spawn(String name, boolean monitor, long milliseconds) {
		new Thread(() -> {
			for (;;) {
				visit(monitor, milliseconds);
				rest(10);
			}
		}, name).start();
	}

	static void transfer(Object source, Object target) {
		new Thread(() -> {
			synchronized (source) {
				rest(500);
				synchronized (target) {
					rest(1);
				}
			}
		}, "teller").start();
	}

	static void ask() {
		try (Socket server = new Socket("127.0.0.1", 6379)) {
			server.getOutputStream().write("PING\r\n".getBytes());
			server.getInputStream().read();
		} catch (IOException e) {
			throw new IllegalStateException(e);
		}
	}

	static void hoard() {
		LinkedList<byte[]> kept = new LinkedList<>();

		for (;;) {
			try {
				kept.add(new byte[1000]);
			} catch (OutOfMemoryError e) {
				kept.removeFirst();
			}
		}
	}

	public static void main(String[] args) throws Exception {
		if (args[0].equals("pool")) {
			ExecutorService pool = Executors.newFixedThreadPool(4);

			for (int i = 0; i < 4; i++)
				pool.submit(() -> rest(1)).get();
		} else if (args[0].equals("ask")) {
			for (int i = 0; i < 4; i++)
				new Thread(Bank::ask, "teller").start();
		} else if (args[0].equals("hoard")) {
			new Thread(Bank::hoard, "teller").start();
		} else if (args[0].equals("crosswise")) {
			transfer(vault, ledger);
			transfer(ledger, vault);
			rest(1500);
		} else {
			boolean monitor = args[0].equals("monitor");

			spawn("auditor", monitor, 400);
			for (int i = 0; i < 4; i++)
				spawn("teller", monitor, 0);
		}
		System.out.println("ready");
	}
}
