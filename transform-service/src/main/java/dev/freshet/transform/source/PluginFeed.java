package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.transform.plugin.run.PluginStage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin's stage as its feed sees it: loaded beside the stream, while the changes of its input are kept for it. */
final class PluginFeed {
    private final Background.Job<PluginStage> load;
    private final Uncommitted early;
    private @Nullable PluginStage stage;

    PluginFeed(Background.Job<PluginStage> load, Uncommitted early) {
        this.load = load;
        this.early = early;
    }

    void follow(Delta inputs) {
        if (stage == null) {
            early.add(inputs);
        } else {
            stage.follow(inputs);
        }
    }

    /** It stays so until {@link #begin}, whenever the load ends. */
    boolean isLoading() {
        return stage == null;
    }

    boolean isDue() {
        return stage == null ? load.result().isPresent() : stage.isDue();
    }

    void begin() {
        if (stage == null && load.result().isPresent()) {
            stage = load.result().orElseThrow();
            stage.follow(early.take());
        }
        if (stage != null) {
            stage.begin();
        }
    }

    List<Delta> take() {
        return stage == null ? List.of() : stage.take();
    }

    boolean isCurrent() {
        return stage != null && stage.isCurrent();
    }

    /** Whether it has got as far as it can: to its input, or to an error that says why not. */
    boolean isSettled() {
        return stage != null && (stage.isCurrent() || stage.isBlocked());
    }

    boolean compact(long budgetRows) {
        return stage != null && stage.compact(budgetRows);
    }

    void cancel() {
        load.cancel();
        if (stage != null) {
            stage.cancel();
        }
    }
}
