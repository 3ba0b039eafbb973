package dev.freshet.catalog.rest;

import dev.freshet.catalog.run.CatalogService;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** The answer to every write. */
@Schema(description = "What a write did.")
record Outcome(
        @Required @Schema(description = "When it took effect. If nothing changed, the time of the catalog that it saw.")
        long time,

        @Required @Schema(description = "A line for each object that changed, or in a dry run would.")
        List<String> changes,

        @Required @Schema(description = "Sentences on what you should know, such as a table that was left out.")
        List<String> notices) {

    static Outcome of(CatalogService.Done done) {
        return new Outcome(
                done.result().time(),
                done.transaction().changes(),
                done.result().notices());
    }
}
