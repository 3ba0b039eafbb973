// Rates, from how the counters move between polls.

import { servingInputs, total } from './model.js';

/** @import {Nodes, PipelineNode} from './model.js' */

const RATES_KEPT = 20;

/**
 * Gives each node its rate and its recent rates.
 *
 * @param {Nodes} nodes
 * @param {Nodes | undefined} earlier those of the poll before
 * @param {number} seconds since that poll
 */
export function measureRates(nodes, earlier, seconds) {
  for (const node of nodes.values()) {
    node.rate = node.kind === 'alias'
      ? total(servingInputs(node).map(input => input.rate))
      : counterRate(node, earlier?.get(node.id), seconds);
  }
  for (const node of nodes.values()) {
    if (node.kind === 'source') {
      node.rate = sourceRate(node);
    }
    const before = earlier?.get(node.id)?.recentRates ?? [];
    node.recentRates = node.rate === undefined ? before : [...before, node.rate].slice(-RATES_KEPT);
  }
}

/**
 * The first rows of a relation are no traffic, and a replaced relation counts from zero again.
 *
 * @param {PipelineNode} node
 * @param {PipelineNode | undefined} earlier
 * @param {number} seconds
 */
function counterRate(node, earlier, seconds) {
  if (node.changes === undefined || earlier?.changes === undefined || earlier.status === 'loading') {
    return undefined;
  }
  return node.changes < earlier.changes ? undefined : (node.changes - earlier.changes) / seconds;
}

/**
 * Several subsources of one table repeat its changes, so only the busiest counts.
 *
 * @param {PipelineNode} source
 */
function sourceRate(source) {
  const byTable = new Map();
  for (const { to } of source.outputs) {
    if (to.rate !== undefined) {
      byTable.set(to.table, Math.max(to.rate, byTable.get(to.table) ?? 0));
    }
  }
  return total([...byTable.values()]);
}
