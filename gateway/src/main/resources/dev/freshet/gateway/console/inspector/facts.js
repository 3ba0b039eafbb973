import { progressText } from '../pipeline/status.js';
import { figure } from '../pipeline/summary.js';
import { bytes, count, duration, moment, rate } from '../ui/format.js';

/**
 * The figures that are known of a node.
 *
 * @param {import('../pipeline/model.js').PipelineNode} node
 */
export function facts(node) {
  const row = node.facts;
  return [
    node.progress && figure('Loaded', progressText(node.progress), 'busy'),
    node.rows !== undefined && figure('Rows', count(node.rows)),
    node.rate !== undefined && figure('Changes', rate(node.rate)),
    node.lag !== undefined && figure('Lag', duration(node.lag)),
    row.bytes && figure('Stored', bytes(Number(row.bytes))),
    row.retained_log_bytes && figure('Log held upstream', bytes(Number(row.retained_log_bytes))),
    row.since && figure('Readable since', moment(Number(row.since))),
    node.table && figure('Upstream table', node.table),
    row.url && figure('Address', row.url),
  ];
}
