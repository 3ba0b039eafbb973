package dev.freshet.sql.parse;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.sql.parse.SqlParser.ModifierContext;
import dev.freshet.sql.parse.SqlParser.ModifiersContext;
import dev.freshet.sql.parse.SqlParser.SimpleTypeContext;
import dev.freshet.sql.parse.SqlParser.TypeNameContext;
import java.util.List;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads a type's name. One that is not built in becomes a {@link Type#other}, spelled as {@code format_type} would. */
final class TypeReader {
    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_NUMERIC_DIGITS = 1_000;
    private static final int MAX_SECOND_DIGITS = 6;
    private static final int REAL_BITS = 24;
    private static final int DOUBLE_BITS = 53;

    private TypeReader() {}

    static Type read(TypeNameContext tree) {
        Type element = read(tree.simpleType(), Type.of(Kind.CHAR, 1));
        return tree.getChildCount() > 1 ? Type.arrayOf(element) : element;
    }

    /** Before a string, {@code char} takes that string's length. */
    static Type readForLiteral(SimpleTypeContext tree) {
        return read(tree, Type.CHAR);
    }

    private static Type read(SimpleTypeContext tree, Type bareCharacter) {
        String name = spell(tree, false).replaceFirst("^pg_catalog\\.", "");
        Kind kind = kind(name);
        if (kind == null) {
            return Type.other(spell(tree, true));
        }
        if (tree.modifiers() == null) {
            return name.equals("char") || name.equals("character") ? bareCharacter : Type.of(kind);
        }
        List<ModifierContext> modifiers = tree.modifiers().modifier();
        if (modifiers.size() > (kind == Kind.NUMERIC ? 2 : 1)) {
            throw Refusals.invalid("too many modifiers for type " + name, Trees.position(tree));
        }
        ModifierContext first = modifiers.get(0);
        if (name.equals("float")) {
            return number(first, 1, DOUBLE_BITS) <= REAL_BITS ? Type.REAL : Type.DOUBLE;
        }
        return switch (kind) {
            case VARCHAR, CHAR -> Type.of(kind, number(first, 1, MAX_LENGTH));
            case NUMERIC ->
                Type.numeric(
                        number(first, 1, MAX_NUMERIC_DIGITS),
                        modifiers.size() == 1 ? 0 : number(modifiers.get(1), -MAX_NUMERIC_DIGITS, MAX_NUMERIC_DIGITS));
            case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
                Type.of(kind, Math.min(number(first, 0, Integer.MAX_VALUE), MAX_SECOND_DIGITS));
            default -> throw Refusals.invalid("type " + name + " takes no modifier", Trees.position(tree));
        };
    }

    private static @Nullable Kind kind(String name) {
        return switch (name) {
            case "boolean", "bool" -> Kind.BOOLEAN;
            case "smallint", "int2" -> Kind.SMALLINT;
            case "integer", "int", "int4" -> Kind.INTEGER;
            case "bigint", "int8" -> Kind.BIGINT;
            case "real", "float4" -> Kind.REAL;
            case "double precision", "float", "float8" -> Kind.DOUBLE;
            case "numeric", "decimal", "dec" -> Kind.NUMERIC;
            case "text" -> Kind.TEXT;
            case "character varying", "char varying", "varchar" -> Kind.VARCHAR;
            case "character", "char", "bpchar" -> Kind.CHAR;
            case "bytea" -> Kind.BYTEA;
            case "uuid" -> Kind.UUID;
            case "date" -> Kind.DATE;
            case "time", "time without time zone" -> Kind.TIME;
            case "timestamp", "timestamp without time zone" -> Kind.TIMESTAMP;
            case "timestamptz", "timestamp with time zone" -> Kind.TIMESTAMPTZ;
            case "interval" -> Kind.INTERVAL;
            case "json" -> Kind.JSON;
            case "jsonb" -> Kind.JSONB;
            default -> null;
        };
    }

    private static int number(ModifierContext modifier, int least, int most) {
        String text = modifier.getText();
        long value = modifier.INTEGER() == null || text.length() > 18 ? Long.MAX_VALUE : Long.parseLong(text);
        if (value < least || value > most) {
            throw Refusals.invalid(
                    "type modifier " + text + " must be between " + least + " and " + most, Trees.position(modifier));
        }
        return (int) value;
    }

    private static String spell(ParseTree tree, boolean withModifiers) {
        if (tree instanceof TerminalNode leaf) {
            return leaf.getSymbol().getType() == SqlParser.QUOTED_IDENTIFIER
                    ? "\"" + leaf.getText().replace("\"", "\"\"") + "\""
                    : leaf.getText();
        }
        StringBuilder name = new StringBuilder();
        String separator = tree instanceof SimpleTypeContext type && type.DOT() != null ? "" : " ";
        for (int i = 0; i < tree.getChildCount(); i++) {
            ParseTree child = tree.getChild(i);
            if (!(child instanceof ModifiersContext)) {
                name.append(i == 0 ? "" : separator).append(spell(child, withModifiers));
            } else if (withModifiers) {
                name.append(child.getText());
            }
        }
        return name.toString();
    }
}
