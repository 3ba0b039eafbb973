package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.function.Types;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Expansion;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out an alias's columns and key from those of its members, and refuses members that do not fit together. */
final class AliasColumns {
    private final Alias alias;
    private final List<Table> members;

    AliasColumns(Alias alias, List<Table> members) {
        this.alias = alias;
        this.members = members;
    }

    Expansion expansion() {
        Target target = alias.target();
        List<String> names = members.stream()
                .flatMap(member -> member.columns().stream())
                .map(Field::name)
                .distinct()
                .toList();
        List<Field> columns =
                names.stream().map(name -> new Field(name, commonType(name))).toList();
        if (target.boundary() != null) {
            check(target.boundary());
        }
        List<List<String>> keys = members.stream()
                .map(member -> member.key().stream()
                        .map(column -> member.columns().get(column).name())
                        .toList())
                .distinct()
                .toList();
        List<Integer> key =
                keys.size() == 1 ? keys.get(0).stream().map(names::indexOf).toList() : List.of();
        boolean oneAtATime = target.kind() == Target.Kind.ONE || target.kind() == Target.Kind.ANY;
        return new Expansion(
                target,
                alias.serving(),
                columns,
                key,
                oneAtATime && keys.size() == 1 && members.stream().allMatch(Table::keyIsPrimary),
                members.stream().allMatch(member -> member.readable().contains(HiddenColumn.KEYSPACE_ID)));
    }

    private Type commonType(String column) {
        List<Table> holders = members.stream()
                .filter(member -> member.typeOf(column).isPresent())
                .toList();
        List<Type> types = holders.stream()
                .flatMap(member -> member.typeOf(column).stream())
                .toList();
        return Types.findCommon(types)
                .or(() -> asLabels(types))
                .orElseThrow(() -> refusal(
                                ErrorCode.TYPE_MISMATCH,
                                "the types of column \"" + column + "\" cannot be matched: "
                                        + holders.stream()
                                                .map(member -> member.typeOf(column)
                                                                .orElseThrow() + " in \"" + member.name() + "\"")
                                                .collect(Collectors.joining(", ")))
                        .withHint("Cast it to one type in the members."));
    }

    /** Two databases' enums of one name may differ in their labels, if only until a migration has reached both. */
    private static Optional<Type> asLabels(List<Type> types) {
        Type first = types.get(0);
        return first.scalar().kind() == Kind.ENUM
                        && types.stream().allMatch(type -> type.toString().equals(first.toString()))
                ? Optional.of(first.mapScalar(labels -> Type.TEXT))
                : Optional.empty();
    }

    private void check(Target.Boundary boundary) {
        String column = "boundary column \"" + boundary.column() + "\"";
        for (Table member : members) {
            if (member.typeOf(boundary.column()).isEmpty()) {
                throw refusal(ErrorCode.UNKNOWN_NAME, column + " does not exist in \"" + member.name() + "\"");
            }
        }
        Type type = commonType(boundary.column());
        if (!Types.isOrdered(type)) {
            throw refusal(ErrorCode.TYPE_MISMATCH, column + " is of type " + type + ", which has no order");
        }
        try {
            Constants.parse(type.unconstrained(), boundary.at());
        } catch (FreshetException failure) {
            throw refusal(ErrorCode.INVALID_STATEMENT, "AT does not fit " + column + ": " + failure.detail());
        }
    }

    private FreshetException refusal(ErrorCode code, String cause) {
        return new FreshetException(code, "alias \"" + alias.name() + "\": " + cause);
    }
}
