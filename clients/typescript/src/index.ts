export * from "./generated/index.js";
export type { Change, Update } from "./feed.js";
export { Freshet } from "./freshet.js";
export { ProblemError } from "./problem.js";
