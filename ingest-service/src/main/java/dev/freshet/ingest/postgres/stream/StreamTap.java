package dev.freshet.ingest.postgres.stream;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes pgoutput's messages out of a connection's bytes, and leaves the driver all else. The driver would pass each through
 * a dozen operators, at five times the cost of decoding it. Confined to the connection's event loop.
 */
final class StreamTap extends ChannelDuplexHandler {
    /** A type, and a length that counts itself. */
    private static final int FRAME_HEADER = 5;

    /** Then the letter w, two positions and a time. */
    private static final int DATA_HEADER = FRAME_HEADER + 25;

    /** Then the letter k, a position and a time; and then whether it wants an answer. */
    private static final int KEEPALIVE_HEADER = FRAME_HEADER + 17;

    private static final int FULL_READ_BYTES = 64 << 10;
    private static final long REST_MILLIS = 10;

    /** Who the messages are for. */
    interface Reader {
        /** Without room the socket is not read, until {@link #resume}. */
        boolean hasRoom();

        /** Whether what comes next is too old for a few milliseconds to matter. */
        boolean isBehind();

        /** Must not keep the buffer. {@code sentAt} is by the server's clock, in microseconds since 2000. */
        void read(ByteBuf message, long sentAt);

        /** The server has nothing to send for now. */
        void idle();
    }

    private final Reader reader;
    private @Nullable ChannelHandlerContext context;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private boolean local;
    private long readBytes;
    private long sentPosition;
    private boolean paused;
    private boolean resting;

    StreamTap(Reader reader) {
        this.reader = reader;
    }

    /** The connection must be idle, so that the next byte begins a frame. */
    void install(Channel channel) {
        ChannelHandlerContext framing = requireNonNull(
                channel.pipeline().context(LengthFieldBasedFrameDecoder.class), "the connection has been closed");
        channel.pipeline().addBefore(framing.name(), null, this);
        local = channel.remoteAddress() instanceof InetSocketAddress server
                && server.getAddress().isLoopbackAddress();
        if (local) {
            channel.config().setOption(ChannelOption.SO_RCVBUF, FULL_READ_BYTES);
        }
    }

    /** How far the server has sent, by the last keepalive that was kept from the driver. */
    long sentPosition() {
        return sentPosition;
    }

    /** Goes on if there is room again. */
    void resume() {
        if (paused && context != null) {
            paused = false;
            readFrames(context, true);
            context.channel().config().setAutoRead(!paused && !resting);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        readBytes += ((ByteBuf) bytes).readableBytes();
        unread = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), unread, (ByteBuf) bytes);
        if (!paused) {
            readFrames(context, true);
        }
        if (paused) {
            context.channel().config().setAutoRead(false);
        }
    }

    /**
     * The server sends each change by itself, and on this machine each is then a packet and a wake-up, at half the cost of
     * decoding it. While a small receive buffer is full, the server's kernel joins them instead. Over a network, that
     * buffer and these rests would limit the rate.
     */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (local && readBytes < FULL_READ_BYTES && !paused && !resting && reader.isBehind()) {
            resting = true;
            context.channel().config().setAutoRead(false);
            Future<?> unused = context.executor().schedule(() -> endRest(context), REST_MILLIS, TimeUnit.MILLISECONDS);
        }
        readBytes = 0;
        context.fireChannelReadComplete();
    }

    @Override
    public void read(ChannelHandlerContext context) {
        if (!paused && !resting) {
            context.read();
        }
    }

    /** The changes that wait will be sent again, but the server's last words may lie behind them. */
    @Override
    public void channelInactive(ChannelHandlerContext context) {
        paused = false;
        readFrames(context, false);
        context.fireChannelInactive();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext removed) {
        context = null;
        forget();
    }

    private void endRest(ChannelHandlerContext context) {
        resting = false;
        context.channel().config().setAutoRead(!paused);
        // The driver may have asked for a read meanwhile.
        read(context);
    }

    private void readFrames(ChannelHandlerContext context, boolean withChanges) {
        while (unread.readableBytes() >= FRAME_HEADER) {
            if (withChanges && !reader.hasRoom()) {
                paused = true;
                break;
            }
            int start = unread.readerIndex();
            int size = 1 + unread.getInt(start + 1);
            if (unread.readableBytes() < size) {
                break;
            }
            int kind = unread.getByte(start) == 'd' ? unread.getByte(start + FRAME_HEADER) : 0;
            if (kind == 'w') {
                unread.skipBytes(size);
                if (withChanges) {
                    long sentAt = unread.getLong(start + DATA_HEADER - Long.BYTES);
                    reader.read(unread.slice(start + DATA_HEADER, size - DATA_HEADER), sentAt);
                }
            } else if (kind == 'k' && unread.getByte(start + KEEPALIVE_HEADER) == 0) {
                sentPosition = unread.getLong(start + FRAME_HEADER + 1);
                unread.skipBytes(size);
                reader.idle();
            } else {
                context.fireChannelRead(unread.readBytes(size));
            }
        }
        if (unread.isReadable()) {
            unread.discardSomeReadBytes();
        } else {
            forget();
        }
    }

    private void forget() {
        unread.release();
        unread = Unpooled.EMPTY_BUFFER;
    }
}
