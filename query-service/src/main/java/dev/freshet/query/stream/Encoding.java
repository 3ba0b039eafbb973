package dev.freshet.query.stream;

import dev.freshet.columns.vector.Batch;
import dev.freshet.service.problem.Problem;

/** One result's bytes: an opening, any number of rows, and then a closing or a failure. */
public interface Encoding {
    byte[] opening();

    /** Each row once, whatever its diff. */
    byte[] rows(Batch batch);

    byte[] closing(long rowCount);

    /** What keeps a reader from taking the rows so far for the whole result. Any thread may call it, at any time. */
    byte[] failure(Problem problem);
}
