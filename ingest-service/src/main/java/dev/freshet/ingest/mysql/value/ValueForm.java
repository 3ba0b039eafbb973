package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/**
 * How one column's values become PostgreSQL text. No value makes it fail: one that the {@linkplain #type() type} cannot hold
 * gets a text that the type refuses, and so is an error of its row alone.
 */
public abstract class ValueForm {
    private final Type type;

    ValueForm(Type type) {
        this.type = type;
    }

    /** The form of a column that {@linkplain #find has one}. */
    public static ValueForm of(MysqlColumn column) {
        return find(column).orElseThrow();
    }

    /** Empty if the column's type or character set is not one that we read. */
    public static Optional<ValueForm> find(MysqlColumn column) {
        Optional<TextEncoding> encoding = Optional.ofNullable(column.charset()).flatMap(TextEncoding::named);
        boolean unsigned = column.unsigned();
        int size = column.size();
        return switch (column.dataType()) {
            case "tinyint" -> Optional.of(new IntegerForm(Type.SMALLINT, unsigned));
            case "smallint" -> Optional.of(new IntegerForm(unsigned ? Type.INTEGER : Type.SMALLINT, unsigned));
            case "mediumint" -> Optional.of(new IntegerForm(Type.INTEGER, unsigned));
            case "int" -> Optional.of(new IntegerForm(unsigned ? Type.BIGINT : Type.INTEGER, unsigned));
            case "bigint" -> Optional.of(new IntegerForm(unsigned ? IntegerForm.UNSIGNED_LONG : Type.BIGINT, unsigned));
            case "bit" -> Optional.of(new IntegerForm.Bits(size));
            case "year" -> size == 2 ? Optional.empty() : Optional.of(new IntegerForm.Year());
            case "enum" -> encoding.map(known -> new IntegerForm.Choice(column.labels()));
            case "set" -> encoding.map(known -> new IntegerForm.Choices(column.labels()));
            case "decimal" -> Optional.of(new DecimalForm(size, column.scale()));
            case "float" -> Optional.of(new FloatForm(Type.REAL));
            case "double" -> Optional.of(new FloatForm(Type.DOUBLE));
            case "date" -> Optional.of(new TemporalForm(Type.DATE));
            case "datetime" -> Optional.of(new TemporalForm(Type.TIMESTAMP));
            case "timestamp" -> Optional.of(new TemporalForm(Type.TIMESTAMPTZ));
            case "time" -> Optional.of(new TemporalForm(Type.INTERVAL));
            case "char", "varchar" ->
                encoding.map(known -> new StringForm(size == 0 ? Type.TEXT : Type.of(Kind.VARCHAR, size), known));
            case "tinytext", "text", "mediumtext", "longtext" ->
                encoding.map(known -> new StringForm(Type.TEXT, known));
            case "json" ->
                column.charset() == null
                        ? Optional.of(new JsonForm())
                        : encoding.map(known -> new StringForm(Type.JSONB, known));
            case "binary" -> Optional.of(new BinaryForm(Type.BYTEA, size));
            case "varbinary",
                    "tinyblob",
                    "blob",
                    "mediumblob",
                    "longblob",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> Optional.of(new BinaryForm(Type.BYTEA, 0));
            case "uuid" -> Optional.of(new BinaryForm(Type.UUID, 16));
            case "inet4" -> Optional.of(new BinaryForm(BinaryForm.INET, 4));
            case "inet6" -> Optional.of(new BinaryForm(BinaryForm.INET, 16));
            default -> Optional.empty();
        };
    }

    public final Type type() {
        return type;
    }

    /** Appends the value of a binlog cell that is not NULL, given without the length that may come before it. */
    public abstract void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out);

    /** What a snapshot selects for a column, in a session that is in UTC and converts no results. */
    public String selection(String quotedColumn) {
        return quotedColumn;
    }

    /** Appends the value of the {@link #selection}, or NULL. */
    public void appendSelected(ResultSet row, int index, BytesColumn.Builder out) throws SQLException {
        byte[] bytes = row.getBytes(index);
        if (bytes == null) {
            out.appendNull();
        } else {
            appendSelected(bytes, out);
        }
    }

    /** For most types of text and bytes, the server sends what it logs. */
    void appendSelected(byte[] bytes, BytesColumn.Builder out) {
        appendCell(bytes, 0, bytes.length, out);
    }

    static long littleEndian(byte[] bytes, int from, int to) {
        long value = 0;
        for (int at = to - 1; at >= from; at--) {
            value = value << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return value;
    }

    static long bigEndian(byte[] bytes, int from, int to) {
        long value = 0;
        for (int at = from; at < to; at++) {
            value = value << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return value;
    }
}
