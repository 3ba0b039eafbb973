package dev.freshet.query.feed;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A broadcast's listeners, who are told of news in rounds. A round visits them in groups, with one task for each, and on no
 * more loops at a time than there are cores. What comes during a round shares the next one, so a busy relation costs a
 * listener fewer and larger writes.
 */
final class Rounds {
    /** Between two groups, a loop serves its other connections. */
    private static final int GROUP_SIZE = 256;

    private static final int MOST_VISITS = Runtime.getRuntime().availableProcessors();

    private final Set<Subscriber> listeners = new LinkedHashSet<>();

    /** Each is on one loop. Null once the listeners have changed. */
    private @Nullable List<List<Subscriber>> groups;

    private Iterator<List<Subscriber>> unvisited = List.<List<Subscriber>>of().iterator();
    private int visits;
    private boolean wanted;

    synchronized void add(Subscriber listener) {
        listeners.add(listener);
        groups = null;
    }

    /** Returns whether that was the last. */
    synchronized boolean remove(Subscriber listener) {
        listeners.remove(listener);
        groups = null;
        return listeners.isEmpty();
    }

    synchronized void forEach(Consumer<Subscriber> action) {
        listeners.forEach(action);
    }

    /** Each listener will be visited after this call. */
    synchronized void request() {
        wanted = true;
        dispatch();
    }

    private void dispatch() {
        if (wanted && visits == 0 && !unvisited.hasNext()) {
            wanted = false;
            unvisited = groups().iterator();
        }
        while (visits < MOST_VISITS && unvisited.hasNext()) {
            List<Subscriber> group = unvisited.next();
            group.get(0).loop().execute(() -> visit(group));
            visits++;
        }
    }

    private void visit(List<Subscriber> group) {
        try {
            group.forEach(Subscriber::proceed);
        } finally {
            visited();
        }
    }

    private synchronized void visited() {
        visits--;
        dispatch();
    }

    /** The loops take turns, so that visits at the same time are on different ones. */
    private List<List<Subscriber>> groups() {
        if (groups == null) {
            Collection<List<Subscriber>> byLoop = listeners.stream()
                    .collect(Collectors.groupingBy(Subscriber::loop))
                    .values();
            int most = byLoop.stream().mapToInt(List::size).max().orElse(0);
            groups = new ArrayList<>();
            for (int from = 0; from < most; from += GROUP_SIZE) {
                for (List<Subscriber> ofLoop : byLoop) {
                    if (from < ofLoop.size()) {
                        groups.add(ofLoop.subList(from, Math.min(ofLoop.size(), from + GROUP_SIZE)));
                    }
                }
            }
        }
        return groups;
    }
}
