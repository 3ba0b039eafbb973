package dev.freshet.query.http;

import dev.freshet.query.feed.Outlet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpServerCodec;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A response's body, written straight to its connection. Given a publisher, the server would ask for up to 128 pieces
 * ahead of a client that takes none, and would not say when one has been taken.
 *
 * @param codec where HTTP/1.1 chunks can be written ready-made, as one buffer in place of the encoder's three; null if
 *     the body is not sent as plain chunks
 */
record ChannelOutlet(Channel channel, @Nullable ChannelHandlerContext codec) implements Outlet {
    private static final int CRLF = '\r' << 8 | '\n';
    private static final int MOST_FRAMING_BYTES = 12;

    /** Sends the response's headers. */
    static Mono<ChannelOutlet> open(ServerHttpResponse response) {
        HttpServerResponse server = ServerHttpResponseDecorator.getNativeResponse(response);
        return response.setComplete()
                .then(Mono.defer(() -> server.sendHeaders().then()))
                .then(Mono.create(
                        sink -> server.withConnection(connection -> sink.success(of(connection.channel(), server)))));
    }

    private static ChannelOutlet of(Channel channel, HttpServerResponse server) {
        boolean plainChunks =
                server.responseHeaders().contains(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED, true)
                        && !server.responseHeaders().contains(HttpHeaderNames.CONTENT_ENCODING);
        return new ChannelOutlet(channel, plainChunks ? channel.pipeline().context(HttpServerCodec.class) : null);
    }

    @Override
    public Executor loop() {
        return channel.eventLoop();
    }

    /** A write that fails closes the connection, which cancels the request. */
    @Override
    public boolean write(List<byte[]> bytes, Runnable taken) {
        int length = 0;
        for (byte[] part : bytes) {
            length += part.length;
        }
        // An empty chunk would end the body.
        ChannelFuture writing = codec == null || length == 0
                ? channel.writeAndFlush(Unpooled.wrappedBuffer(bytes.toArray(byte[][]::new)))
                : codec.writeAndFlush(chunk(bytes, length));
        if (writing.isSuccess()) {
            return true;
        }
        writing.addListener(ChannelFutureListener.CLOSE_ON_FAILURE).addListener(written -> {
            if (written.isSuccess()) {
                loop().execute(taken);
            }
        });
        return false;
    }

    /**
     * Drops what is unsent and closes the connection, so that the body does not pass for a whole one. It completes on the
     * connection's thread, since on any other the end of the response would race with the server's own clean-up.
     */
    Mono<Void> cutOff() {
        return Mono.create(sink -> channel.close().addListener(closed -> sink.success()));
    }

    private ByteBuf chunk(List<byte[]> bytes, int length) {
        ByteBuf chunk = channel.alloc().ioBuffer(length + MOST_FRAMING_BYTES);
        chunk.writeCharSequence(Integer.toHexString(length), StandardCharsets.US_ASCII);
        chunk.writeShort(CRLF);
        bytes.forEach(chunk::writeBytes);
        return chunk.writeShort(CRLF);
    }
}
