package dev.freshet.query.http;

import dev.freshet.query.feed.Outlet;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A response's body, written straight to its connection. Given a publisher, the server would ask for up to 128 pieces
 * ahead of a client that takes none, and would not say when one has been taken.
 */
record ChannelOutlet(Channel channel) implements Outlet {
    /** Sends the response's headers. */
    static Mono<Outlet> open(ServerHttpResponse response) {
        HttpServerResponse server = ServerHttpResponseDecorator.getNativeResponse(response);
        return response.setComplete()
                .then(Mono.defer(() -> server.sendHeaders().then()))
                .then(Mono.create(sink ->
                        server.withConnection(connection -> sink.success(new ChannelOutlet(connection.channel())))));
    }

    @Override
    public void execute(Runnable task) {
        channel.eventLoop().execute(task);
    }

    /** A write that fails closes the connection, which cancels the request. */
    @Override
    public void write(byte[] bytes, Runnable taken) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE)
                .addListener(written -> {
                    if (written.isSuccess()) {
                        execute(taken);
                    }
                });
    }
}
