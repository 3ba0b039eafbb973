package dev.freshet.query.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.service.security.Grants;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.CollectionStore;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** Parses and plans queries on the workers, and remembers the results. */
final class Preparer {
    /** After this a join is planned again, with the sizes that its relations then have. */
    private static final Duration PLAN_LIFETIME = Duration.ofMinutes(1);

    /** The size of each cache, in characters of SQL. */
    private static final long CAPACITY =
            Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 1_024);

    private static final int ENTRY_OVERHEAD = 400;

    private static final String SAMPLE = "SELECT n + 1 FROM (VALUES (1), (2)) sample (n) WHERE n = 1";

    private record Key(String sql, long namesTime, long typesTime, Grants grants) {}

    /** A plan is provisional if it joins relations whose sizes were unknown, because one was still loading. */
    private record Planned(Prepared prepared, boolean provisional) {}

    private final Cache<String, Statement> parses = Caffeine.newBuilder()
            .maximumWeight(CAPACITY)
            .weigher((String sql, Statement statement) -> sql.length() + ENTRY_OVERHEAD)
            .executor(Runnable::run)
            .build();
    private final Cache<Key, Planned> plans = Caffeine.newBuilder()
            .maximumWeight(CAPACITY)
            .weigher((Key key, Planned planned) -> key.sql().length() + ENTRY_OVERHEAD)
            .expireAfterWrite(PLAN_LIFETIME)
            .executor(Runnable::run)
            .build();
    private final Latest<Catalog, Names> names;

    private final CollectionStore collections;
    private final List<Table> systemTables;
    private final Workers workers;

    Preparer(CollectionStore collections, List<Table> systemTables, Workers workers) {
        this.collections = collections;
        this.systemTables = systemTables;
        this.workers = workers;
        this.names = new Latest<>(catalog -> new KnownNames(Names.of(catalog, id -> 0, systemTables)));
    }

    /** Whether the text is exactly one query or EXPLAIN. No other text is remembered, since it may hold a secret. */
    Mono<Boolean> isQuery(String sql) {
        if (parses.getIfPresent(sql) != null) {
            return Mono.just(true);
        }
        return workers.call(() -> {
            List<Statement> statements = Statements.parse(sql);
            if (statements.size() == 1
                    && (statements.get(0) instanceof Query
                            || statements.get(0) instanceof Statement.Explain
                            || statements.get(0) instanceof Statement.ExplainSubsource)) {
                parses.put(sql, statements.get(0));
                return true;
            }
            return false;
        });
    }

    /** Plans a query and keeps nothing. The first to be planned loads the grammar and all the functions. */
    Mono<Void> warmUp() {
        return plan(SAMPLE, Catalog.EMPTY, Names.of(Catalog.EMPTY, id -> 0, systemTables), Grants.ALL)
                .then();
    }

    Names names(Catalog catalog, Grants grants) {
        return new GrantedNames(names.get(catalog), grants);
    }

    Mono<Prepared> prepare(String sql, Catalog catalog, Frontiers frontiers, Grants grants) {
        Key key = new Key(sql, catalog.time(), frontiers.catalogTime(), grants);
        Planned known = plans.getIfPresent(key);
        if (known != null && !(known.provisional() && isLoaded(known.prepared(), frontiers))) {
            return Mono.just(known.prepared());
        }
        // This first plan is what checks the names. The second, with sizes, is of the same text.
        return plan(sql, catalog, names(catalog, grants), grants)
                .flatMap(first -> {
                    // Sizes only order joins, so no other query pays a round trip for them.
                    boolean joins = first.inputs().size() > 1;
                    return joins && isLoaded(first, frontiers)
                            ? planWithSizes(sql, catalog, grants).map(sized -> new Planned(sized, false))
                            : Mono.just(new Planned(first, joins));
                })
                .doOnNext(planned -> plans.put(key, planned))
                .map(Planned::prepared);
    }

    private Mono<Prepared> planWithSizes(String sql, Catalog catalog, Grants grants) {
        return collections
                .statistics()
                .flatMap(sizes -> plan(
                        sql,
                        catalog,
                        Names.of(
                                catalog,
                                id -> Optional.ofNullable(sizes.get(id))
                                        .map(CollectionStatistics::rowCount)
                                        .orElse(0L),
                                systemTables),
                        grants));
    }

    private Mono<Prepared> plan(String sql, Catalog catalog, Names names, Grants grants) {
        return workers.call(() -> {
            Statement statement = Objects.requireNonNullElseGet(
                    parses.getIfPresent(sql), () -> Statements.parse(sql).get(0));
            if (statement instanceof Statement.ExplainSubsource explain) {
                return Explainer.prepare(explain, catalog, grants);
            }
            return statement instanceof Statement.Explain explain
                    ? Explainer.prepare(explain, catalog, names, grants)
                    : Prepared.of(catalog, Planner.planRead((Query) statement, names), null);
        });
    }

    private static boolean isLoaded(Prepared prepared, Frontiers frontiers) {
        return prepared.inputs().stream()
                .allMatch(input -> frontiers
                        .collection(input.relation().id())
                        .filter(CollectionFrontier::started)
                        .isPresent());
    }
}
