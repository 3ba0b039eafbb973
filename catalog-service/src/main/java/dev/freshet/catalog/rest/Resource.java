package dev.freshet.catalog.rest;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object's definition, as clients read and write it. Its {@code toString} shows no secret. */
@JsonInclude(JsonInclude.Include.NON_NULL)
interface Resource {
    String PLAIN = "The name, spelled exactly.";
    String QUALIFIED = "The name, or schema.name, spelled exactly.";

    String RETAIN =
            "How far back it can be read: a length of time such as 1 hour, forever, or default. Without it, a replacement keeps what it had.";

    String name();

    ObjectKind objectKind();

    /** A retention as a definition shows it. */
    static @Nullable String shown(Retention retain) {
        return retain.stated() == null ? null : retain.toString();
    }

    /** What makes an object of this definition. */
    List<Command> commands(Fields fields, IfTaken ifTaken);
}
