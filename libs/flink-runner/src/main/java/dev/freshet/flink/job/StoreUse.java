package dev.freshet.flink.job;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.flink.spec.JobFault;
import dev.freshet.flink.spec.JobSpec;
import dev.freshet.store.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.postgresql.Driver;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.tcp.TcpResources;

/** One task's use of the store. A job's tasks in one TaskManager share their connections. */
final class StoreUse implements AutoCloseable {
    private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

    /** By the lease's epoch, which tells jobs apart should they share a class loader. */
    private static final Map<Long, StoreUse> OPEN = new HashMap<>();

    private static final Queue<Scheduler> SCHEDULERS = new ConcurrentLinkedQueue<>();

    static {
        // Netty would leave a listener with the flight recorder. Flink's own copy of it reads another property.
        System.setProperty("io.netty.jfr.enabled", "false");
        Schedulers.setFactory(new Schedulers.Factory() {
            @Override
            public Scheduler newBoundedElastic(int threads, int queued, ThreadFactory factory, int idleSeconds) {
                Scheduler made = Schedulers.Factory.super.newBoundedElastic(threads, queued, factory, idleSeconds);
                SCHEDULERS.add(made);
                return made;
            }
        });
    }

    private final long epoch;
    private final Store store;
    private int users;

    private StoreUse(long epoch, Store store) {
        this.epoch = epoch;
        this.store = store;
    }

    /**
     * Blocks.
     *
     * @param onRelease registers, under a name, what is to run when Flink lets go of the job's classes
     */
    static StoreUse open(JobSpec spec, BiConsumer<String, Runnable> onRelease) {
        onRelease.accept("freshet-threads", StoreUse::releaseClasses);
        synchronized (OPEN) {
            StoreUse use = OPEN.computeIfAbsent(spec.leaseEpoch(), epoch -> new StoreUse(epoch, connect(spec)));
            use.users++;
            return use;
        }
    }

    Store store() {
        return store;
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            OPEN.remove(epoch);
        }
        // A task is cancelled by an interrupt, which would cut the closing short.
        boolean interrupted = Thread.interrupted();
        try {
            store.close();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Store connect(JobSpec spec) {
        // JDBC looks for drivers once, and a job's classes come later. Loading this one registers it.
        if (!Driver.isRegistered()) {
            throw new IllegalStateException("the job's classes have been released");
        }
        Store store;
        try {
            store = Store.open(spec.storeUrl(), spec.blobs());
        } catch (FreshetException failure) {
            throw new JobFault(
                    new FreshetException(
                                    ErrorCode.FLINK_UNAVAILABLE,
                                    "its Flink job cannot use the store: " + failure.detail())
                            .withHint(
                                    "Every TaskManager must reach the store. Set FRESHET_FLINK_STORE if it has another URL there."));
        }
        if (!store.identity().equals(spec.storeIdentity())) {
            store.close();
            throw new SuppressRestartsException(new JobFault(new FreshetException(
                            ErrorCode.FLINK_UNAVAILABLE, "its Flink job has reached another store than this server's")
                    .withHint("Set FRESHET_FLINK_STORE to this store's URL as the TaskManagers must write it.")));
        }
        return store;
    }

    /** Any thread or driver that is left would keep all the job's classes in the TaskManager for good. */
    private static void releaseClasses() {
        TcpResources.disposeLoopsAndConnectionsLater(Duration.ZERO, CLOSING_TIME)
                .onErrorComplete()
                .block();
        // This ends Reactor's threads. An answer that comes late would otherwise start new ones for its timers.
        Schedulers.setFactory(new Schedulers.Factory() {
            @Override
            public Scheduler newParallel(int threads, ThreadFactory factory) {
                return Schedulers.immediate();
            }

            @Override
            public Scheduler newBoundedElastic(int threads, int queued, ThreadFactory factory, int idleSeconds) {
                return Schedulers.immediate();
            }
        });
        SCHEDULERS.forEach(Scheduler::dispose);
        try {
            Driver.deregister();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
