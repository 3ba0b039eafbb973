package dev.freshet.benchmarks.serving;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Connections that each send a request as soon as the last was answered, all on one thread. */
final class Crowd implements AutoCloseable {
    private static final String LENGTH = "\r\nContent-Length: ";

    /** A path to get, and some text that its answer must have. */
    record Request(String path, String expected) {}

    private final Selector selector = Selector.open();
    private final List<Member> members = new ArrayList<>();

    Crowd(int port, int connections) throws IOException {
        for (int index = 0; index < connections; index++) {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            Member member = new Member(channel);
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, member);
            members.add(member);
        }
    }

    double requestsPerSecond(Supplier<Request> requests, Duration duration) throws IOException {
        long began = System.nanoTime();
        for (Member member : members) {
            member.send(requests.get());
        }
        long answered = 0;
        for (int waiting = members.size(); waiting > 0; ) {
            selector.select();
            boolean goesOn = System.nanoTime() - began < duration.toNanos();
            for (SelectionKey key : selector.selectedKeys()) {
                Member member = (Member) key.attachment();
                if (member.receive()) {
                    answered++;
                    if (goesOn) {
                        member.send(requests.get());
                    } else {
                        waiting--;
                    }
                }
            }
            selector.selectedKeys().clear();
        }
        return answered * 1e9 / (System.nanoTime() - began);
    }

    @Override
    public void close() throws IOException {
        for (Member member : members) {
            member.channel.close();
        }
        selector.close();
    }

    private static final class Member {
        private final SocketChannel channel;
        private final ByteBuffer received = ByteBuffer.allocate(8192);
        private String expected = "";

        Member(SocketChannel channel) {
            this.channel = channel;
        }

        void send(Request request) throws IOException {
            expected = request.expected();
            received.clear();
            channel.write(ByteBuffer.wrap(
                    ("GET " + request.path() + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII)));
        }

        /** Whether the answer is whole, in which case it has been checked. */
        boolean receive() throws IOException {
            if (channel.read(received) < 0) {
                throw new EOFException("the server closed a connection");
            }
            String text = new String(received.array(), 0, received.position(), ISO_8859_1);
            int body = text.indexOf("\r\n\r\n") + 4;
            if (body < 4) {
                return false;
            }
            boolean whole = text.length() - body == contentLength(text);
            if (whole && !(text.startsWith("HTTP/1.1 200") && text.indexOf(expected, body) >= 0)) {
                throw new IllegalStateException("expected " + expected + " in " + text);
            }
            return whole;
        }

        /** With no regular expression, since what the client spends on both routes makes them look more alike. */
        private static int contentLength(String response) {
            for (int line = response.indexOf('\r'); line >= 0; line = response.indexOf('\r', line + 1)) {
                if (response.regionMatches(true, line, LENGTH, 0, LENGTH.length())) {
                    int from = line + LENGTH.length();
                    return Integer.parseInt(response, from, response.indexOf('\r', from), 10);
                }
            }
            throw new IllegalStateException("there is no length in " + response);
        }
    }
}
