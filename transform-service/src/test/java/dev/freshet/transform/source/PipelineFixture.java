package dev.freshet.transform.source;

import dev.freshet.store.Store;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.source.Pipeline.Followed;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** A store for each test class, and a source on it for each test. */
abstract class PipelineFixture {
    static TestDatabase database;
    static Store store;

    final Random random = new Random(7);
    final Pipeline pipeline;

    PipelineFixture() {
        this(PluginLimits.of(1_000_000, Duration.ofMinutes(1), 0));
    }

    PipelineFixture(PluginLimits limits) {
        pipeline = new Pipeline(store, limits);
    }

    @BeforeAll
    static void openStore() {
        database = TestPostgres.shared().newDatabase();
        store = Store.open(database.url());
    }

    @AfterAll
    static void closeStore() {
        store.close();
        database.close();
    }

    @AfterEach
    void dropSource() {
        pipeline.close();
    }

    void transact(int count, Followed... tables) {
        pipeline.transact(random, count, tables);
    }
}
