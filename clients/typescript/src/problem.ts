import type { ErrorCode, FetchAPI, Middleware, Problem } from "./generated/index.js";

/** A failure that the server has explained. */
export class ProblemError extends Error {
  override readonly name = "ProblemError";
  readonly code: ErrorCode;

  constructor(readonly problem: Problem) {
    super(problem.hint === undefined ? problem.detail : `${problem.detail}. ${problem.hint}`);
    this.code = problem.code;
  }
}

/**
 * Throws each problem. Another failed answer, as from a proxy, becomes the generated `ResponseError`. This is no `post`
 * middleware, because that is given a copy of the response, which would keep all of a feed in memory.
 */
export function throwingProblems(send: FetchAPI): FetchAPI {
  return async (url, init) => {
    const response = await send(url, init);
    if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
      throw new ProblemError(await response.json());
    }
    return response;
  };
}

/** Otherwise the generated code wraps a problem in a `FetchError`. */
export const passProblemsOn: Middleware = {
  async onError({ error }) {
    if (error instanceof ProblemError) {
      throw error;
    }
  },
};
