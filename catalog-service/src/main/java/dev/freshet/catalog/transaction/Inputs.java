package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.command.Command;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.store.database.ConflictException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a request needs besides a catalog: sealed secrets, descriptions of upstreams, history. They are remembered, so that
 * running the request again on a newer catalog asks no upstream twice. For one thread at a time.
 */
public final class Inputs {
    private final UnaryOperator<String> seal;
    private final UnaryOperator<String> open;
    private final UnaryOperator<String> readFile;
    private final Map<String, String> files = new HashMap<>();
    private final Map<Command, String> sealed = new HashMap<>();
    private final Map<DescribeRequest, Description> descriptions = new HashMap<>();

    private @Nullable Past past;

    public Inputs(UnaryOperator<String> seal, UnaryOperator<String> open, UnaryOperator<String> readFile) {
        this.readFile = readFile;
        this.seal = seal;
        this.open = open;
    }

    public void supply(DescribeRequest request, Description description) {
        descriptions.put(request, description);
    }

    public void supply(Past known) {
        past = known;
    }

    /** The past of a catalog. If another's was supplied, the request must start again. */
    Past past(Catalog catalog) {
        if (past == null || past.catalog().time() != catalog.time()) {
            throw new ConflictException("the catalog has changed since its history was read");
        }
        return past;
    }

    /** For when an upstream has changed since it was asked. */
    public void forgetDescriptions() {
        descriptions.clear();
    }

    String secretFile(String name) {
        return files.computeIfAbsent(name, readFile);
    }

    Optional<Description> description(DescribeRequest request) {
        return Optional.ofNullable(descriptions.get(request));
    }

    /** Whether a secret has a value. One that cannot be opened has none, so it can be replaced. */
    boolean holds(Secret secret, String value) {
        try {
            return open.apply(secret.sealed()).equals(value);
        } catch (FreshetException unreadable) {
            return false;
        }
    }

    /** The sealed form of the one secret that a command holds. */
    String seal(Command command, String secret) {
        return sealed.computeIfAbsent(command, unused -> seal.apply(secret));
    }
}
