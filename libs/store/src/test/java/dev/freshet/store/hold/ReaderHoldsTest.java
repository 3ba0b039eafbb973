package dev.freshet.store.hold;

import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.store.Shop;
import dev.freshet.store.Store;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ReaderHoldsTest {
    private static final List<Long> IDS = List.of(ORDERS.id());
    private static Shop shop;
    private final ReaderHolds holds = shop.store.readerHolds();

    @BeforeAll
    static void open() {
        shop = new Shop();
        shop.start(ORDERS, delta(1));
    }

    @AfterAll
    static void close() {
        shop.close();
    }

    @AfterEach
    void letGo() {
        holds.flush().block();
    }

    @Test
    void sinceFollowsTheEarliestHoldWhichIsAllThatIsStored() {
        long first = shop.tick();
        long second = shop.tick();
        long third = shop.tick();
        try (ReaderHold early = holds.open(Reader.FEED, IDS, first);
                ReaderHold late = holds.open(Reader.FEED, IDS, second)) {
            late.secure().block();
            assertThat(shop.count("live_reader_hold")).isOne();
            assertThat(advancedSince()).isEqualTo(first);

            early.advance(third);
            await().until(() -> advancedSince() == second);
        }
        await().until(() -> advancedSince() == third);
    }

    @Test
    void aTimeThatSinceHasPassedIsRefusedEachTime() {
        long gone = shop.tick();
        shop.tick();
        long since = advancedSince();
        try (ReaderHold hold = holds.open(Reader.CURSOR, IDS, gone)) {
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(hold.secure()::block).satisfies(failure(ErrorCode.COMPACTED, "" + since));
            }
        }
    }

    @Test
    void aReadThatLastsIsStoredUnasked() {
        long time = shop.tick();
        shop.tick();
        ReaderHold hold = holds.open(Reader.READ, IDS, time);
        await().until(() -> shop.count("live_reader_hold") == 1);
        assertThat(advancedSince()).isEqualTo(time);
        hold.close();
    }

    @Test
    void holdsEndWithTheirProcess() {
        long time = shop.tick();
        long later = shop.tick();
        try (Store other = Store.open(shop.database.url())) {
            other.readerHolds().open(Reader.CURSOR, IDS, time).secure().block();
            assertThat(advancedSince()).isEqualTo(time);
        }
        await().until(() -> advancedSince() == later);

        shop.database.execute("UPDATE freshet.reader_hold SET expires_at = now()");
        shop.store.collectGarbage().block();
        assertThat(shop.count("reader_hold")).isZero();
    }

    private static long advancedSince() {
        shop.store.timeline().advanceSince(Duration.ZERO).block();
        return shop.frontier(ORDERS).since();
    }
}
