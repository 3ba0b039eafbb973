package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import reactor.core.publisher.Mono;

/** The routes of a kind of object that lives in a schema. */
abstract class RenamableRoutes<O extends CatalogObject, R extends Resource> extends ResourceRoutes<O, R> {
    static final String TO = "The new name. Without a schema, the object stays in its own.";

    RenamableRoutes(ObjectKind kind, Class<O> type, Catalogs catalogs) {
        super(kind, type, catalogs);
    }

    @Schema(description = "A new name.")
    record RenameRequest(@Required @Schema(description = TO) String to) {}

    @Operation(operationId = "renameObject", summary = "Rename the object")
    @Documented.Conditional
    @Documented.Unversioned
    @PostMapping(path = "/{name}/rename", consumes = MediaType.APPLICATION_JSON_VALUE)
    Mono<ResponseEntity<Outcome>> rename(
            @PathVariable("name") String name, @RequestBody RenameRequest rename, ServerHttpRequest request) {
        Fields body = new Fields();
        return write(Edit.rename(named(name), rename.to(), body), true, body, request);
    }
}
