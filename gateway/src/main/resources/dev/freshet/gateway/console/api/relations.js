// The routes of one relation: a page of its rows, and its feed.

import { request } from './http.js';
import { Problem } from './problem.js';

/**
 * @import {Column, Value} from './sql.js'
 * @typedef {{schema: string, name: string}} Name
 * @typedef {Record<string, Value>} Row
 * @typedef {{column: string, operator: string, value: string}} Filter
 * @typedef {{column: string, descending: boolean}} Order
 * @typedef {{relation: Name, filters: Filter[], order: Order | null}} Selection
 * @typedef {{rows: Row[], next: string | null, time: number, notices: string[]}} Page
 * @typedef {{type: 'columns', columns: Column[], key?: string[]}} ColumnsLine
 * @typedef {{type: 'change', time: number, diff: number, row: Row}} ChangeLine
 * @typedef {ColumnsLine | ChangeLine | {type: 'progress', time: number}} Line
 */

/**
 * @param {Selection} selection
 * @param {{limit: number, minTime?: number}} options
 * @param {AbortSignal} signal
 * @returns {Promise<Page>}
 */
export async function readPage(selection, options, signal) {
  const { order } = selection;
  const sorted = order && { order: `"${order.column.replace(/["\\]/g, '\\$&')}".${order.descending ? 'desc' : 'asc'}` };
  return (await request(address(selection, 'rows', { ...options, ...sorted }), { signal })).json();
}

/**
 * The lines of a feed, for as long as the caller takes them. It throws when the feed ends.
 *
 * @param {Selection} selection
 * @param {number} after
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Line>}
 */
export async function* followChanges(selection, after, signal) {
  const headers = { Accept: 'application/x-ndjson' };
  const response = await request(address(selection, 'changes', { after }), { headers, signal });
  for await (const text of lines(response)) {
    const line = JSON.parse(text);
    if (line.type === 'error') {
      throw new Problem(line.problem);
    }
    yield line;
  }
  throw new Problem({ code: 'no_answer', detail: 'the server closed the feed' });
}

/** @param {Response} response */
async function* lines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const parts = piece.value.split('\n');
      parts[0] = unfinished + parts[0];
      unfinished = parts.pop() ?? '';
      yield* parts.filter(Boolean);
    }
  } finally {
    // It fails if the stream has, which the caller is being told already.
    reader.cancel().catch(() => {});
  }
}

/**
 * @param {Selection} selection
 * @param {string} route
 * @param {Record<string, string | number>} fields
 */
function address({ relation, filters }, route, fields) {
  const query = [
    ...Object.entries({ format: 'text', ...fields }),
    ...filters.map(({ column, operator, value }) => [`where.${column}`, `${operator}.${value}`]),
  ];
  const name = encodeURIComponent(`${relation.schema}.${relation.name}`);
  return `v1/relations/${name}/${route}?${query.map(pair => pair.map(encodeURIComponent).join('=')).join('&')}`;
}
