// SPDX-License-Identifier: GPL-2.0
// Bank SCENE: "auditor" sleeps with a monitor or a ReentrantLock that the tellers
// want, and lets go only briefly; or a pool has nothing to do.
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

	public static void main(String[] args) throws Exception {
		if (args[0].equals("pool")) {
			ExecutorService pool = Executors.newFixedThreadPool(4);

			for (int i = 0; i < 4; i++)
				pool.submit(() -> rest(1)).get();
		} else {
			boolean monitor = args[0].equals("monitor");

			spawn("auditor", monitor, 400);
			for (int i = 0; i < 4; i++)
				spawn("teller", monitor, 0);
		}
		System.out.println("ready");
	}
}
