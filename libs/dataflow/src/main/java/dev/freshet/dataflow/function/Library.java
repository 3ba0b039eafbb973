package dev.freshet.dataflow.function;

import dev.freshet.dataflow.function.Definition.Implementation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Collects the definitions, as each family of functions declares its own. */
final class Library {
    private final Map<Signature, Definition> definitions = new LinkedHashMap<>();
    private final Map<String, List<Overload>> overloads = new HashMap<>();
    private final Map<Signature, Consumer<List<Optional<String>>>> literalChecks = new HashMap<>();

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

    void checkLiterals(Signature signature, List<Optional<String>> literals) {
        literalChecks.getOrDefault(signature, any -> {}).accept(literals);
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

        /** A form for each number of arguments, from {@code required} to all of them. */
        Forms optionalForms(int required, List<Slot> slots, Slot result, Kernel kernel) {
            for (int count = required; count <= slots.size(); count++) {
                form(slots.subList(0, count), result, kernel);
            }
            return this;
        }

        /** Lets the latest form refuse a statement for its arguments' text, which is present for those that are literals. */
        Forms checking(Consumer<List<Optional<String>>> check) {
            List<Overload> forms = overloads(name);
            literalChecks.put(forms.get(forms.size() - 1).accepts(), check);
            return this;
        }

        Forms variadicForm(List<Slot> slots, Slot result, Implementation implementation) {
            return add(new Signature(name, slots, true), result, implementation);
        }

        /** Stands for one of PostgreSQL's mixed-type forms: it competes as {@code slots}, then casts to another form. */
        Forms widening(List<Slot> slots, List<Slot> target) {
            return offer(new Signature(name, slots, false), definition(new Signature(name, target, false)));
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
