package dev.freshet.query.replica;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.run.Contents;

/** A relation just after {@code change}, which happened at {@code time}. */
public record Version(long time, Delta change, Contents contents) {}
