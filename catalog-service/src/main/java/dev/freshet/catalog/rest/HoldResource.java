package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.media.Schema;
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
record HoldResource(
        @Required String name,

        @Required @Schema(description = "The subsources, views and aliases to keep readable.")
        List<String> relations,

        @Schema(
                description = TIME + " The default is the time that the hold has, or for a new one now.",
                types = {"integer", "string"})
        @Nullable
        Object time)
        implements Resource {
    static final String TIME = "Microseconds since 1970, or ISO 8601.";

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

    record AdvanceRequest(
            @Schema(
                    description = TIME + " The default is now.",
                    types = {"integer", "string"})
            @Nullable
            Object time) {}

    @RestController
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
