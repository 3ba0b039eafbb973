package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class UnreadableTextTest {
    @Test
    void aChangeThatIsNoTextStopsTheSourceOnlyUntilItIsCorrected() {
        TestDatabase upstream = TestUpstreams.inEncoding("SQL_ASCII");
        upstream.execute("CREATE TABLE t (id int PRIMARY KEY, v text)");
        try (RunningIngest ingest = new RunningIngest()) {
            Source source = ingest.createSource(upstream);
            Mirror mirror = ingest.follow(source, upstream, "t");
            ingest.awaitSnapshot(mirror);

            upstream.execute("INSERT INTO t VALUES (1, convert_from('\\xe9', 'SQL_ASCII'))");
            assertThat(ingest.awaitStale(mirror)).contains("UTF-8", "0xe9");
            Mirror successor = ingest.succeed(mirror);
            ingest.awaitStatus(
                    source,
                    status -> status.failure() != null
                            && status.failure().detail().contains("cannot copy public.t"));

            upstream.execute("UPDATE t SET v = 'é'");
            ingest.contents(successor).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
        }
    }
}
