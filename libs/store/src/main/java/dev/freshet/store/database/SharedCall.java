package dev.freshet.store.database;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Makes a call to the store one at a time, and so in order, with one round trip for all who wait. */
public final class SharedCall<T> {
    private final Supplier<Mono<T>> call;
    private boolean underWay;

    /** What those get who ask while a call is under way, since it may have begun before they asked. */
    private Sinks.@Nullable One<T> next;

    /** The call must give a value or fail. */
    public SharedCall(Supplier<Mono<T>> call) {
        this.call = call;
    }

    /** Makes sure that a call begins after this, whether or not its result is subscribed to. */
    public Mono<T> request() {
        Sinks.One<T> answer;
        synchronized (this) {
            if (underWay) {
                if (next == null) {
                    next = Sinks.one();
                }
                return next.asMono();
            }
            underWay = true;
            answer = Sinks.one();
        }
        begin(answer);
        return answer.asMono();
    }

    private void begin(Sinks.One<T> answer) {
        Mono.defer(call).doFinally(signal -> beginNext()).subscribe(answer::tryEmitValue, answer::tryEmitError);
    }

    private void beginNext() {
        Sinks.One<T> answer;
        synchronized (this) {
            answer = next;
            next = null;
            underWay = answer != null;
        }
        if (answer != null) {
            begin(answer);
        }
    }
}
