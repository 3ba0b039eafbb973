package dev.freshet.query.feed;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.dataflow.operator.Supervisor;
import java.util.List;
import java.util.Optional;

/** A run of times at which a relation has errors, and so no rows to show. Its changes are summed until the errors are gone. */
final class Gap {
    private final Meaning meaning;
    private final RunBuilder rows;
    private Run errors = Run.empty(Delta.ERROR_ORDER);
    private long errorsChangedAt;

    Gap(Meaning meaning) {
        this.meaning = meaning;
        this.rows = new RunBuilder(meaning.order());
    }

    /** Takes the next change. If that mends the last error, it gives the sum of all changes, and the gap is over. */
    Optional<Run> add(Delta change, long time, Supervisor supervisor) {
        change.rows().batches().forEach(rows::add);
        supervisor.check(rows.retainedBytes() - rows.sortedBytes(), rows.sortedBytes());
        if (!change.errors().isEmpty()) {
            errors = Run.merge(Delta.ERROR_ORDER, List.of(errors, change.errors()));
            errorsChangedAt = time;
        }
        return errors.isEmpty() ? Optional.of(rows.build()) : Optional.empty();
    }

    FreshetException failure() {
        return meaning.explain(errors, errorsChangedAt)
                .withHint("Once the cause is mended, resume from the last progress line.");
    }
}
