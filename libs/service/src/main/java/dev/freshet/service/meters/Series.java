package dev.freshet.service.meters;

import java.util.List;
import java.util.Set;

/** A metric with a value for each of its labels. */
public record Series(Metric metric, List<String> values) {
    public Series {
        if (values.size() != metric.labels().size()) {
            throw new IllegalArgumentException(metric + " has the labels " + metric.labels() + ", not " + values);
        }
    }

    /** Whether it has a label, with none of these values. */
    boolean isOutside(String label, Set<String> kept) {
        int index = metric.labels().indexOf(label);
        return index >= 0 && !kept.contains(values.get(index));
    }
}
