// POST /v1/sql. Values always come as text, since a JavaScript number would round a bigint or a numeric.

import { request } from './http.js';

/**
 * @typedef {string | null} Value
 * @typedef {{name: string, type: string}} Column
 * @typedef {{columns: Column[], rows: Value[][], time: number, notices: string[]}} Answer
 */

/**
 * @param {{sql: string, params?: string[], asOf?: string, dryRun?: boolean}} fields
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function runSql(fields, signal) {
  const response = await request('v1/sql', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Accept: 'application/json' },
    body: JSON.stringify({ ...fields, format: 'text' }),
    signal,
  });
  return response.json();
}

/**
 * A query's rows, each by the names of its columns.
 *
 * @param {string} sql
 * @param {string[]} params
 * @param {AbortSignal} signal
 * @returns {Promise<any[]>}
 */
export async function records(sql, params, signal) {
  const { columns, rows } = await runSql({ sql, params }, signal);
  return rows.map(row => Object.fromEntries(columns.map((column, index) => [column.name, row[index]])));
}
