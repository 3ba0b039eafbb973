package dev.freshet.query.feed;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.command.Durations;
import dev.freshet.query.read.Discretion;
import dev.freshet.service.problem.Failures;
import dev.freshet.service.security.Grants;
import dev.freshet.store.hold.Reader;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One client's feed. All that it does happens on its outlet's loop, so it takes no lock.
 *
 * <p>Invariant: the outlet has been given every change up to {@link #position}, and of later ones only part of the next time's.
 */
final class Subscriber {
    /** With {@link Feeds#TICK}, this gives a progress line at least every second. */
    private static final long QUIET_NANOS = Duration.ofMillis(650).toNanos();

    /** A feed that has not been level with its relation for this long is lagging. */
    private static final long LAGGING_NANOS = Duration.ofSeconds(2).toNanos();

    /** How many times the patience for one write a feed may fall behind, while its client goes on reading. */
    private static final int LAG_FACTOR = 10;

    /** What all subscribers work with. */
    record Services(Cursor.Tools tools, Broadcasts broadcasts, Duration patience, Supplier<Catalog> newestCatalog) {}

    private final Topic topic;
    private final long until;
    private final Grants grants;
    private final Outlet outlet;
    private final Services services;
    private final Claim claim;
    private final Sinks.Empty<Void> over = Sinks.empty();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Disposable.Swap work = Disposables.swap();

    private long position;
    private Meaning meaning;

    /** Whether the client has, or is being sent, a state from which it could resume. */
    private boolean resumable;

    private @Nullable Playback playback;

    /** What holds once the playback is over: the position, and why the feed ends there. */
    private long playedThrough;

    private @Nullable Throwable failure;
    private @Nullable Broadcast broadcast;
    private @Nullable Cursor cursor;

    /** Whether the last fetch left nothing to do until the broadcast has news. */
    private boolean sated;

    private boolean working;
    private boolean writing;
    private boolean ended;

    /** The relations that its name has meant since its position, which it will need. */
    private Set<Long> needed;

    private long neededAsOf;
    private long announced;
    private long leastLagNanos = Long.MAX_VALUE;
    private long levelAtNanos = System.nanoTime();
    private volatile long wroteAtNanos = System.nanoTime();

    Subscriber(FeedRequest request, Opening opening, Outlet outlet, Services services) {
        this.topic = request.topic();
        this.until = request.until();
        this.grants = request.start().caller().grants();
        this.outlet = outlet;
        this.services = services;
        this.claim = opening.claim();
        this.resumable = opening.resumes();
        this.position = opening.update().time();
        this.meaning = opening.update().meaning();
        this.needed = meaning.ids();
        this.cursor = new Cursor(topic, services.tools(), meaning, position, opening.contents());
        play(List.of(opening.update()), position);
    }

    long until() {
        return until;
    }

    Executor loop() {
        return outlet.loop();
    }

    /** Completes once the last line has been given to the outlet. */
    Mono<Void> over() {
        return over.asMono();
    }

    /** Has it see whether there is something to do. Any thread may call it. */
    void wake() {
        if (!woken.getAndSet(true)) {
            loop().execute(() -> {
                woken.set(false);
                proceed();
            });
        }
    }

    void wakeIfQuiet(long nowNanos) {
        if (nowNanos - wroteAtNanos >= QUIET_NANOS) {
            wake();
        }
    }

    /** Ends it from any thread, with a last line if there is a reason to give. */
    void stop(@Nullable FreshetException reason) {
        loop().execute(() -> end(reason));
    }

    /** Does what there is to do. Only its loop may call it. */
    void proceed() {
        if (ended) {
            return;
        }
        long now = System.nanoTime();
        if (writing) {
            if (now - wroteAtNanos > services.patience().toNanos()) {
                end(tooSlow("took nothing for " + Durations.seconds(services.patience())));
            }
        } else {
            if (playback == null && !working) {
                fetch(now);
            }
            if (playback != null) {
                send(playback);
            } else if (!ended && now - wroteAtNanos >= QUIET_NANOS) {
                announce();
            }
        }
        hold(now);
    }

    /** Finds the next updates, or starts the work that will, or ends the feed. */
    private void fetch(long now) {
        sated = false;
        if (position < until && failure == null) {
            if (hasLostGround(now)) {
                end(tooSlow("reads more slowly than the relation changes"));
                return;
            }
            Backlog backlog = backlog();
            if (backlog == null) {
                stride();
                return;
            }
            Backlog.Page page = backlog.after(position, until);
            play(page.updates(), page.through());
            if (page.through() >= backlog.through()) {
                level(now);
                failure = backlog.failure();
                sated = failure == null && page.through() < until;
            }
        }
        if (playback == null && (position >= until || failure != null)) {
            if (announced < position) {
                outlet.write(List.of(topic.framing().progress(position)), () -> {});
            }
            end(position >= until || failure == null ? null : Discretion.withhold(failure, grants));
        }
    }

    /** The backlog of the topic's broadcast, for as long as that serves this position. */
    private @Nullable Backlog backlog() {
        if (broadcast == null) {
            broadcast = services.broadcasts().join(topic, this, position);
        }
        Backlog backlog = broadcast == null ? null : broadcast.backlog();
        if (backlog == null || !backlog.serves(position, until)) {
            leave();
            return null;
        }
        cursor = null;
        return backlog;
    }

    private void stride() {
        Cursor own = cursor == null ? new Cursor(topic, services.tools(), meaning, position, null) : cursor;
        cursor = own;
        await(
                services.tools()
                        .inputs()
                        .store()
                        .timeline()
                        .fresh()
                        .flatMap(frontiers -> own.advance(frontiers, until)),
                stride -> {
                    play(stride.updates(), stride.through());
                    failure = stride.failure();
                    if (stride.caughtUp() && failure == null && stride.through() < until) {
                        level(System.nanoTime());
                        broadcast = services.broadcasts().found(topic, this, own, stride);
                        cursor = broadcast == null ? own : null;
                    }
                });
    }

    private void play(List<Update> updates, long through) {
        playedThrough = through;
        if (updates.isEmpty()) {
            position = through;
        } else {
            playback = new Playback(updates);
        }
    }

    private void send(Playback playing) {
        if (playing.isEncoded()) {
            deliver(playing, playing.next());
        } else if (!working) {
            await(services.tools().workers().call(playing::next), piece -> deliver(playing, piece));
        }
    }

    private void deliver(Playback playing, Playback.Piece piece) {
        Update completed = piece.completes();
        if (completed != null) {
            position = completed.time();
            announced = position;
            resumable = true;
            if (meaning.changedAt() != completed.meaning().changedAt()) {
                neededAsOf = 0;
            }
            meaning = completed.meaning();
        }
        if (playing.isOver()) {
            playback = null;
            position = playedThrough;
        }
        write(piece.chunks());
    }

    private void announce() {
        announced = position;
        write(List.of(topic.framing().progress(position)));
    }

    private void write(List<byte[]> bytes) {
        wroteAtNanos = System.nanoTime();
        writing = !outlet.write(bytes, () -> {
            writing = false;
            proceed();
        });
        if (!writing && (playback != null || !sated)) {
            wake();
        }
    }

    private <T> void await(Mono<T> result, Consumer<T> then) {
        working = true;
        work.replace(result.subscribe(
                value -> loop().execute(() -> {
                    working = false;
                    if (!ended) {
                        then.accept(value);
                        proceed();
                    }
                }),
                fault -> loop().execute(() -> end(Discretion.withhold(fault, grants)))));
    }

    private void level(long now) {
        levelAtNanos = now;
        leastLagNanos = Long.MAX_VALUE;
    }

    /** Only changes of the lag count, so the two clocks need not agree. */
    private boolean hasLostGround(long now) {
        long lag = now - TimeUnit.MICROSECONDS.toNanos(position);
        leastLagNanos = Math.min(leastLagNanos, lag);
        return lag - leastLagNanos > LAG_FACTOR * services.patience().toNanos();
    }

    private void hold(long now) {
        Catalog newest = services.newestCatalog().get();
        if (newest.time() != neededAsOf) {
            neededAsOf = newest.time();
            needed = meaning.neededWith(needed, newest);
        }
        claim.move(now - levelAtNanos > LAGGING_NANOS ? Reader.LAGGING_FEED : Reader.FEED, needed, position);
    }

    private FreshetException tooSlow(String how) {
        return new FreshetException(ErrorCode.TOO_SLOW, "the client of the feed of \"" + meaning.name() + "\" " + how);
    }

    private void end(@Nullable Throwable reason) {
        if (ended) {
            return;
        }
        ended = true;
        work.dispose();
        leave();
        claim.close();
        playback = null;
        cursor = null;
        if (reason != null) {
            outlet.write(
                    List.of(topic.framing().error(resumable ? position : null, advise(Failures.explain(reason)))),
                    () -> {});
        }
        over.tryEmitEmpty();
    }

    private FreshetException advise(FreshetException reason) {
        ErrorCode.Category category = reason.code().category();
        if (reason.hint() != null
                || (category != ErrorCode.Category.TOO_BUSY && category != ErrorCode.Category.UNAVAILABLE)) {
            return reason;
        }
        return reason.withHint(
                resumable
                        ? "Discard the changes since the last progress line, and resume with after=" + position + "."
                        : "The first rows were not all sent. Discard them, and start again.");
    }

    private void leave() {
        if (broadcast != null) {
            services.broadcasts().leave(topic, this, broadcast);
            broadcast = null;
        }
    }
}
