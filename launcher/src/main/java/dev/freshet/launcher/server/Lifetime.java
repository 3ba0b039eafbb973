package dev.freshet.launcher.server;

import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a long-running command has opened. It is closed in reverse order when the command ends, or on a signal. */
public final class Lifetime {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Thread owner = Thread.currentThread();
    private final PrintWriter err;
    private volatile boolean signalled;

    private Lifetime(PrintWriter err) {
        this.err = err;
    }

    /** Runs a command on this thread. A signal interrupts it, and its failure is then of no interest. */
    public static void run(PrintWriter err, Consumer<Lifetime> command) {
        Lifetime lifetime = new Lifetime(err);
        Runtime.getRuntime().addShutdownHook(new Thread(lifetime::onSignal, "shutdown"));
        try {
            command.accept(lifetime);
        } catch (RuntimeException e) {
            if (!lifetime.signalled) {
                throw e;
            }
        } finally {
            if (!lifetime.signalled) {
                lifetime.closeAll();
            }
        }
    }

    /** Opens something so that no signal can come between its opening and its being known here. */
    public synchronized <T extends AutoCloseable> T open(Supplier<T> opener) {
        if (signalled) {
            throw new CancellationException();
        }
        T resource = opener.get();
        opened.push(resource);
        return resource;
    }

    private void onSignal() {
        signalled = true;
        owner.interrupt();
        closeAll();
    }

    private synchronized void closeAll() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                err.println("freshet: while stopping: " + e.getMessage());
            }
        }
    }
}
