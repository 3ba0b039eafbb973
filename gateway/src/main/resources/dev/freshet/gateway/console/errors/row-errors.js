import { records } from '../api/sql.js';
import { h } from '../ui/dom.js';
import { count, label } from '../ui/format.js';
import { listing, preview } from '../ui/grid.js';
import { emptyState, notice } from '../ui/messages.js';
import { polled } from '../ui/polling.js';
import { relationId, tabAddress } from '../ui/routes.js';

const MOST = 200;

/**
 * The rows that fail now.
 *
 * @param {import('../api/relations.js').Name | null} relation null for all of them
 * @param {AbortSignal} signal
 */
export function rowErrors(relation, signal) {
  const sql = `SELECT schema, relation AS name, upstream_key, value, message, code, occurrences FROM freshet.errors
    ${relation ? 'WHERE schema = $1 AND relation = $2' : ''} ORDER BY 1, 2, 3, 4 LIMIT ${MOST + 1}`;
  const skipped = relation ? 1 : 0;
  return polled(async () => {
    const errors = await records(sql, relation ? [relation.schema, relation.name] : [], signal);
    if (errors.length === 0) {
      return emptyState('No row fails', 'A row whose value cannot be computed is listed here until it is mended upstream.');
    }
    return [
      errors.length > MOST && notice(`These are the first ${MOST}. Query freshet.errors for the rest.`),
      listing(['Relation', 'Upstream key', 'Value', 'Cause', 'Rows'].slice(skipped),
        errors.slice(0, MOST).map(error => describe(error).slice(skipped))),
    ];
  }, signal);
}

function describe(/** @type {any} */ error) {
  return [
    h('a', { href: tabAddress(relationId(error), 'errors') }, label(error)),
    error.upstream_key !== null && h('code', {}, preview(error.upstream_key)),
    error.value !== null && h('code', { class: 'bad' }, preview(error.value)),
    h('div', { class: 'cause' }, error.message, h('code', { class: 'type' }, error.code)),
    count(Number(error.occurrences)),
  ];
}
