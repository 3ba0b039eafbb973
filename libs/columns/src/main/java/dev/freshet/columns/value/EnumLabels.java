package dev.freshet.columns.value;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Finds an enum's labels by their bytes, without allocating. */
public final class EnumLabels {
    /** How the message about a label that the type lacks begins. */
    public static final String UNKNOWN = "invalid input value for enum ";

    private final Type type;
    private final BytesColumn labels;
    /** For each label, its position in the type. A former label has that of its successor. */
    private final int[] ranks;

    /** An open-addressed table, at most half full, of positions counted from 1. */
    private final int[] slots;

    public EnumLabels(Type type) {
        this.type = type;
        List<String> spellings = new ArrayList<>(type.labels());
        spellings.addAll(type.formerLabels().keySet());
        labels = BytesColumn.of(spellings.toArray(String[]::new));
        ranks = IntStream.range(0, spellings.size())
                .map(index -> index < type.labels().size()
                        ? index
                        : spellings.indexOf(type.currentLabel(spellings.get(index))))
                .toArray();
        slots = new int[Integer.highestOneBit(labels.size() + 1) * 4];
        for (int position = 0; position < labels.size(); position++) {
            slots[slotOf(labels.bytes(), labels.start(position), labels.end(position))] = position + 1;
        }
    }

    /** The label's position, from 0. Fails if the type has no such label. */
    public int position(byte[] bytes, int from, int to) {
        int entry = slots[slotOf(bytes, from, to)];
        if (entry == 0) {
            throw new FreshetException(ErrorCode.INVALID_VALUE, UNKNOWN + type + ": " + Excerpt.quote(bytes, from, to));
        }
        return ranks[entry - 1];
    }

    /** The slot that holds the label, or else the free one in which it belongs. */
    private int slotOf(byte[] bytes, int from, int to) {
        int hash = 0;
        for (int index = from; index < to; index++) {
            hash = 31 * hash + bytes[index];
        }
        int mask = slots.length - 1;
        int slot = hash & mask;
        while (slots[slot] != 0) {
            int position = slots[slot] - 1;
            if (Arrays.equals(bytes, from, to, labels.bytes(), labels.start(position), labels.end(position))) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
