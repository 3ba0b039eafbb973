package dev.freshet.ingest.postgres.stream;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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

    private final BooleanSupplier hasRoom;
    private final Consumer<ByteBuf> reader;
    private @Nullable ChannelHandlerContext context;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private boolean paused;

    /**
     * Without room it stops reading the socket, until {@link #resume}.
     *
     * @param reader must not keep the buffer
     */
    StreamTap(BooleanSupplier hasRoom, Consumer<ByteBuf> reader) {
        this.hasRoom = hasRoom;
        this.reader = reader;
    }

    /** The connection must be idle, so that the next byte begins a frame. */
    void install(Channel channel) {
        ChannelHandlerContext framing = requireNonNull(
                channel.pipeline().context(LengthFieldBasedFrameDecoder.class), "the connection has been closed");
        channel.pipeline().addBefore(framing.name(), null, this);
    }

    /** Goes on if there is room again. */
    void resume() {
        if (paused && context != null) {
            paused = false;
            readFrames(context, true);
            context.channel().config().setAutoRead(!paused);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        unread = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), unread, (ByteBuf) bytes);
        if (!paused) {
            readFrames(context, true);
        }
        if (paused) {
            context.channel().config().setAutoRead(false);
        }
    }

    @Override
    public void read(ChannelHandlerContext context) {
        if (!paused) {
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

    private void readFrames(ChannelHandlerContext context, boolean withChanges) {
        while (unread.readableBytes() >= FRAME_HEADER) {
            if (withChanges && !hasRoom.getAsBoolean()) {
                paused = true;
                break;
            }
            int start = unread.readerIndex();
            int size = 1 + unread.getInt(start + 1);
            if (unread.readableBytes() < size) {
                break;
            }
            if (unread.getByte(start) != 'd' || unread.getByte(start + FRAME_HEADER) != 'w') {
                context.fireChannelRead(unread.readBytes(size));
            } else {
                unread.skipBytes(size);
                if (withChanges) {
                    reader.accept(unread.slice(start + DATA_HEADER, size - DATA_HEADER));
                }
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
