package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.function.Definition.Implementation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Collects the definitions, as each family of functions declares its own. */
final class Library {
    private final Map<Signature, Definition> definitions = new LinkedHashMap<>();
    private final Map<String, List<Overload>> overloads = new HashMap<>();

    /** A call that fits {@code accepts} runs {@code definition}, whose signature is usually the same. */
    record Overload(Signature accepts, Definition definition) implements Overloads.Candidate {}

    /** Starts the forms of a function or operator that one description covers. */
    Forms define(String name, String description) {
        return new Forms(name, description);
    }

    List<Definition> definitions() {
        return List.copyOf(definitions.values());
    }

    Definition definition(Signature signature) {
        return Objects.requireNonNull(definitions.get(signature), () -> "no function " + signature);
    }

    List<Overload> overloads(String name) {
        return overloads.getOrDefault(name, List.of());
    }

    final class Forms {
        private final String name;
        private final String description;

        private Forms(String name, String description) {
            this.name = name;
            this.description = description;
        }

        /** A form whose calls all share one kernel, which therefore remembers nothing. */
        Forms form(List<Slot> slots, Slot result, Kernel kernel) {
            return boundForm(slots, result, types -> kernel);
        }

        /** A form with a kernel for each call. */
        Forms boundForm(List<Slot> slots, Slot result, Implementation implementation) {
            return add(new Signature(name, slots, false), result, implementation);
        }

        Forms variadicForm(List<Slot> slots, Slot result, Implementation implementation) {
            return add(new Signature(name, slots, true), result, implementation);
        }

        /** Stands for one of PostgreSQL's mixed-type forms: it competes as {@code slots}, then casts to another form. */
        Forms widening(List<Slot> slots, List<Slot> target) {
            return offer(new Signature(name, slots, false), definition(new Signature(name, target, false)));
        }

        /** A form that PostgreSQL has and we lack. It competes, so that a call meant for it is not given to another. */
        Forms refusing(List<Slot> slots, String what) {
            Signature signature = new Signature(name, slots, false);
            return offer(signature, new Definition(signature, slots.get(0), description, types -> {
                throw new FreshetException(ErrorCode.UNSUPPORTED, what + " is not supported");
            }));
        }

        private Forms add(Signature signature, Slot result, Implementation implementation) {
            Definition definition = new Definition(signature, result, description, implementation);
            if (definitions.putIfAbsent(signature, definition) != null) {
                throw new IllegalArgumentException(signature + " is defined twice");
            }
            return offer(signature, definition);
        }

        private Forms offer(Signature accepts, Definition definition) {
            overloads.computeIfAbsent(name, absent -> new ArrayList<>()).add(new Overload(accepts, definition));
            return this;
        }
    }
}
