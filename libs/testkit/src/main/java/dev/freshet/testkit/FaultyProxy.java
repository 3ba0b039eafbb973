package dev.freshet.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A TCP proxy on loopback that fails as networks do. A silenced connection is half-open for good: it swallows what
 * either side sends, and neither side learns that the other has left. Whatever looks for text needs a connection without
 * TLS. Safe for any thread.
 */
public final class FaultyProxy implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    /** PostgreSQL's ReadyForQuery outside a transaction, which follows a commit. */
    private static final String READY = "Z\0\0\0\5I";

    private final String targetHost;
    private final int targetPort;
    private final ServerSocket listener;
    private final Set<Relay> relays = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private final AtomicInteger sprung = new AtomicInteger();
    private volatile boolean partitioned;
    private volatile boolean refusing;
    private boolean stalled;

    private record Trap(String text, boolean silences) {}

    public FaultyProxy(TestDatabase database) {
        this(database.host(), database.port());
    }

    /** Stands before a port on loopback. */
    public FaultyProxy(int targetPort) {
        this(HOST, targetPort);
    }

    public FaultyProxy(String targetHost, int targetPort) {
        this.targetHost = targetHost;
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** A URL of the target, changed to lead through this proxy. */
    public String url(String direct) {
        return direct.replace(targetHost + ":" + targetPort, HOST + ":" + port());
    }

    /** Closes every connection, so that both sides notice. */
    public void cut() {
        relays.forEach(Relay::close);
    }

    /** Silences the open connections. New ones work. */
    public void silence() {
        silence("");
    }

    /** Silences and counts the open connections whose first words, such as an application's name, have this text. */
    public int silence(String text) {
        List<Relay> chosen = relays.stream()
                .filter(relay -> !relay.silent && relay.greeting.contains(text))
                .toList();
        chosen.forEach(relay -> relay.silent = true);
        return chosen.size();
    }

    /** Silences the open connections, and those that are made until {@link #heal()}. */
    public void partition() {
        partitioned = true;
        silence();
    }

    /** Closes every connection, and each new one at once until {@link #heal()}. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Holds back all bytes until {@link #heal()}, and loses none. */
    public synchronized void stall() {
        stalled = true;
    }

    /** Ends a partition, a refusal or a stall. */
    public synchronized void heal() {
        partitioned = false;
        refusing = false;
        stalled = false;
        notifyAll();
    }

    /** Silences the next connection that sends this text, before the server sees it. */
    public void silenceAt(String text) {
        trap.set(new Trap(text, true));
    }

    /** Cuts the next connection that sends this text, once its transaction has ended and before it hears so. */
    public void loseAnswerTo(String text) {
        trap.set(new Trap(text, false));
    }

    /** How often {@link #silenceAt} and {@link #loseAnswerTo} have struck. */
    public int strikes() {
        return sprung.get();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
        heal();
    }

    private synchronized void awaitFlow() throws InterruptedException {
        while (stalled) {
            wait();
        }
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Relay relay = new Relay(listener.accept());
                background(relay::start);
            } catch (IOException closed) {
                return;
            }
        }
    }

    private final class Relay {
        private static final int GREETING_LENGTH = 1024;

        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicInteger openDirections = new AtomicInteger(2);
        private volatile String greeting = "";
        private volatile boolean silent;
        private volatile boolean doomed;

        Relay(Socket client) {
            this.client = client;
        }

        void start() {
            relays.add(this);
            if (refusing) {
                close();
                return;
            }
            if (partitioned) {
                silent = true;
            }
            try {
                server.connect(new InetSocketAddress(targetHost, targetPort));
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
            } catch (IOException refused) {
                close();
                return;
            }
            background(() -> pump(server, client, this::passesAnswer));
            pump(client, server, this::passesRequest);
        }

        void close() {
            relays.remove(this);
            closeQuietly(client);
            closeQuietly(server);
        }

        private boolean passesRequest(String sent) {
            String before = greeting;
            if (before.length() < GREETING_LENGTH) {
                greeting = before + sent;
            }
            Trap set = trap.get();
            if (set != null && !silent && sent.contains(set.text()) && trap.compareAndSet(set, null)) {
                if (set.silences()) {
                    silent = true;
                    sprung.incrementAndGet();
                } else {
                    doomed = true;
                }
            }
            return true;
        }

        private boolean passesAnswer(String answer) {
            boolean lost = doomed && answer.endsWith(READY);
            if (lost) {
                sprung.incrementAndGet();
            }
            return !lost;
        }

        private void pump(Socket from, Socket to, Predicate<String> passes) {
            try {
                InputStream in = from.getInputStream();
                byte[] bytes = new byte[1 << 16];
                int length;
                while ((length = in.read(bytes)) > 0
                        && passes.test(new String(bytes, 0, length, StandardCharsets.ISO_8859_1))) {
                    awaitFlow();
                    if (!silent) {
                        to.getOutputStream().write(bytes, 0, length);
                    }
                }
            } catch (IOException closed) {
                // One of the ways in which a connection ends.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            if (openDirections.decrementAndGet() == 0 || !silent) {
                close();
            }
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is no more usable than if it had closed in good order.
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
