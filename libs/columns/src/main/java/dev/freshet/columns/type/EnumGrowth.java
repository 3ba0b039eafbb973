package dev.freshet.columns.type;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How an enum follows its upstream. Values are stored as their labels and sorted by rank, so a type may change in place
 * as long as no label that it ever had is lost or changes its order. A renamed label stays, equal to its new name.
 */
public final class EnumGrowth {
    private EnumGrowth() {}

    /** Whether all that is stored as {@code narrow} is valid, and still sorted, as {@code wide}. */
    public static boolean covers(Type wide, Type narrow) {
        if (wide.kind() == Kind.ARRAY && narrow.kind() == Kind.ARRAY) {
            return covers(wide.elementType(), narrow.elementType());
        }
        if (wide.kind() != Kind.ENUM || narrow.kind() != Kind.ENUM) {
            return wide.equals(narrow);
        }
        List<String> labels = narrow.labels().stream().map(wide::currentLabel).toList();
        return wide.labels().stream().filter(labels::contains).toList().equals(labels)
                && narrow.formerLabels().entrySet().stream()
                        .allMatch(former ->
                                wide.currentLabel(former.getKey()).equals(wide.currentLabel(former.getValue())));
    }

    public static boolean covers(List<Type> wide, List<Type> narrow) {
        return wide.size() == narrow.size()
                && IntStream.range(0, wide.size()).allMatch(index -> covers(wide.get(index), narrow.get(index)));
    }

    /**
     * The type that covers {@code pinned} and has today's labels in today's order. Empty if there is none.
     *
     * @param renames the present names of labels that are known to have had others
     */
    public static Optional<Type> follow(Type pinned, List<String> today, Map<String, String> renames) {
        Type renamed = pinned;
        for (String label : pinned.labels()) {
            String name = renames.get(label);
            boolean free = name != null
                    && (renamed.currentLabel(name).equals(label)
                            || !renamed.labels().contains(renamed.currentLabel(name)));
            if (name != null && free && !today.contains(label)) {
                renamed = rename(renamed, label, name);
            }
        }
        List<String> labels = new ArrayList<>();
        int taken = 0;
        for (String label : today) {
            int rank = renamed.labels().indexOf(renamed.currentLabel(label));
            if (rank < 0) {
                labels.add(label);
            } else if (rank < taken) {
                return Optional.empty();
            } else {
                labels.addAll(renamed.labels().subList(taken, rank + 1));
                taken = rank + 1;
            }
        }
        labels.addAll(renamed.labels().subList(taken, renamed.labels().size()));
        return Optional.of(withLabels(pinned, labels, renamed.formerLabels()));
    }

    private static Type rename(Type type, String from, String to) {
        Map<String, String> former = new HashMap<>(type.formerLabels());
        former.remove(to);
        former.replaceAll((old, current) -> current.equals(from) ? to : current);
        former.put(from, to);
        return withLabels(
                type,
                type.labels().stream()
                        .map(label -> label.equals(from) ? to : label)
                        .toList(),
                former);
    }

    private static Type withLabels(Type type, List<String> labels, Map<String, String> former) {
        return new Type(Kind.ENUM, List.of(), null, type.name(), labels, former);
    }
}
