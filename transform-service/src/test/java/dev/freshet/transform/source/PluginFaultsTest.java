package dev.freshet.transform.source;

import static dev.freshet.transform.ModelTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.plugin.Output;
import dev.freshet.plugin.Row;
import dev.freshet.store.source.Operations;
import dev.freshet.transform.ModelTable;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.source.Pipeline.Followed;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plugin that does as each row's note says, beside a sibling that must not notice. */
class PluginFaultsTest extends PluginFixture {
    private final Semaphore gate = new Semaphore(0);
    private final AtomicInteger hangs = new AtomicInteger();
    private Followed sibling;
    private Followed table;

    PluginFaultsTest() {
        super(new PluginLimits(10_000, Duration.ofSeconds(1), 4 << 20, 8 << 20, Duration.ofMillis(50)));
    }

    @BeforeEach
    void start() {
        install(this::obey);
        sibling = pipeline.start(true);
        table = plugInto(sibling);
        insert(1, "fine");
        current(table);
    }

    @AfterEach
    void releaseThreads() {
        gate.release(100);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      throw    | no good                  | (2, 5, throw)
      overflow | StackOverflowError       | (2, 5, overflow)
      mistype  | column "part"            | many
      flood    | more than 10000 rows     | (2, 5, flood)
      hang     | took more than 1000 ms   | (2, 5, hang)
      """)
    void aFailedCallIsItsRowsErrorUntilTheRowIsMended(String note, String cause, String value) {
        insert(2, note);
        pipeline.awaitEqual(sibling);

        Delta failed = current(table);
        assertThat(ids(failed)).containsExactly("1");
        assertThat(errors(failed)).singleElement().satisfies(error -> {
            assertThat(error.code().category()).isEqualTo(ErrorCode.Category.ROW);
            assertThat(error.message()).contains(cause);
            assertThat(error.upstreamKey()).isEqualTo("2");
            assertThat(error.value()).isEqualTo(value);
        });

        table.model().log(Operations.UPDATE, row(2, "5", "fine", 0));
        pipeline.commitUpstream();
        assertWhole("1", "2");
    }

    @Test
    void aNewVersionIsGivenTheRowsThatFailedAndNoOthers() {
        insert(2, "throw");
        current(table);

        install((input, output) ->
                output.set("id", -input.get("id", Integer.class)).emit());

        Pipeline.until(() -> errors(current(table)).isEmpty());
        assertWhole("1", "-2");
    }

    @Test
    void aPluginThatIsBehindSaysSoInTheCommitThatItMisses() {
        insert(2, "hang");
        pipeline.awaitEqual(sibling);

        Delta missed = pipeline.contents(
                table.subsource(), pipeline.frontier(sibling.subsource()).lastChange());
        assertThat(errors(missed)).extracting(RowError::code).containsExactly(ErrorCode.NOT_READY);

        pipeline.whileStopped(() -> {
            gate.release(100);
            insert(3, "fine");
        });
        assertWhole("1", "2", "3");
    }

    @Test
    void aPluginThatIsMissingAtTheStartCatchesUpWhenItComes() {
        pipeline.whileStopped(() -> {
            pipeline.install();
            insert(2, "fine");
        });
        Followed added = plugInto(sibling);
        awaitUnavailable(table, "is not installed");
        awaitUnavailable(added, "is not installed");
        insert(3, "fine");
        pipeline.awaitEqual(sibling);

        assertThat(pipeline.frontier(table.subsource()).fedBy()).isZero();

        pipeline.whileStopped(() -> {});
        install(this::obey);

        assertWhole("1", "2", "3");
        assertThat(ids(current(added))).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void callsThatNeverReturnTakeFewThreads() {
        for (int id = 2; id < 30; id++) {
            table.model().insert(row(id, "5", "hang", 0));
        }
        pipeline.commitUpstream();
        awaitUnavailable(table, "8 calls that never returned");
        insert(30, "fine");
        pipeline.awaitEqual(sibling);
        assertThat(hangs).hasValue(8);

        install((input, output) -> output.emit());

        assertWhole(IntStream.rangeClosed(1, 30).mapToObj(String::valueOf).toArray(String[]::new));
    }

    @Test
    void aSubsourceThatOutgrowsItsMemoryStopsUntilItShrinks() {
        for (int id = 2; id < 40; id++) {
            table.model().insert(row(id, "5", "wide", 1));
        }
        pipeline.commitUpstream();
        awaitUnavailable(table, "more than the 8 MB");
        pipeline.awaitEqual(sibling);

        table.model().log(Operations.TRUNCATE, Arrays.asList(null, null, null, "1"));
        pipeline.commitUpstream();
        assertWhole("1");
    }

    private void obey(Row input, Output output) {
        output.emit();
        switch (input.text("note")) {
            case "throw" -> throw new IllegalStateException("no good");
            case "overflow" -> throw new StackOverflowError();
            case "mistype" -> output.set("part", "many").emit();
            case "flood" -> IntStream.iterate(0, part -> part + 1).forEach(part -> output.emit());
            case "wide" ->
                IntStream.range(0, 9_000)
                        .forEach(part -> output.set("part", part).emit());
            case "hang" -> {
                hangs.incrementAndGet();
                gate.acquireUninterruptibly();
            }
            default -> {}
        }
    }

    private void insert(int id, String note) {
        table.model().insert(row(id, "5", note, 0));
        pipeline.commitUpstream();
    }

    private void awaitUnavailable(Followed unavailable, String cause) {
        Pipeline.until(() -> pipeline.frontier(unavailable.subsource()).started()
                && errors(pipeline.contents(unavailable.subsource())).stream()
                        .anyMatch(error -> error.code() == ErrorCode.PLUGIN_UNAVAILABLE
                                && error.message().contains(cause)));
    }

    private void assertWhole(String... ids) {
        Delta contents = current(table);
        assertThat(errors(contents)).isEmpty();
        assertThat(ids(contents)).containsExactlyInAnyOrder(ids);
    }

    private static List<String> ids(Delta contents) {
        Map<List<String>, Long> rows = ModelTable.texts(contents.rows());
        assertThat(rows.values()).containsOnly(1L);
        return rows.keySet().stream().map(row -> row.get(0)).toList();
    }
}
