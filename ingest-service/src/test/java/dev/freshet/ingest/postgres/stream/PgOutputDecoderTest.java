package dev.freshet.ingest.postgres.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.ingest.postgres.table.FollowedTables;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PgOutputDecoderTest {
    private final PgOutputDecoder decoder = new PgOutputDecoder(new FollowedTables("publication"), null);

    /** The server's clock is in 2000 or in 2095. */
    @ParameterizedTest
    @ValueSource(longs = {0, 3_000_000_000_000_000L})
    void aCommitIsLateByTheServersClockAlone(long now) {
        transaction(now, now + 1_000);
        assertThat(decoder.isLate()).isFalse();

        transaction(now + 2_000, now + 52_000);
        assertThat(decoder.isLate()).isTrue();

        transaction(now + 53_000, now + 54_000);
        assertThat(decoder.isLate()).isFalse();
    }

    private void transaction(long committedAt, long sentAt) {
        decoder.decode(
                Unpooled.buffer()
                        .writeByte('B')
                        .writeLong(1)
                        .writeLong(committedAt)
                        .writeInt(1),
                sentAt);
        decoder.decode(
                Unpooled.buffer()
                        .writeByte('C')
                        .writeByte(0)
                        .writeLong(1)
                        .writeLong(2)
                        .writeLong(committedAt),
                sentAt);
    }
}
