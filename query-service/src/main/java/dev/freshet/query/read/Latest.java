package dev.freshet.query.read;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function that remembers its value for the last instance that it was given, which most reads of one moment share. */
final class Latest<K, V> {
    private record Known<K, V>(K argument, V value) {}

    private final Function<K, V> function;
    private volatile @Nullable Known<K, V> known;

    Latest(Function<K, V> function) {
        this.function = function;
    }

    V get(K argument) {
        Known<K, V> last = known;
        if (last == null || last.argument() != argument) {
            last = new Known<>(argument, function.apply(argument));
            known = last;
        }
        return last.value();
    }
}
