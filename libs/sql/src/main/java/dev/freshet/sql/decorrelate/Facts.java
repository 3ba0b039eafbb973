package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.Optional;

/** What decorrelation needs to know of the relations. */
public interface Facts {
    /** Columns in which no two of the relation's rows are equal. */
    Optional<List<Integer>> uniqueKey(Plan.Get relation);

    /** Whether so few rows ask a subquery that it is best computed for their arguments alone. It never changes answers. */
    boolean asksForLittle(Plan rows, Plan subquery);
}
