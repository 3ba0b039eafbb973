package dev.freshet.transform.plugin.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final List<Type> INPUT = List.of(Type.TEXT);

    /** What a plugin that repeats its input has stored. */
    private final Run stored = new Origins(INPUT).calls(input("sad"));

    private final Ledger ledger = new Ledger(stored.order(), INPUT);

    @Test
    void aCompleteCollectionOwesNoCall() {
        assertThat(ledger.restore(Delta.of(stored), input("sad"), true).rows().size())
                .isZero();
        assertThat(ledger.owed().scan()).isExhausted();
    }

    @Test
    void inputsThatChangedUnderACompleteCollectionAreCalledAgain() {
        assertThat(ledger.restore(Delta.of(stored), input("blue"), true).rows().size())
                .isOne();
        assertThat(ledger.owed().scan()).hasNext();
    }

    private static Run input(String value) {
        return Run.of(
                RowOrder.of(INPUT, List.of()),
                Batch.inserting(List.of(TextForm.of(Type.TEXT).parse(value)), 1));
    }
}
