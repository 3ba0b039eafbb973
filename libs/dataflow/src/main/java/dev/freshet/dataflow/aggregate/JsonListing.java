package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.json.JsonForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.List;
import java.util.stream.IntStream;

/** A JSON array of one argument, or an object of two, spaced as PostgreSQL spaces it. */
final class JsonListing extends Listing {
    private final boolean isObject;
    private final boolean isBinary;
    private final String separator;
    private final JsonForm nameForm;
    private final JsonForm valueForm;

    JsonListing(List<Type> arguments, boolean isBinary) {
        this.isObject = arguments.size() == 2;
        this.isBinary = isBinary;
        this.separator = !isObject && arguments.get(0).kind() == Kind.ARRAY ? ", \n " : ", ";
        this.nameForm = JsonForm.of(arguments.get(0));
        this.valueForm = JsonForm.of(arguments.get(arguments.size() - 1));
    }

    @Override
    boolean skipsNulls() {
        return false;
    }

    /** Each key as a JSON string; NULL for NULL. */
    BytesColumn copyNames(Column keys) {
        BytesColumn.Builder written = new BytesColumn.Builder(keys.size());
        for (int row = 0; row < keys.size(); row++) {
            nameForm.write(keys, row, written);
            written.endValue();
        }
        BytesColumn scalars = written.build();
        BytesColumn.Builder names = new BytesColumn.Builder(keys.size());
        for (int row = 0; row < keys.size(); row++) {
            if (keys.isNull(row)) {
                names.appendNull();
            } else if (scalars.bytes()[scalars.start(row)] == '"') {
                names.append(scalars, row);
            } else {
                JsonText.writeString(scalars.bytes(), scalars.start(row), scalars.end(row), names);
                names.endValue();
            }
        }
        return names.build();
    }

    @Override
    void appendOfRows(Batch rows, ColumnBuilder out) {
        checkSize(rows);
        BytesColumn.Builder documents = (BytesColumn.Builder) out;
        if (isBinary) {
            BytesColumn.Builder text = new BytesColumn.Builder(1);
            write(rows, text);
            JsonText.append(JsonText.read(text.build(), 0), documents);
        } else {
            write(rows, documents);
        }
    }

    private void write(Batch rows, BytesColumn.Builder out) {
        BytesColumn names = isObject ? copyNames(rows.column(0)) : null;
        if (names != null && IntStream.range(0, names.size()).anyMatch(names::isNull)) {
            throw invalid(isBinary ? "field name must not be null" : "null value not allowed for object key");
        }
        Column values = rows.column(rows.width() - 1);
        out.writeAscii(isObject ? "{ " : "[");
        for (int row = 0; row < rows.size(); row++) {
            for (long copy = 0; copy < rows.diff(row); copy++) {
                if (row > 0 || copy > 0) {
                    out.writeAscii(values.isNull(row) ? ", " : separator);
                }
                if (names != null) {
                    out.write(names.bytes(), names.start(row), names.end(row));
                    out.writeAscii(" : ");
                }
                valueForm.write(values, row, out);
            }
        }
        out.writeAscii(isObject ? " }" : "]");
        out.endValue();
    }
}
