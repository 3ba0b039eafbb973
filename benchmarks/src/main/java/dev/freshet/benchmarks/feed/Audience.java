package dev.freshet.benchmarks.feed;

import static org.awaitility.Awaitility.await;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/** Connects subscribers to a feed, each by a socket of its own, and reads them all on one thread. */
final class Audience implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private final List<SocketChannel> sockets = new ArrayList<>();
    private final List<Subscriber> subscribers;
    private final Future<?> reading;

    Audience(int port, String path, List<Subscriber> subscribers) throws IOException {
        this.subscribers = subscribers;
        byte[] request = ("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nAccept: application/x-ndjson\r\n\r\n")
                .getBytes(StandardCharsets.US_ASCII);
        for (Subscriber subscriber : subscribers) {
            SocketChannel socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            sockets.add(socket);
            socket.write(ByteBuffer.wrap(request));
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, subscriber);
        }
        reading = thread.submit(() -> {
            while (!thread.isShutdown()) {
                selector.select(this::read);
            }
            return null;
        });
    }

    /** Waits until something holds for every subscriber, or passes on why the reading has stopped. */
    void awaitAll(Predicate<Subscriber> condition) throws ExecutionException, InterruptedException {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> reading.isDone() || subscribers.stream().allMatch(condition));
        if (reading.isDone()) {
            reading.get();
        }
    }

    @Override
    public void close() throws IOException {
        thread.shutdown();
        selector.wakeup();
        await().until(thread::isTerminated);
        selector.close();
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }

    private void read(SelectionKey ready) {
        try {
            int length = ((SocketChannel) ready.channel()).read(buffer.clear());
            if (length < 0) {
                throw new EOFException("the server closed a subscriber's connection");
            }
            ((Subscriber) ready.attachment()).receive(buffer.array(), length, System.nanoTime());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
