import { h } from '../ui/dom.js';
import { duration, moment } from '../ui/format.js';
import { cell, heading } from '../ui/grid.js';
import { emptyState, notice } from '../ui/messages.js';

/** @import {Answer} from '../api/sql.js' */

const ROWS_AT_ONCE = 200;

/**
 * @param {Answer} answer
 * @param {number} seconds that it took
 */
export function result(answer, seconds) {
  const { columns, rows, time, notices } = answer;
  return [
    h('div', { class: 'outcome', role: 'status' },
      columns.length > 0 && h('strong', {}, `${rows.length.toLocaleString('en')} row${rows.length === 1 ? '' : 's'}`),
      h('span', {}, duration(seconds)),
      h('span', {}, 'at ', h('code', {}, String(time)), ` (${moment(time)})`)),
    ...notices.map(notice),
    body(answer),
  ];
}

/** @param {Answer} answer */
function body({ columns, rows }) {
  if (columns.length === 0) {
    return emptyState('Done', 'Every later read sees the change.');
  }
  if (columns.length === 1 && columns[0].name === 'QUERY PLAN') {
    return h('pre', { class: 'code-block scroll' }, rows.map(row => row[0]).join('\n'));
  }
  const shown = h('tbody');
  const more = h('button', { class: 'show-more', onclick: showMore });
  function showMore() {
    const next = rows.slice(shown.children.length, shown.children.length + ROWS_AT_ONCE);
    shown.append(...next.map(row => h('tr', {}, columns.map((column, index) => cell(column, row[index])))));
    more.textContent = `Show more (${(rows.length - shown.children.length).toLocaleString('en')} left)`;
    more.hidden = shown.children.length === rows.length;
  }
  showMore();
  return h('div', { class: 'scroll' },
    h('table', { class: 'grid values' }, h('thead', {}, h('tr', {}, columns.map(column => heading(column)))), shown),
    more);
}
