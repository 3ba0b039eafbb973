package dev.freshet.ingest.postgres.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamTapTest {
    private static final long SENT_AT = 851_000_000_000_000L;

    private final List<String> seen = new ArrayList<>();
    private int room;

    private boolean behind;
    private InetAddress server = InetAddress.getLoopbackAddress();
    private final StreamTap tap = new StreamTap(new StreamTap.Reader() {
        @Override
        public boolean hasRoom() {
            return room > 0;
        }

        @Override
        public boolean isBehind() {
            return behind;
        }

        @Override
        public void read(ByteBuf message, long sentAt) {
            assertThat(sentAt).isEqualTo(SENT_AT);
            room--;
            seen.add("change " + message.toString(UTF_8));
        }

        @Override
        public void idle() {
            seen.add("idle");
        }
    });
    private final EmbeddedChannel channel =
            new EmbeddedChannel(
                    new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 1, 4, -4, 0),
                    new SimpleChannelInboundHandler<ByteBuf>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
                            seen.add("driver " + frame.skipBytes(5).toString(UTF_8));
                        }
                    }) {
                @Override
                protected SocketAddress remoteAddress0() {
                    return new InetSocketAddress(server, 5432);
                }
            };

    @ParameterizedTest
    @CsvSource({"127.0.0.1, true, true", "127.0.0.1, false, false", "192.0.2.1, true, false"})
    void onlyALocalServersBacklogIsLeftToGather(String address, boolean backlog, boolean rests)
            throws UnknownHostException {
        server = InetAddress.getByName(address);
        behind = backlog;
        room = 10;
        channel.freezeTime();
        tap.install(channel);

        channel.writeInbound(change("old"));
        assertThat(channel.config().isAutoRead()).isEqualTo(!rests);

        channel.advanceTimeBy(1, TimeUnit.SECONDS);
        channel.runScheduledPendingTasks();
        assertThat(channel.config().isAutoRead()).isTrue();
    }

    @Test
    void messagesKeepTheirOrderHoweverTheBytesAreCutAndTheReaderPauses() {
        tap.install(channel);
        Random random = new Random(1);
        ByteBuf all = Unpooled.buffer();
        List<String> sent = new ArrayList<>();
        for (int number = 0; number < 2000; number++) {
            String text = number + "w".repeat(random.nextInt(200));
            int kind = random.nextInt(10);
            String keepalive = "k" + "0".repeat(16) + (char) kind;
            all.writeBytes(kind > 1 ? change(text) : frame('d', keepalive));
            sent.add(kind > 1 ? "change " + text : kind == 1 ? "driver " + keepalive : "idle");
        }

        while (all.isReadable() || !channel.config().isAutoRead()) {
            if (channel.config().isAutoRead()) {
                channel.writeInbound(all.readBytes(Math.min(all.readableBytes(), 1 + random.nextInt(500))));
            } else {
                assertThat(room).isZero();
                room = random.nextInt(10);
                tap.resume();
            }
        }

        assertThat(seen).isEqualTo(sent);
    }

    @Test
    void theServersLastWordsReachTheDriverPastChangesThatHaveNoRoom() {
        tap.install(channel);
        room = 1;
        ByteBuf bytes = Unpooled.copiedBuffer(change("first"), change("second"), frame('E', "shutting down"));
        channel.writeInbound(bytes);
        assertThat(seen).containsExactly("change first");
        assertThat(channel.config().isAutoRead()).isFalse();

        channel.finish();

        assertThat(seen).containsExactly("change first", "driver shutting down");
        assertThat(bytes.refCnt()).isZero();
    }

    private static ByteBuf change(String text) {
        return frame('d', "w" + "0".repeat(24) + text).setLong(5 + 17, SENT_AT);
    }

    private static ByteBuf frame(char type, String body) {
        return Unpooled.buffer().writeByte(type).writeInt(4 + body.length()).writeBytes(body.getBytes(UTF_8));
    }
}
