package dev.freshet.query.read;

import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.service.work.Workers;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * A read that is computed in steps, and has no thread between them. What it has gathered counts against the memory
 * budget until it is closed. One step runs at a time.
 */
public final class Sitting implements AutoCloseable {
    private final Workers workers;
    private final MemoryBudget.Account account;
    private boolean stepping;
    private boolean closed;

    Sitting(Workers workers, MemoryBudget memory) {
        this.workers = workers;
        this.account = memory.newAccount();
    }

    /** Takes more of the answer that {@link Reads#begin} gave, off the event loops. */
    public <T> Mono<T> step(Supplier<T> computation) {
        return workers.call(() -> {
            enter();
            try {
                return computation.get();
            } finally {
                leave();
            }
        });
    }

    <T> Mono<T> begin(Function<Supervisor, T> computation) {
        return step(() -> computation.apply(account));
    }

    /** A step that is under way gives the memory back when it ends. */
    @Override
    public synchronized void close() {
        closed = true;
        if (!stepping) {
            account.close();
        }
    }

    private synchronized void enter() {
        if (closed) {
            throw new CancellationException();
        }
        stepping = true;
    }

    private synchronized void leave() {
        stepping = false;
        if (closed) {
            account.close();
        }
    }
}
