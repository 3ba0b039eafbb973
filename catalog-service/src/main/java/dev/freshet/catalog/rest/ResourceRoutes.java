package dev.freshet.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.catalog.run.CatalogService;
import dev.freshet.catalog.transaction.ObjectNames;
import dev.freshet.catalog.transaction.Script;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.service.problem.ProblemResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;

/**
 * The routes that every kind of object has. In the OpenAPI document, each kind's own word takes the place of
 * {@code Object} and {@code object} in an operation's id and summary.
 *
 * @param <O> the object in the catalog
 * @param <R> its definition
 */
@ProblemResponse
abstract class ResourceRoutes<O extends CatalogObject, R extends Resource> {
    private final ObjectKind kind;
    private final Class<O> type;
    private final Catalogs catalogs;

    ResourceRoutes(ObjectKind kind, Class<O> type, Catalogs catalogs) {
        this.kind = kind;
        this.type = type;
        this.catalogs = catalogs;
    }

    @Schema(description = "All objects of a kind.")
    record ListOf<R>(
            @Required @Schema(description = "In the order of their names.")
            List<R> items) {}

    abstract R show(O object, Catalog catalog);

    /** The encrypted secret that the definition hides. The ETag changes with it. */
    String sealed(O object, Catalog catalog) {
        return "";
    }

    List<O> all(Catalog catalog) {
        return catalog.all(type);
    }

    final ObjectKind kind() {
        return kind;
    }

    /** Such as {@code aliases}. */
    private String collection() {
        return Objects.requireNonNull(getClass().getAnnotation(RequestMapping.class))
                .path()[0]
                .substring("/v1/".length());
    }

    final Optional<Version<R>> find(Catalog catalog, ObjectName name) {
        return all(catalog).stream()
                .filter(object -> ObjectNames.of(object).equals(name))
                .findAny()
                .map(object -> Version.of(show(object, catalog), sealed(object, catalog)));
    }

    @Operation(operationId = "listObjects", summary = "List the objects by name")
    @Documented.Unversioned
    @GetMapping
    Mono<ListOf<R>> list(ServerHttpRequest request) {
        Parameters.ofRead(request);
        return catalogs.live()
                .map(catalog -> new ListOf<>(all(catalog).stream()
                        .map(object -> show(object, catalog))
                        .sorted(Comparator.comparing(Resource::name))
                        .toList()));
    }

    @Operation(operationId = "getObject", summary = "Read the object's definition")
    @Documented.Versioned
    @GetMapping("/{name}")
    Mono<ResponseEntity<R>> get(@PathVariable("name") String name, ServerHttpRequest request) {
        Parameters.ofRead(request);
        ObjectName object = named(name);
        return catalogs.live()
                .map(catalog -> require(catalog, object))
                .map(version -> ResponseEntity.ok().eTag(version.etag()).body(version.definition()));
    }

    @Operation(
            operationId = "createObject",
            summary = "Create the object",
            description = "It does not wait for a new relation to load. A dry run answers 200.")
    @Documented.Terms
    @Documented.Creating
    @Documented.Unversioned
    @PostMapping(consumes = MediaType.APPLICATION_JSON_VALUE)
    Mono<ResponseEntity<Outcome>> create(@RequestBody R definition, ServerHttpRequest request) {
        Fields body = new Fields();
        return write(Edit.create(definition, body), false, body, request);
    }

    @Operation(
            operationId = "replaceObject",
            summary = "Create or replace the object",
            description =
                    "The body's name must be the path's. The same definition changes nothing, so this is safe to repeat. Another takes effect once it and its dependents are ready.")
    @Documented.Conditional
    @Documented.Versioned
    @Documented.Creating
    @PutMapping(path = "/{name}", consumes = MediaType.APPLICATION_JSON_VALUE)
    Mono<ResponseEntity<Outcome>> replace(
            @PathVariable("name") String name, @RequestBody R definition, ServerHttpRequest request) {
        Fields body = new Fields();
        Edit edit = Edit.replace(definition, body);
        if (!edit.object().equals(named(name))) {
            throw body.invalid("name", "must be the name in the path");
        }
        return write(edit, false, body, request);
    }

    @Operation(operationId = "deleteObject", summary = "Drop the object")
    @Documented.Conditional
    @Parameter(
            in = ParameterIn.QUERY,
            name = Parameters.CASCADE,
            description = "Also drop what depends on it.",
            schema = @Schema(type = "boolean"))
    @Documented.Unversioned
    @DeleteMapping("/{name}")
    Mono<ResponseEntity<Outcome>> delete(@PathVariable("name") String name, ServerHttpRequest request) {
        return write(
                Edit.delete(named(name), Parameters.ofWrite(request).flag(Parameters.CASCADE)),
                true,
                new Fields(),
                request);
    }

    final Mono<ResponseEntity<Outcome>> act(Action action, String name, ServerHttpRequest request) {
        return write(Edit.act(named(name), action), true, new Fields(), request);
    }

    final Mono<ResponseEntity<Outcome>> write(Edit edit, boolean mustExist, Fields body, ServerHttpRequest request) {
        CatalogService.Terms terms = Parameters.ofWrite(request).terms();
        Edits edits =
                new Edits(List.of(new Edits.Step(edit, this, Precondition.of(request.getHeaders()), body.position())));
        Script script = live -> {
            if (mustExist) {
                require(live, edit.object());
            }
            return edits.statementsFor(live);
        };
        return catalogs.run(script, terms, body)
                .map(done -> terms.dryRun() ? ResponseEntity.ok(Outcome.of(done)) : answer(edit.object(), done));
    }

    final ObjectName named(String name) {
        return JsonNames.parse(kind, name).orElseThrow(() -> notFound(kind.words() + " \"" + name + "\""));
    }

    /** The ETag is that of this transaction's own outcome, whatever has been committed since. */
    private ResponseEntity<Outcome> answer(ObjectName object, CatalogService.Done done) {
        Version<R> after = find(done.transaction().outcome().live(), object).orElse(null);
        if (after == null) {
            return ResponseEntity.ok(Outcome.of(done));
        }
        ResponseEntity.BodyBuilder answer =
                find(done.transaction().base().live(), object).isPresent()
                        ? ResponseEntity.ok()
                        : ResponseEntity.created(URI.create("/v1/" + collection() + "/"
                                + UriUtils.encode(after.definition().name(), UTF_8)));
        return answer.eTag(after.etag()).body(Outcome.of(done));
    }

    private Version<R> require(Catalog catalog, ObjectName object) {
        return find(catalog, object).orElseThrow(() -> notFound(object.toString()));
    }

    private static FreshetException notFound(String object) {
        return new FreshetException(ErrorCode.NOT_FOUND, object + " does not exist");
    }
}
