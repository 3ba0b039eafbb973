// The inspector's small tabs.

import { records, runSql } from '../api/sql.js';
import { onPipeline } from '../pipeline/monitor.js';
import { progressBar, progressText, statusBadge } from '../pipeline/status.js';
import { codeBlock } from '../sql/highlight.js';
import { identifier, sqlName } from '../sql/names.js';
import { h, refill } from '../ui/dom.js';
import { count, rate } from '../ui/format.js';
import { listing } from '../ui/grid.js';
import { emptyState, notice } from '../ui/messages.js';
import { polled } from '../ui/polling.js';

/** @import {Tab} from './inspector.js' */

const COLUMNS = 'SELECT name, type FROM freshet.columns WHERE schema = $1 AND relation = $2 ORDER BY position';
const KEYWORDS = { source: 'SOURCE', subsource: 'SUBSOURCE', view: 'MATERIALIZED VIEW', alias: 'ALIAS' };

/** @type {Tab} */
export function columns(node, signal) {
  return polled(async () => {
    const rows = await records(COLUMNS, [node.schema, node.name], signal);
    return listing(['Column', 'Type'], rows.map(row => [h('code', {}, row.name), h('code', { class: 'type' }, row.type)]));
  }, signal);
}

/** @type {Tab} */
export function definition(node, signal) {
  const sql = `SHOW CREATE ${KEYWORDS[node.kind]} ${node.kind === 'source' ? identifier(node.name) : sqlName(node)}`;
  return polled(async () => codeBlock((await runSql({ sql }, signal)).rows.map(row => row[0]).join('\n')), signal);
}

/** @type {Tab} */
export function subsources(source, signal) {
  const element = h('div', { class: 'polled' });
  onPipeline(({ nodes }) => {
    const { outputs, facts, error } = nodes.get(source.id) ?? source;
    const rows = outputs.map(({ to }) => [
      h('a', { href: to.id }, to.label),
      to.table,
      statusBadge(to),
      to.progress ? h('span', {}, progressBar(to), progressText(to.progress)) : to.rows !== undefined && count(to.rows),
      to.rate !== undefined && rate(to.rate),
    ]);
    refill(element,
      !error && facts.last_error && notice(`The last error, at ${facts.last_error_at}: ${facts.last_error}`),
      rows.length > 0 ? listing(['Subsource', 'Upstream table', 'Status', 'Rows', 'Changes'], rows) : emptyState('No subsources'));
  }, signal);
  return element;
}
