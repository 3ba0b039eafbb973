package dev.freshet.dataflow.operator;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.KeyspaceIds;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Partitions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The ranges that {@link Partitions} allow, once the values of their hints are known. */
final class PartitionChoice {
    private final int count;
    private final Function<Expression, Column> evaluate;

    /** The shares in which the wanted rows' ids can lie. */
    private final BitSet byId = new BitSet();

    /** The shares to which the wanted rows' partitioning column can hash. */
    private final BitSet byValue = new BitSet();

    private PartitionChoice(int count, Function<Expression, Column> evaluate) {
        this.count = count;
        this.evaluate = evaluate;
        byId.set(0, count);
        byValue.set(0, count);
    }

    /** The numbers of the ranges, ascending. */
    static IntStream of(Partitions partitions, Function<Expression, Column> evaluate) {
        PartitionChoice choice = new PartitionChoice(partitions.count(), evaluate);
        partitions.hints().forEach(choice::narrow);
        IntStream usual = choice.byId.stream().filter(choice.byValue::get);
        return partitions.strays()
                ? IntStream.concat(usual, choice.byId.stream().map(share -> partitions.count() + share))
                : usual;
    }

    private void narrow(Partitions.Hint hint) {
        if (hint instanceof Partitions.OneOf list) {
            BitSet shares = new BitSet();
            list.values().forEach(value -> addShares(list.column(), value.type(), evaluate.apply(value), shares));
            byValue.and(shares);
        } else if (hint instanceof Partitions.AnyOf any) {
            BitSet shares = new BitSet();
            BytesColumn array = (BytesColumn) evaluate.apply(any.array());
            if (!array.isNull(0)) {
                Type type = any.array().type();
                addShares(
                        any.column(),
                        type.elementType(),
                        new ArrayForm(type).read(array, 0).elements(),
                        shares);
            }
            byValue.and(shares);
        } else if (hint instanceof Partitions.From from) {
            byId.clear(
                    0,
                    bytes(from.id())
                            .map(id -> KeyspaceIds.share(KeyspaceIds.startingWith(id), count))
                            .orElse(count));
        } else if (hint instanceof Partitions.UpTo upTo) {
            byId.clear(
                    bytes(upTo.id().value())
                            .map(id -> sharesUpTo(id, upTo.id().inclusive()))
                            .orElse(0),
                    count);
        }
    }

    /** What is hashed is the text that the column itself would have: {@code 1.50} for {@code 1.5}, if its scale is 2. */
    private void addShares(Type column, Type given, Column values, BitSet shares) {
        TextForm asGiven = TextForm.of(given);
        TextForm asStored = TextForm.of(column);
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                try {
                    byte[] text = Utf8.encode(asStored.format(asStored.parse(asGiven.format(values, row)), 0));
                    shares.set(KeyspaceIds.share(KeyspaceIds.of(text, 0, text.length), count));
                } catch (FreshetException unfit) {
                    // The column cannot hold the value, so no range does.
                }
            }
        }
    }

    /** How many of the first shares have an id below the bound. Bytes sort before all that they are the start of. */
    private int sharesUpTo(byte[] bound, boolean inclusive) {
        long id = KeyspaceIds.startingWith(bound);
        if (bound.length > Long.BYTES || (inclusive && bound.length == Long.BYTES)) {
            return KeyspaceIds.share(id, count) + 1;
        }
        return id == 0 ? 0 : KeyspaceIds.share(id - 1, count) + 1;
    }

    private Optional<byte[]> bytes(Expression constant) {
        BytesColumn value = (BytesColumn) evaluate.apply(constant);
        return value.isNull(0)
                ? Optional.empty()
                : Optional.of(Arrays.copyOfRange(value.bytes(), value.start(0), value.end(0)));
    }
}
