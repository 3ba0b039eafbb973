import {
  type FeedLine,
  FetchError,
  type FollowChangesRequest,
  type RelationsApi,
  ResponseError,
  type ResultColumn,
} from "./generated/index.js";
import { lines } from "./lines.js";
import { ProblemError } from "./problem.js";

/** `diff` copies of a row are added, or removed if it is negative. */
export interface Change {
  diff: number;
  row: Record<string, any>;
}

/** All changes since the update before. With them applied in order, a copy is the relation at `time`. */
export interface Update {
  time: number;
  columns: ResultColumn[];
  key: string[];
  changes: Change[];
}

const PASSING_STATUSES = [429, 502, 503, 504];
const MOST_RETRIES = 12;
const FIRST_PAUSE_MILLIS = 100;
const LONGEST_PAUSE_MILLIS = 10_000;

export async function* follow(
  relations: RelationsApi,
  request: FollowChangesRequest,
  signal?: AbortSignal,
): AsyncGenerator<Update> {
  let start = request;
  let connected = false;
  for (let retries = 0; ; retries++) {
    try {
      const response = await relations.followChangesRaw(start, { signal });
      connected = true;
      for await (const update of updates(response.raw)) {
        retries = 0;
        start = { ...request, after: update.time, asOf: undefined, lastEventID: undefined };
        yield update;
        if (update.time >= (request.until ?? Infinity)) {
          return;
        }
      }
      throw new FetchError(new Error("the server ended the feed"), "the feed was cut off");
    } catch (failure) {
      signal?.throwIfAborted();
      // A feed that never began most likely has the wrong address.
      if (!connected || !mayPass(failure) || retries >= MOST_RETRIES) {
        throw failure;
      }
    }
    await pause(Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS * 2 ** retries) * (0.5 + Math.random() / 2), signal);
  }
}

async function* updates(response: Response): AsyncGenerator<Update> {
  let columns: ResultColumn[] = [];
  let key: string[] = [];
  let changes: Change[] = [];
  for await (const line of lines<FeedLine>(response)) {
    switch (line.type) {
      case "columns":
        columns = line.columns!;
        key = line.key!;
        break;
      case "change":
        changes.push({ diff: line.diff!, row: line.row! });
        break;
      case "progress":
        yield { time: line.time!, columns, key, changes };
        changes = [];
        break;
      case "error":
        // The token has expired. The next connection may have a new one.
        if (line.problem!.status === 401) {
          return;
        }
        throw new ProblemError(line.problem!);
    }
  }
}

function mayPass(failure: unknown): boolean {
  if (failure instanceof ProblemError) {
    return PASSING_STATUSES.includes(failure.problem.status);
  }
  if (failure instanceof ResponseError) {
    return PASSING_STATUSES.includes(failure.response.status);
  }
  // A body whose connection breaks fails with a TypeError.
  return failure instanceof FetchError || failure instanceof TypeError;
}

/** Ends early if the signal aborts. */
function pause(millis: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, millis);
    signal?.addEventListener("abort", end);
  });
}
