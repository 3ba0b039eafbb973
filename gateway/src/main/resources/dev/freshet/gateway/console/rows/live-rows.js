// A relation's rows as they change, beside the changes themselves.

import { fill, h, refill } from '../ui/dom.js';
import { counted, timeOfDay } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { notice, problemBox, waiting } from '../ui/messages.js';
import { ChangeLog } from './change-log.js';
import { FilterBar } from './filter-bar.js';
import { RowTable } from './row-table.js';
import { watchRows } from './watch.js';

/** @import {ColumnsLine, Name, Order, Page} from '../api/relations.js' */

/**
 * @param {Name} relation
 * @param {AbortSignal} signal
 */
export function liveRows(relation, signal) {
  const table = new RowTable(sortBy);
  const log = new ChangeLog();
  const filterBar = new FilterBar(start);
  const messages = h('div', {}, waiting('Waiting for the rows…'));
  const extent = h('span', { class: 'extent' });
  const pause = h('button', { onclick: () => (watching.signal.aborted ? start() : stop()) });
  let watching = new AbortController();
  /** @type {Order | null} */
  let order = null;

  /** @param {string} column Ascending, then descending, then by the key again. */
  function sortBy(column) {
    if (order?.column !== column) {
      order = { column, descending: false };
    } else {
      order = order.descending ? null : { column, descending: true };
    }
    start();
  }

  function stop() {
    watching.abort();
    log.gap();
    fill(pause, icon('run'), 'Resume');
  }

  function start() {
    stop();
    watching = new AbortController();
    fill(pause, icon('pause'), 'Pause');
    /** @type {ColumnsLine | undefined} */
    let shape;
    /** @type {Page | undefined} */
    let page;
    const draw = () => {
      if (shape && page) {
        table.show(page.rows);
        refill(messages, page.notices.map(notice));
        refill(extent, `${page.next ? 'First ' : ''}${counted(page.rows.length, 'row')} at ${timeOfDay(page.time)} UTC`);
      }
    };
    watchRows({ relation, filters: filterBar.filters, order }, {
      page(latest) {
        page = latest;
        draw();
      },
      columns(latest) {
        if (!shape) {
          shape = latest;
          table.reset(shape, order);
          filterBar.offer(shape.columns);
          draw();
        } else if (JSON.stringify([latest.columns, latest.key]) !== JSON.stringify([shape.columns, shape.key])) {
          // After a swap, the page at hand has the old columns.
          start();
        }
      },
      changes: changes => shape && log.add(changes, shape),
      gap: reason => log.gap(reason),
      problem(problem) {
        refill(messages, problemBox(problem));
        if (problem.code === 'unknown_name' && order) {
          order = null;
          start();
        }
      },
    }, AbortSignal.any([signal, watching.signal]));
  }

  start();
  return h('div', { class: 'live-rows' },
    h('div', { class: 'rows' },
      h('div', { class: 'toolbar' }, filterBar.element, extent, pause),
      messages,
      h('div', { class: 'scroll' }, table.element)),
    log.element);
}
