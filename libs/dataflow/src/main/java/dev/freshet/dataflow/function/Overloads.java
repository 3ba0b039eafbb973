package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Types.Category;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Chooses among overloads by the steps in the "Type Conversion" chapter of PostgreSQL's manual. */
final class Overloads {
    /** One of the forms that compete for a call. */
    interface Candidate {
        Signature accepts();
    }

    private Overloads() {}

    /** As {@link #best}, but an untyped operand is first tried as the other operand's type. */
    static <T extends Candidate> List<T> bestOperators(List<T> overloads, List<Optional<Type>> operands) {
        List<Type> known = typesBesideUntyped(operands);
        if (operands.size() == 2 && known.size() == 1) {
            List<Slot> same = Collections.nCopies(2, new Slot.Exact(known.get(0)));
            List<T> exact = keep(overloads, signature -> signature.slots().equals(same));
            if (!exact.isEmpty()) {
                return exact;
            }
        }
        return best(overloads, operands);
    }

    /** None if nothing fits, and several if the call is ambiguous. */
    static <T extends Candidate> List<T> best(List<T> overloads, List<Optional<Type>> arguments) {
        List<T> candidates = fitting(overloads, arguments);
        candidates = withMost(candidates, arguments, Overloads::isExact);
        candidates = withMost(
                candidates,
                arguments,
                (slot, type) -> isExact(slot, type) || (isPreferred(slot) && category(slot) == Types.category(type)));
        candidates = byCategoriesOfUntyped(candidates, arguments);
        List<Type> known = typesBesideUntyped(arguments);
        if (candidates.size() > 1 && known.size() == 1) {
            List<T> uniform = fitting(candidates, Collections.nCopies(arguments.size(), Optional.of(known.get(0))));
            if (uniform.size() == 1) {
                return uniform;
            }
        }
        return candidates;
    }

    private static <T extends Candidate> List<T> fitting(List<T> overloads, List<Optional<Type>> arguments) {
        return keep(overloads, signature -> Binding.of(signature, arguments).isPresent());
    }

    /** Keeps the candidates in which the most typed arguments pass the test. */
    private static <T extends Candidate> List<T> withMost(
            List<T> candidates, List<Optional<Type>> arguments, BiPredicate<Slot, Type> test) {
        int most = candidates.stream()
                .mapToInt(candidate -> count(candidate.accepts(), arguments, test))
                .max()
                .orElse(0);
        return keep(candidates, signature -> count(signature, arguments, test) == most);
    }

    private static int count(Signature signature, List<Optional<Type>> arguments, BiPredicate<Slot, Type> test) {
        int count = 0;
        for (int index = 0; index < arguments.size(); index++) {
            Optional<Type> type = arguments.get(index);
            count += type.isPresent() && test.test(signature.slotOf(index), type.get()) ? 1 : 0;
        }
        return count;
    }

    /** An untyped argument is a string if any candidate takes one; otherwise the candidates must agree on a category. */
    private static <T extends Candidate> List<T> byCategoriesOfUntyped(
            List<T> candidates, List<Optional<Type>> arguments) {
        List<T> kept = candidates;
        for (int index = 0; index < arguments.size(); index++) {
            if (arguments.get(index).isPresent()) {
                continue;
            }
            int position = index;
            List<Slot> slots = candidates.stream()
                    .map(candidate -> candidate.accepts().slotOf(position))
                    .toList();
            List<Category> categories =
                    slots.stream().map(Overloads::category).distinct().toList();
            if (categories.size() != 1 && !categories.contains(Category.STRING)) {
                return candidates;
            }
            Category chosen = categories.size() == 1 ? categories.get(0) : Category.STRING;
            boolean preferred = slots.stream().anyMatch(slot -> category(slot) == chosen && isPreferred(slot));
            kept = keep(
                    kept,
                    signature -> category(signature.slotOf(position)) == chosen
                            && isPreferred(signature.slotOf(position)) == preferred);
        }
        return kept.isEmpty() ? candidates : kept;
    }

    /** The distinct types that untyped arguments might be meant to share: none if every argument has a type. */
    private static List<Type> typesBesideUntyped(List<Optional<Type>> arguments) {
        return arguments.contains(Optional.<Type>empty())
                ? arguments.stream()
                        .flatMap(Optional::stream)
                        .map(Type::unconstrained)
                        .distinct()
                        .toList()
                : List.of();
    }

    private static <T extends Candidate> List<T> keep(List<T> overloads, Predicate<Signature> test) {
        return overloads.stream()
                .filter(overload -> test.test(overload.accepts()))
                .toList();
    }

    private static boolean isExact(Slot slot, Type type) {
        return slot.equals(new Slot.Exact(type.unconstrained()));
    }

    private static boolean isPreferred(Slot slot) {
        return slot instanceof Slot.Exact exact && Types.isPreferred(exact.type());
    }

    private static Category category(Slot slot) {
        return slot instanceof Slot.Exact exact ? Types.category(exact.type()) : Category.PSEUDO;
    }
}
