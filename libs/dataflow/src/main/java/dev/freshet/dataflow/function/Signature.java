package dev.freshet.dataflow.function;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Names one entry of the registry.
 *
 * @param name a function's name in lower case, or an operator's symbol as PostgreSQL's catalog spells it
 * @param variadic whether the last slot stands for one or more arguments
 */
public record Signature(String name, List<Slot> slots, boolean variadic) implements Serializable {
    public Signature {
        slots = List.copyOf(slots);
        if (name.isEmpty() || (variadic && slots.isEmpty())) {
            throw new IllegalArgumentException("incomplete signature of \"" + name + "\"");
        }
    }

    boolean takes(int argumentCount) {
        return variadic ? argumentCount >= slots.size() : argumentCount == slots.size();
    }

    Slot slotOf(int argument) {
        return slots.get(Math.min(argument, slots.size() - 1));
    }

    @Override
    public String toString() {
        return slots.stream()
                .map(Slot::toString)
                .collect(Collectors.joining(", ", name + "(", variadic ? "...)" : ")"));
    }
}
