package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;
import java.util.List;

/**
 * One entry of the registry.
 *
 * @param description one line for the reference page
 */
public record Definition(Signature signature, Slot result, String description, Implementation implementation) {
    /** Makes the kernel for one call. It refuses types that fit the signature but that it cannot work with. */
    @FunctionalInterface
    public interface Implementation {
        Kernel bind(List<Type> argumentTypes);
    }
}
