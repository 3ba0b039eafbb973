package dev.freshet.store;

import dev.freshet.store.database.PostgresUrl;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands before a test database, and can cut a connection just as the answer to a statement comes back. */
final class LossyProxy implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final TestDatabase database;
    private final AtomicReference<String> doomed = new AtomicReference<>();
    private final AtomicInteger lost = new AtomicInteger();

    LossyProxy(TestDatabase database) throws IOException {
        this.database = database;
        background(() -> {
            while (true) {
                relay(server.accept());
            }
        });
    }

    String url() {
        PostgresUrl direct = PostgresUrl.parse(database.url());
        return "postgresql://" + direct.user() + ":" + direct.password() + "@127.0.0.1:" + server.getLocalPort() + "/"
                + direct.database() + "?sslmode=disable";
    }

    /** Applies once, to the next statement with this text that a connection has not prepared before. */
    void loseAnswerTo(String text) {
        doomed.set(text);
    }

    int lostAnswers() {
        return lost.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void relay(Socket client) throws IOException {
        Socket postgres = new Socket(database.host(), database.port());
        client.setTcpNoDelay(true);
        postgres.setTcpNoDelay(true);
        AtomicBoolean cut = new AtomicBoolean();
        pump(client, postgres, sent -> {
            String text = doomed.get();
            if (text != null && sent.contains(text) && doomed.compareAndSet(text, null)) {
                cut.set(true);
            }
            return true;
        });
        // ReadyForQuery, outside a transaction, follows the commit.
        pump(postgres, client, answer -> !(cut.get() && answer.endsWith("Z\0\0\0\5I") && lost.incrementAndGet() > 0));
    }

    private static void pump(Socket from, Socket to, Predicate<String> passes) {
        background(() -> {
            try (from;
                    to) {
                InputStream in = from.getInputStream();
                byte[] bytes = new byte[1 << 16];
                int length = in.read(bytes);
                while (length > 0 && passes.test(new String(bytes, 0, length, StandardCharsets.ISO_8859_1))) {
                    to.getOutputStream().write(bytes, 0, length);
                    length = in.read(bytes);
                }
            }
        });
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void background(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // This is how every connection ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
