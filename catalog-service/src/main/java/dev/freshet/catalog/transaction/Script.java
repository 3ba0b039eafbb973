package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.sql.syntax.Statement;
import java.util.List;

/**
 * What a request asks of a catalog. It is asked again for every catalog on which the request is tried, so a precondition
 * that it checks holds for the one on which the request commits.
 */
@FunctionalInterface
public interface Script {
    /** The statements to run on what is live. There may be none. */
    List<Statement> statementsFor(Catalog live);

    /** The same statements, whatever the catalog holds. */
    static Script of(List<Statement> statements) {
        if (statements.isEmpty()) {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "the request holds no statement");
        }
        return live -> statements;
    }
}
