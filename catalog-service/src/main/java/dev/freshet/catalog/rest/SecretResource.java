package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A secret, whose value is written and never read. */
@Schema(name = "SecretDefinition", description = "A value that is written and never read.")
record SecretResource(
        @Required @Schema(description = PLAIN) String name,

        @Schema(
                description = "The secret. Give this or file.",
                format = "password",
                accessMode = Schema.AccessMode.WRITE_ONLY)
        @Nullable
        String value,

        @Schema(description = "A file in the secrets folder that holds it.", accessMode = Schema.AccessMode.WRITE_ONLY)
        @Nullable
        String file)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.SECRET;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        fields.onlyIf(value == null, "file", file, "without a value");
        return List.of(
                file == null
                        ? new Command.CreateSecret(name, fields.given("value", value), ifTaken)
                        : new Command.CreateSecretFromFile(name, file, ifTaken));
    }

    @Override
    public String toString() {
        return "secret " + name;
    }

    @RestController
    @Tag(name = "secrets")
    @RequestMapping(path = "/v1/secrets", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends ResourceRoutes<Secret, SecretResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.SECRET, Secret.class, catalogs);
        }

        @Override
        SecretResource show(Secret secret, Catalog catalog) {
            return new SecretResource(secret.name(), null, null);
        }

        @Override
        String sealed(Secret secret, Catalog catalog) {
            return secret.sealed();
        }
    }
}
