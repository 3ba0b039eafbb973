package dev.freshet.client;

import dev.freshet.client.model.ErrorCode;
import dev.freshet.client.model.Problem;

/** A failure that the server has explained. */
public final class ProblemException extends RuntimeException {
    private final transient Problem problem;

    ProblemException(Problem problem) {
        super(problem.getHint() == null ? problem.getDetail() : problem.getDetail() + ". " + problem.getHint());
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }

    public ErrorCode code() {
        return problem.getCode();
    }
}
