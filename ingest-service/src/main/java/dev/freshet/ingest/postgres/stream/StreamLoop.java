package dev.freshet.ingest.postgres.stream;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/** One stream's own event loop. It makes the driver's channel, which the driver does not publish. */
final class StreamLoop implements LoopResources {
    private final LoopResources loops = LoopResources.create("upstream-stream", 1, true);
    private volatile @Nullable Channel latest;

    EventLoop loop() {
        return onClient(DEFAULT_NATIVE).next();
    }

    /** Of the last attempt to connect. */
    Channel channel() {
        return requireNonNull(latest, "the driver has not connected");
    }

    @Override
    public <C extends Channel> C onChannel(Class<C> type, EventLoopGroup group) {
        C made = loops.onChannel(type, group);
        if (made instanceof SocketChannel) {
            latest = made;
        }
        return made;
    }

    @Override
    public EventLoopGroup onClient(boolean useNative) {
        return loops.onClient(useNative);
    }

    @Override
    public EventLoopGroup onServer(boolean useNative) {
        return loops.onServer(useNative);
    }

    @Override
    public Mono<Void> disposeLater(Duration quietPeriod, Duration timeout) {
        return loops.disposeLater(quietPeriod, timeout);
    }
}
