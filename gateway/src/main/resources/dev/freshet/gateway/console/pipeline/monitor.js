// Polls the system relations, once for all that is on the screen.

import { Problem } from '../api/problem.js';
import { records } from '../api/sql.js';
import { poll } from '../ui/polling.js';
import { relationId } from '../ui/routes.js';
import { buildGraph } from './model.js';
import { measureRates } from './rates.js';

/** @typedef {{nodes: import('./model.js').Nodes, failingRows: number}} Pipeline */

const GRAPH_REST_MILLIS = { least: 1500, most: 6000 };
const ERRORS_REST_MILLIS = { least: 5000 };
const OVERDUE_MILLIS = 10_000;
const FAILING_ROWS = 'SELECT schema, relation AS name, sum(occurrences) AS failing FROM freshet.errors GROUP BY 1, 2';

const events = new EventTarget();
/** @type {Pipeline | undefined} */
let pipeline;
/** @type {Problem | null} */
let outage = null;
/** @type {Map<string, number>} */
let failingById = new Map();
let measuredAt = 0;

/** @param {AbortSignal} signal */
export function startMonitor(signal) {
  poll(() => readGraph(signal), reportOutage, GRAPH_REST_MILLIS, signal);
  // The last counts stay if this fails. The page of row errors says why it does.
  poll(() => readFailingRows(signal), () => {}, ERRORS_REST_MILLIS, signal);
}

/**
 * Tells a listener the pipeline as soon as it is known, and after each poll.
 *
 * @param {(pipeline: Pipeline) => void} listener
 * @param {AbortSignal} signal
 */
export function onPipeline(listener, signal) {
  const tell = () => pipeline && listener(pipeline);
  events.addEventListener('pipeline', tell, { signal });
  tell();
}

/**
 * Tells a listener after each poll why it failed, or null.
 *
 * @param {(problem: Problem | null) => void} listener
 * @param {AbortSignal} signal
 */
export function onOutage(listener, signal) {
  events.addEventListener('outage', () => listener(outage), { signal });
}

/** @param {AbortSignal} signal */
async function readGraph(signal) {
  const overdue = setTimeout(reportOutage, OVERDUE_MILLIS, new Problem({ code: 'no_answer', detail: 'Freshet is slow to answer' }));
  const [sources, dependencies, aliases, [relations, now]] = await Promise.all([
    permitted('SELECT * FROM freshet.sources', signal),
    permitted('SELECT * FROM freshet.dependencies', signal),
    permitted('SELECT * FROM freshet.aliases', signal),
    permitted('SELECT * FROM freshet.relations', signal).then(rows => /** @type {const} */ ([rows, performance.now()])),
  ]).finally(() => clearTimeout(overdue));
  const nodes = buildGraph({ sources, relations, dependencies, aliases });
  measureRates(nodes, pipeline?.nodes, (now - measuredAt) / 1000);
  measuredAt = now;
  publish(nodes);
  reportOutage(null);
}

/** @param {AbortSignal} signal */
async function readFailingRows(signal) {
  failingById = new Map((await permitted(FAILING_ROWS, signal)).map(row => [relationId(row), Number(row.failing)]));
  if (pipeline) {
    publish(pipeline.nodes);
  }
}

/** @param {import('./model.js').Nodes} nodes */
function publish(nodes) {
  nodes.forEach(node => (node.failingRows = failingById.get(node.id) ?? 0));
  pipeline = { nodes, failingRows: [...nodes.values()].reduce((sum, node) => sum + node.failingRows, 0) };
  events.dispatchEvent(new Event('pipeline'));
}

/** @param {Problem | null} problem */
function reportOutage(problem) {
  outage = problem;
  events.dispatchEvent(new Event('outage'));
}

/**
 * What a token may not read is left out of the picture.
 *
 * @param {string} sql
 * @param {AbortSignal} signal
 */
async function permitted(sql, signal) {
  try {
    return await records(sql, [], signal);
  } catch (failure) {
    if (failure instanceof Problem && failure.status === 403) {
      return [];
    }
    throw failure;
  }
}
