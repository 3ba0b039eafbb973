package dev.freshet.catalog.rest;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import java.util.List;

/** An object's definition, as clients read and write it. Its {@code toString} shows no secret. */
@JsonInclude(JsonInclude.Include.NON_NULL)
interface Resource {
    String QUALIFIED = "The name, or schema.name, spelled exactly.";

    String name();

    ObjectKind objectKind();

    /** What makes an object of this definition. */
    List<Command> commands(Fields fields, IfTaken ifTaken);
}
