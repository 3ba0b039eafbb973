package dev.freshet.store.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Paging;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunWriter;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskPagerTest {
    private static final RowOrder ORDER = RowOrder.of(List.of(Type.BIGINT, Type.TEXT), List.of(0));
    private static final long MEGABYTE = 1 << 20;

    /** They take a little over 1/8 MB. */
    private static final int CHUNK_ROWS = 128;

    @TempDir
    Path folder;

    private DiskPager pager;

    @AfterEach
    void uninstall() {
        Paging.uninstall(pager);
    }

    @Test
    void rowsThatFitTouchNoFile() {
        install(folder.resolve("unmade"), Long.MAX_VALUE);
        assertWhole(megabytes(1));
        assertThat(folder).isEmptyDirectory();
        assertThat(pager.writtenBytes()).isZero();
    }

    @Test
    void threadsReadTheRestBackWithinTheBudgetFromAFolderThatIsGone() throws IOException {
        install(folder.resolve("spill"), Long.MAX_VALUE);
        Run run = megabytes(16);
        assertThat(pager.diskBytes()).isGreaterThan(14 * MEGABYTE);
        Files.delete(folder.resolve("spill"));
        IntStream.range(0, 4).parallel().forEach(thread -> {
            assertWhole(megabytes(3));
            assertWhole(run);
        });
        assertThat(pager.heapBytes()).isLessThanOrEqualTo(2 * MEGABYTE);
    }

    @Test
    void anInterruptedReaderHarmsNoOther() {
        install(folder, Long.MAX_VALUE);
        Run run = megabytes(8);
        Thread.currentThread().interrupt();
        assertWhole(run);
        assertThat(Thread.interrupted()).isTrue();
        assertWhole(run);
    }

    @Test
    void aFullDiskRefusesNewRowsButNoReadAndIsUsedAgainOnceRowsAreDropped() {
        install(folder, 8 * MEGABYTE);
        List<Run> kept = new ArrayList<>();
        assertThatThrownBy(() -> IntStream.range(0, 12).forEach(count -> kept.add(megabytes(1))))
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        failure -> assertThat(failure.code()).isEqualTo(ErrorCode.TOO_LARGE))
                .hasMessageContaining("memory budget of 2 MB and the 8 MB of local disk in " + folder);
        assertThat(kept).hasSizeGreaterThan(7).allSatisfy(DiskPagerTest::assertWhole);
        kept.clear();
        await().until(() -> !pager.isNearlyFull());
        assertWhole(megabytes(6));
    }

    @Test
    void rowsThatWereDroppedNeverCauseARefusal() {
        install(folder, 0);
        for (int round = 0; round < 4; round++) {
            assertWhole(megabytes(1));
        }
    }

    @Test
    void aFolderThatCannotBeMadeIsNamed() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("spill");
        install(blocked, Long.MAX_VALUE);
        assertThatThrownBy(() -> megabytes(4)).hasMessageContaining("cannot be written to " + blocked);
    }

    private void install(Path place, long limitBytes) {
        pager = new DiskPager(2 * MEGABYTE, place, limitBytes);
        Paging.install(pager);
    }

    private static Run megabytes(int count) {
        RunWriter writer = new RunWriter(ORDER);
        for (long first = 0; first < 8L * count * CHUNK_ROWS; first += CHUNK_ROWS) {
            long[] keys = LongStream.range(first, first + CHUNK_ROWS).toArray();
            String[] texts = LongStream.of(keys).mapToObj(DiskPagerTest::text).toArray(String[]::new);
            writer.add(Batch.inserting(List.of(LongColumn.of(keys), BytesColumn.of(texts)), CHUNK_ROWS));
        }
        return writer.finish();
    }

    private static String text(long key) {
        return "%08d".formatted(key).repeat(128);
    }

    private static void assertWhole(Run run) {
        long key = 0;
        for (Batch batch : run.batches()) {
            for (int row = 0; row < batch.size(); row++, key++) {
                assertThat(((LongColumn) batch.column(0)).get(row)).isEqualTo(key);
                assertThat(((BytesColumn) batch.column(1)).copyString(row)).isEqualTo(text(key));
            }
        }
        assertThat(key).isEqualTo(run.size()).isPositive();
    }
}
