package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Slot.Polymorphic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a signature's polymorphic slots stand for in one call. */
record Binding(Optional<Type> element, Type compatible) {
    /** Empty if the arguments do not fit the signature, even with implicit casts. */
    static Optional<Binding> of(Signature signature, List<Optional<Type>> arguments) {
        if (!signature.takes(arguments.size())) {
            return Optional.empty();
        }
        List<Type> elements = new ArrayList<>();
        List<Type> compatibles = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            Optional<Type> type = arguments.get(index).map(Type::unconstrained);
            if (type.isPresent() && !collect(signature.slotOf(index), type.get(), elements, compatibles)) {
                return Optional.empty();
            }
        }
        if (elements.stream().distinct().count() > 1
                || (elements.isEmpty() && signature.slots().contains(Polymorphic.ANY_ENUM))) {
            return Optional.empty();
        }
        return Types.findCommon(compatibles)
                .map(common -> new Binding(elements.stream().findFirst(), common));
    }

    Type typeOf(Slot slot) {
        if (slot instanceof Slot.Exact exact) {
            return exact.type();
        }
        return switch ((Polymorphic) slot) {
            case ANY_ELEMENT, ANY_NON_ARRAY, ANY_ENUM -> knownElement();
            case ANY_ARRAY -> Types.arrayOf(knownElement());
            case ANY_COMPATIBLE -> compatible;
            case ANY_COMPATIBLE_ARRAY -> Types.arrayOf(compatible);
            case ANY -> throw new IllegalArgumentException("ANY stands for no one type");
        };
    }

    private Type knownElement() {
        return element.orElseThrow(() -> new FreshetException(
                        ErrorCode.TYPE_MISMATCH, "could not determine polymorphic type because input has type unknown")
                .withHint("Add an explicit type cast."));
    }

    /** Notes what one argument says of the polymorphic types; false if it cannot stand in the slot. */
    private static boolean collect(Slot slot, Type type, List<Type> elements, List<Type> compatibles) {
        if (slot instanceof Slot.Exact exact) {
            return Casts.allows(type, exact.type(), Casts.Context.IMPLICIT);
        }
        boolean isArray = type.kind() == Kind.ARRAY;
        return switch ((Polymorphic) slot) {
            case ANY -> true;
            case ANY_ELEMENT -> elements.add(type);
            // Upstream, a type that we only know as text may have a form of its own, as tsvector has of ||.
            case ANY_NON_ARRAY -> !isArray && type.kind() != Kind.OTHER && elements.add(type);
            case ANY_ENUM -> type.kind() == Kind.ENUM && elements.add(type);
            case ANY_ARRAY -> isArray && elements.add(type.elementType());
            case ANY_COMPATIBLE -> compatibles.add(type);
            case ANY_COMPATIBLE_ARRAY -> isArray && compatibles.add(type.elementType());
        };
    }
}
