package dev.freshet.launcher.faults;

import dev.freshet.launcher.faults.Fault.Kind;
import dev.freshet.launcher.faults.Fault.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/** The faults that a seed stands for, in rounds of those that overlap. */
final class Schedule {
    private static final int LARGEST_ROUND = 5;
    private static final int LONGEST_DELAY_MILLIS = 800;

    /** The services that hold leases are hit most. */
    private static final List<Target> SERVICE_ODDS = List.of(
            Target.INGEST,
            Target.INGEST,
            Target.INGEST,
            Target.TRANSFORM,
            Target.TRANSFORM,
            Target.TRANSFORM,
            Target.QUERY,
            Target.QUERY,
            Target.QUERY,
            Target.CATALOG,
            Target.GATEWAY);

    private final Random random;
    private final List<Fault> deck = new ArrayList<>();

    private Schedule(long seed) {
        random = new Random(seed);
    }

    /** The first deck has every kind of fault for the store, the upstream and a service, and kills each service. */
    static List<List<Fault>> rounds(long seed, int count) {
        Schedule schedule = new Schedule(seed);
        List<Fault> faults = new ArrayList<>(schedule.deal(true));
        while (faults.size() < count) {
            faults.addAll(schedule.deal(false));
        }
        return schedule.group(faults.subList(0, count));
    }

    private List<Fault> deal(boolean first) {
        deck.clear();
        for (Kind kind : EnumSet.range(Kind.KILL, Kind.PARTITION)) {
            add(kind, Target.STORE);
            add(kind, Target.UPSTREAM);
        }
        add(Kind.LOSE_SLOT, Target.UPSTREAM);
        addForServices(Kind.RESTART, 1);
        if (first) {
            Target.SERVICES.forEach(service -> add(Kind.KILL, service));
            List.of(Target.INGEST, Target.TRANSFORM, Target.QUERY).forEach(service -> add(Kind.PAUSE, service));
            EnumSet.range(Kind.CUT, Kind.PARTITION).forEach(kind -> addForServices(kind, 1));
        } else {
            // Starting a JVM takes most of the time, so kills are the rarest.
            addForServices(Kind.KILL, 2);
            addForServices(Kind.PAUSE, 6);
            EnumSet.range(Kind.CUT, Kind.PARTITION).forEach(kind -> addForServices(kind, 3));
        }
        Collections.shuffle(deck, random);
        return List.copyOf(deck);
    }

    private void addForServices(Kind kind, int count) {
        for (int added = 0; added < count; added++) {
            add(kind, SERVICE_ODDS.get(random.nextInt(SERVICE_ODDS.size())));
        }
    }

    private void add(Kind kind, Target target) {
        deck.add(new Fault(kind, target, Duration.ofMillis(random.nextInt(LONGEST_DELAY_MILLIS))));
    }

    /** A round hits no process twice, but may hit both replicas of a service. */
    private List<List<Fault>> group(List<Fault> faults) {
        List<Fault> waiting = new ArrayList<>(faults);
        List<List<Fault>> rounds = new ArrayList<>();
        while (!waiting.isEmpty()) {
            int size = random.nextInt(2, LARGEST_ROUND + 1);
            List<Fault> round = new ArrayList<>();
            for (Iterator<Fault> each = waiting.iterator(); each.hasNext() && round.size() < size; ) {
                Fault fault = each.next();
                if (round.stream()
                                .filter(other -> other.target() == fault.target())
                                .count()
                        < fault.target().replicas()) {
                    round.add(fault);
                    each.remove();
                }
            }
            rounds.add(round);
        }
        return rounds;
    }
}
