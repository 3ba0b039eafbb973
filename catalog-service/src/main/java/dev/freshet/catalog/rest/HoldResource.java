package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A named hold. */
@Schema(name = "HoldDefinition", description = "Keeps relations readable at a time.")
record HoldResource(
        @Required @Schema(description = PLAIN) String name,

        @Required @Schema(description = "The subsources, views and aliases to keep readable.")
        List<String> relations,

        @Schema(
                description = "The time to keep. The default is the time that the hold has, or for a new one now.",
                implementation = Long.class)
        @Nullable
        Object time)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.HOLD;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        return List.of(new Command.CreateHold(
                fields.name("name", name),
                fields.some("relations", relations, fields::qualified),
                fields.time("time", time),
                ifTaken));
    }

    @Schema(description = "A hold's new time.")
    record AdvanceRequest(
            @Schema(description = "The default is now.", implementation = Long.class) @Nullable
            Object time) {}

    @RestController
    @Tag(name = "holds")
    @RequestMapping(path = "/v1/holds", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends ResourceRoutes<Hold, HoldResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.HOLD, Hold.class, catalogs);
        }

        @Override
        HoldResource show(Hold hold, Catalog catalog) {
            return new HoldResource(
                    hold.name(),
                    hold.names(catalog).stream().map(JsonNames::format).toList(),
                    hold.time());
        }

        @Operation(operationId = "advanceHold", summary = "Move the hold to a later time")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/advance")
        Mono<ResponseEntity<Outcome>> advance(
                @PathVariable("name") String name,
                @RequestBody(required = false) @Nullable AdvanceRequest advance,
                ServerHttpRequest request) {
            Fields body = new Fields();
            return write(
                    Edit.advance(named(name), body.time("time", advance == null ? null : advance.time())),
                    true,
                    body,
                    request);
        }
    }
}
