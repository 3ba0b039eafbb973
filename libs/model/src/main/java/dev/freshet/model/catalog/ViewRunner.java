package dev.freshet.model.catalog;

/** Where a view's operators run, and over how many subtasks. */
public record ViewRunner(Kind kind, int parallelism) {
    public static final int MAX_PARALLELISM = 256;
    public static final ViewRunner LOCAL = new ViewRunner(Kind.LOCAL, 1);

    public enum Kind {
        /** In the query service that owns the view. */
        LOCAL,
        FLINK
    }

    public ViewRunner {
        if (parallelism < 1 || parallelism > (kind == Kind.FLINK ? MAX_PARALLELISM : 1)) {
            throw new IllegalArgumentException("a parallelism of " + parallelism + " for " + kind);
        }
    }

    public boolean onFlink() {
        return kind == Kind.FLINK;
    }
}
