package dev.freshet.ingest.postgres.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamTapTest {
    private final List<String> seen = new ArrayList<>();
    private int room;

    private final StreamTap tap = new StreamTap(() -> room > 0, message -> {
        room--;
        seen.add("change " + message.toString(UTF_8));
    });
    private final EmbeddedChannel channel = new EmbeddedChannel(
            new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 1, 4, -4, 0),
            new SimpleChannelInboundHandler<ByteBuf>() {
                @Override
                protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
                    seen.add("driver " + frame.skipBytes(5).toString(UTF_8));
                }
            });

    @BeforeEach
    void install() {
        tap.install(channel);
    }

    @Test
    void messagesKeepTheirOrderHoweverTheBytesAreCutAndTheReaderPauses() {
        Random random = new Random(1);
        ByteBuf all = Unpooled.buffer();
        List<String> sent = new ArrayList<>();
        for (int number = 0; number < 2000; number++) {
            String text = number + "w".repeat(random.nextInt(200));
            boolean isChange = random.nextInt(5) > 0;
            all.writeBytes(isChange ? change(text) : frame('d', "k" + text));
            sent.add((isChange ? "change " : "driver k") + text);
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
        return frame('d', "w" + "0".repeat(24) + text);
    }

    private static ByteBuf frame(char type, String body) {
        return Unpooled.buffer().writeByte(type).writeInt(4 + body.length()).writeBytes(body.getBytes(UTF_8));
    }
}
