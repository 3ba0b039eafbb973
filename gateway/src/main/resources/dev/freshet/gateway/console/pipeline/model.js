// Turns the rows of the system relations into a graph. A reader with a scope gets only some rows, so any link may dangle.

import { label } from '../ui/format.js';
import { relationId, sourceId } from '../ui/routes.js';

/**
 * @typedef {object} PipelineNode
 * @property {string} id
 * @property {'source' | 'subsource' | 'view' | 'alias'} kind
 * @property {string} schema empty for a source
 * @property {string} name
 * @property {string} label
 * @property {string} status
 * @property {string | null} error
 * @property {Link[]} inputs
 * @property {Link[]} outputs
 * @property {string} [variety] the kind of a source, or of an alias's target
 * @property {string} [table] a subsource's upstream table
 * @property {{loaded: number, estimated?: number}} [progress]
 * @property {number} [rows]
 * @property {number} [changes] a counter, from which rates come
 * @property {number} [upper] the time up to which it is complete
 * @property {number} [lag] in seconds behind upstream
 * @property {number} [rate] in rows added or removed per second
 * @property {number[]} recentRates
 * @property {number} failingRows
 * @property {Record<string, string | null>} facts its row in the system relation
 *
 * @typedef {{from: PipelineNode, to: PipelineNode, role?: string}} Link
 * @typedef {Map<string, PipelineNode>} Nodes by id, each after its inputs
 * @typedef {Record<'sources' | 'relations' | 'dependencies' | 'aliases', any[]>} SystemRows
 */

/**
 * @param {SystemRows} rows
 * @returns {Nodes}
 */
export function buildGraph({ sources, relations, dependencies, aliases }) {
  const all = [...sources.map(sourceNode), ...relations.map(relationNode)];
  const nodes = new Map(all.sort((a, b) => a.label.localeCompare(b.label)).map(node => [node.id, node]));
  for (const row of dependencies) {
    const to = nodes.get(relationId(row));
    const input = { schema: row.input_schema, name: row.input };
    const from = nodes.get(row.source === null ? relationId(input) : sourceId(row.source));
    if (to?.kind === 'subsource') {
      to.table = [input.schema, input.name].filter(Boolean).join('.');
    }
    if (from && to) {
      const link = { from, to };
      from.outputs.push(link);
      to.inputs.push(link);
    }
  }
  for (const row of aliases) {
    const alias = nodes.get(relationId(row));
    const member = relationId({ schema: row.member_schema, name: row.member });
    if (alias) {
      alias.variety = row.kind;
      alias.inputs.filter(link => link.from.id === member).forEach(link => (link.role = row.role));
    }
  }
  const ordered = inputsFirst(nodes.values());
  ordered.forEach(derive);
  return new Map(ordered.map(node => [node.id, node]));
}

/**
 * The inputs whose changes reach a node now.
 *
 * @param {PipelineNode} node
 */
export function servingInputs(node) {
  return node.inputs.filter(link => link.role !== 'standby').map(link => link.from);
}

/**
 * Some nodes, with all that they read and all that reads them.
 *
 * @param {PipelineNode[]} nodes
 */
export function lineage(nodes) {
  const behind = new Set(nodes);
  const ahead = new Set(nodes);
  behind.forEach(node => node.inputs.forEach(link => behind.add(link.from)));
  ahead.forEach(node => node.outputs.forEach(link => ahead.add(link.to)));
  return new Set([...behind, ...ahead]);
}

/**
 * The sum of some figures, if there are any and all are known.
 *
 * @param {(number | undefined)[]} figures
 */
export function total(figures) {
  const known = figures.filter(figure => figure !== undefined);
  return known.length > 0 && known.length === figures.length ? known.reduce((sum, figure) => sum + figure) : undefined;
}

/** @param {PipelineNode} node whose inputs are done */
function derive(node) {
  const inputs = servingInputs(node);
  if (node.kind === 'alias' && node.variety !== 'history') {
    node.rows = total(inputs.map(input => input.rows));
  }
  const lags = inputs.map(input => input.lag).filter(lag => lag !== undefined);
  if (lags.length > 0 && node.upper !== undefined) {
    const inputsUpper = Math.min(...inputs.map(input => input.upper ?? 0));
    node.lag = Math.max(...lags) + Math.max(0, inputsUpper - node.upper) / 1e6;
  }
}

/** @param {Iterable<PipelineNode>} nodes */
function inputsFirst(nodes) {
  const seen = new Set();
  /** @type {PipelineNode[]} */
  const ordered = [];
  /** @param {PipelineNode} node */
  const visit = node => {
    if (!seen.has(node)) {
      seen.add(node);
      node.inputs.forEach(link => visit(link.from));
      ordered.push(node);
    }
  };
  [...nodes].forEach(visit);
  return ordered;
}

/** @returns {PipelineNode} */
function sourceNode(/** @type {any} */ row) {
  const id = sourceId(row.name);
  return { ...common(row), id, kind: 'source', schema: '', label: row.name, variety: row.kind, lag: figure(row.lag_seconds) };
}

/** @returns {PipelineNode} */
function relationNode(/** @type {any} */ row) {
  return {
    ...common(row),
    id: relationId(row),
    kind: row.kind,
    schema: row.schema,
    label: label(row),
    rows: row.status === 'loading' ? undefined : figure(row.row_count),
    changes: figure(row.change_count),
    upper: figure(row.upper),
  };
}

function common(/** @type {any} */ row) {
  return {
    name: row.name,
    status: row.status,
    error: row.error,
    progress: row.loaded_rows === null ? undefined : { loaded: Number(row.loaded_rows), estimated: figure(row.estimated_rows) },
    inputs: [],
    outputs: [],
    recentRates: [],
    failingRows: 0,
    facts: row,
  };
}

/** @param {string | null} text */
function figure(text) {
  return text === null ? undefined : Number(text);
}
