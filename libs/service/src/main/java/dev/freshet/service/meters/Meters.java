package dev.freshet.service.meters;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Keeps a series in the registry for as long as some {@link Scope} has it. Scopes overlap when a view is replaced, or a
 * source is dropped and made again. They then share the series, and a gauge is the sum of their values.
 */
public final class Meters {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 15_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Map<Series, List<Share>> shares = new HashMap<>();

    public Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    public Scope open() {
        return new Scope();
    }

    /** One scope's part in a series. */
    private static final class Share {
        final Meter meter;
        volatile DoubleSupplier value = () -> 0;

        Share(Meter meter) {
            this.meter = meter;
        }
    }

    /**
     * The series of one piece of work, each from its first use. Any thread may use it. A call costs a hash lookup, so it is
     * made for a batch and never for a row. Once it is closed, it records nothing.
     */
    public final class Scope implements AutoCloseable {
        private final Map<Series, Share> held = new ConcurrentHashMap<>();
        private boolean closed;

        private Scope() {}

        /** Shows a series at zero. A rate misses the first increase of one that was not there before. */
        public void declare(Series series) {
            share(series);
        }

        public void add(Series counter, long amount) {
            Share share = share(counter);
            if (share != null) {
                ((Counter) share.meter).increment((double) amount);
            }
        }

        public void record(Series timer, long amount, TimeUnit unit) {
            Share share = share(timer);
            if (share != null) {
                ((Timer) share.meter).record(amount, unit);
            }
        }

        /** Records the age of a time in microseconds since 1970. It is from another clock, which may be ahead. */
        public void recordSince(Series timer, long micros) {
            record(
                    timer,
                    Math.max(0, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - micros),
                    TimeUnit.MICROSECONDS);
        }

        /** Records how long each subscription to some work takes, if it succeeds. */
        public <T> Mono<T> time(Series timer, Mono<T> work) {
            return Mono.defer(() -> {
                long start = System.nanoTime();
                return work.doOnSuccess(result -> record(timer, System.nanoTime() - start, TimeUnit.NANOSECONDS));
            });
        }

        public void set(Series gauge, double value) {
            watch(gauge, () -> value);
        }

        /** The value is asked for at each scrape, from any thread. */
        public void watch(Series gauge, DoubleSupplier value) {
            Share share = share(gauge);
            if (share != null) {
                share.value = value;
            }
        }

        /** Has these gauges and nothing else. One that stays is never missing from a scrape. */
        public void replace(Map<Series, Double> gauges) {
            gauges.forEach(this::set);
            drop(series -> !gauges.containsKey(series));
        }

        /** Drops the series that have a label with any other value. */
        public void retain(String label, Set<String> values) {
            drop(series -> series.isOutside(label, values));
        }

        @Override
        public synchronized void close() {
            closed = true;
            drop(series -> true);
        }

        private @Nullable Share share(Series series) {
            Share share = held.get(series);
            return share == null ? join(series) : share;
        }

        private synchronized @Nullable Share join(Series series) {
            return closed ? null : held.computeIfAbsent(series, Meters.this::acquire);
        }

        private synchronized void drop(Predicate<Series> unwanted) {
            held.forEach((series, share) -> {
                if (unwanted.test(series)) {
                    held.remove(series);
                    release(series, share);
                }
            });
        }
    }

    private synchronized Share acquire(Series series) {
        List<Share> all = shares.computeIfAbsent(series, absent -> new CopyOnWriteArrayList<>());
        Share share = new Share(all.isEmpty() ? register(series, all) : all.get(0).meter);
        all.add(share);
        return share;
    }

    private synchronized void release(Series series, Share share) {
        shares.computeIfPresent(series, (same, all) -> {
            all.remove(share);
            if (!all.isEmpty()) {
                return all;
            }
            registry.remove(share.meter);
            return null;
        });
    }

    private static double sum(List<Share> all) {
        return all.stream().mapToDouble(share -> share.value.getAsDouble()).sum();
    }

    private Meter register(Series series, List<Share> all) {
        Metric metric = series.metric();
        String name = metric.meterName();
        List<Tag> tags = IntStream.range(0, metric.labels().size())
                .mapToObj(index ->
                        Tag.of(metric.labels().get(index), series.values().get(index)))
                .toList();
        return switch (metric.kind()) {
            case COUNTER ->
                Counter.builder(name)
                        .description(metric.description())
                        .tags(tags)
                        .register(registry);
            case TOTAL ->
                FunctionCounter.builder(name, all, Meters::sum)
                        .description(metric.description())
                        .tags(tags)
                        .register(registry);
            case GAUGE ->
                Gauge.builder(name, () -> sum(all))
                        .description(metric.description())
                        .tags(tags)
                        .register(registry);
            case TIMER, HISTOGRAM ->
                Timer.builder(name)
                        .description(metric.description())
                        .serviceLevelObjectives(metric.kind() == Metric.Kind.HISTOGRAM ? BUCKETS : new Duration[0])
                        .tags(tags)
                        .register(registry);
        };
    }
}
