// Keeps a page of a relation's rows current. The feed says when to read it again, so the browser holds one page of a
// relation of any size, and the server does the sorting.

import { followChanges, readPage } from '../api/relations.js';
import { poll } from '../ui/polling.js';

/**
 * @import {Problem} from '../api/problem.js'
 * @import {ChangeLine, ColumnsLine, Page, Selection} from '../api/relations.js'
 * @typedef {object} Watcher
 * @property {(page: Page) => void} page
 * @property {(line: ColumnsLine) => void} columns
 * @property {(changes: ChangeLine[]) => void} changes those of one time
 * @property {(reason?: string) => void} gap some changes will not be told
 * @property {(problem: Problem) => void} problem another page follows if it passes
 */

const PAGE_ROWS = 100;
const PAGE_REST_MILLIS = 250;
const RESTART_MILLIS = 1000;
/** Beyond this the feed is left and joined again later, which spares both the browser and the server. */
const MOST_CHANGES_PER_SECOND = 2000;

/**
 * @param {Selection} selection
 * @param {Watcher} watcher
 * @param {AbortSignal} signal
 */
export function watchRows(selection, watcher, signal) {
  poll(async () => {
    const attempt = new AbortController();
    try {
      await follow(selection, watcher, AbortSignal.any([signal, attempt.signal]));
    } finally {
      attempt.abort();
      if (!signal.aborted) {
        watcher.gap();
      }
    }
  }, watcher.problem, { least: RESTART_MILLIS, most: RESTART_MILLIS }, signal);
}

/**
 * Returns if changes come too fast or the page goes out of sight.
 *
 * @param {Selection} selection
 * @param {Watcher} watcher
 * @param {AbortSignal} signal
 */
async function follow(selection, watcher, signal) {
  let page = await readPage(selection, { limit: PAGE_ROWS }, signal);
  watcher.page(page);
  let changedAt = page.time;
  poll(async () => {
    if (changedAt > page.time) {
      page = await readPage(selection, { limit: PAGE_ROWS, minTime: changedAt }, signal);
      watcher.page(page);
    }
  }, watcher.problem, { least: PAGE_REST_MILLIS }, signal);

  /** @type {ChangeLine[]} */
  let pending = [];
  let second = { start: performance.now(), changes: 0 };
  const flush = () => {
    if (pending.length > 0) {
      changedAt = pending[0].time;
      watcher.changes(pending);
      pending = [];
    }
  };
  for await (const line of followChanges(selection, page.time, signal)) {
    if (line.type === 'change') {
      pending.push(line);
      if (++second.changes > MOST_CHANGES_PER_SECOND) {
        watcher.gap('Too many changes to list');
        return;
      }
    } else if (line.type === 'columns') {
      flush();
      watcher.columns(line);
    } else {
      flush();
      if (document.hidden) {
        return;
      }
      if (performance.now() - second.start > 1000) {
        second = { start: performance.now(), changes: 0 };
      }
    }
  }
}
