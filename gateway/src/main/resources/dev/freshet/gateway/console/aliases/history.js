// What aliases have stood for, newest first.

import { records } from '../api/sql.js';
import { highlighted } from '../sql/highlight.js';
import { sqlName } from '../sql/names.js';
import { h } from '../ui/dom.js';
import { moment } from '../ui/format.js';
import { emptyState } from '../ui/messages.js';
import { polled } from '../ui/polling.js';
import { editorAddress } from '../ui/routes.js';

/** @typedef {{schema: string, name: string, time: string, who: string | null, target: string, serving: string | null, number: string}} Change */

/**
 * The latest changes of each alias, counted from its creation.
 *
 * @param {import('../api/relations.js').Name | null} alias null for all of them
 * @param {number} most for each alias
 * @param {AbortSignal} signal
 * @returns {Promise<Change[]>}
 */
export function readChanges(alias, most, signal) {
  const sql = `SELECT * FROM (
      SELECT *, row_number() OVER (PARTITION BY schema, name ORDER BY time) AS number,
             count(*) OVER (PARTITION BY schema, name) AS changes
      FROM freshet.alias_history ${alias ? 'WHERE schema = $1 AND name = $2' : ''}) AS numbered
    WHERE number > changes - ${most} ORDER BY schema, name, number DESC`;
  return records(sql, alias ? [alias.schema, alias.name] : [], signal);
}

/**
 * @param {import('../api/relations.js').Name} alias
 * @param {AbortSignal} signal
 */
export function aliasHistory(alias, signal) {
  return polled(async () => {
    const changes = await readChanges(alias, 100, signal);
    return changes.length > 0 ? timeline(changes) : emptyState('No history that you may see');
  }, signal);
}

/** @param {Change[]} changes of one alias */
export function timeline(changes) {
  return h('ol', { class: 'timeline' }, changes.map((change, index) =>
    h('li', {},
      h('div', { class: 'what' },
        h('strong', {}, verb(change)),
        h('code', { class: 'target' }, highlighted(change.target)),
        change.serving && h('span', {}, 'serving ', h('code', {}, change.serving)),
        index === 0 && h('span', { class: 'badge good' }, 'current')),
      h('div', { class: 'when' },
        h('span', { title: `Time ${change.time}` }, moment(Number(change.time))),
        change.who && change.who !== 'failover' && h('span', {}, `by ${change.who}`),
        index > 0 && change.target !== changes[0].target
          && h('a', { href: editorAddress(`ALTER ALIAS ${sqlName(change)} SET ${change.target};`) }, 'Swap back…')))));
}

/** @param {Change} change */
function verb({ number, who }) {
  if (number === '1') {
    return 'Created for';
  }
  return who === 'failover' ? 'Failed over in' : 'Swapped to';
}
