// The latest changes of a relation, newest first.

import { h } from '../ui/dom.js';
import { timeOfDay } from '../ui/format.js';
import { preview } from '../ui/grid.js';

/** @import {ChangeLine, ColumnsLine} from '../api/relations.js' */

const KEPT = 60;

export class ChangeLog {
  #list = h('ol');

  element = h('aside', { class: 'change-log' }, h('h3', {}, 'Changes'), this.#list);

  /**
   * A removal and an addition that have a key to themselves are shown as one update.
   *
   * @param {ChangeLine[]} changes of one time
   * @param {Omit<ColumnsLine, 'type'>} shape
   */
  add(changes, { columns, key = [] }) {
    const names = columns.map(column => column.name);
    const groups = [...Map.groupBy(changes, change => JSON.stringify(key.map(name => change.row[name]))).values()]
      .flatMap(group => (group.length === 2 && group[0].diff === -1 && group[1].diff === 1 ? [group] : group.map(one => [one])));
    for (const [first, second] of groups.slice(-KEPT)) {
      this.#prepend(second ? update(first, second, names, key) : single(first, names));
    }
  }

  /**
   * Marks that changes are missing between those above and those below.
   *
   * @param {string} [reason] given if that is certain
   */
  gap(reason) {
    const newest = this.#list.firstElementChild;
    if (newest ? !newest.matches('.gap') : reason) {
      this.#prepend(h('li', { class: 'gap' }, reason ?? 'Changes may be missing here'));
    }
  }

  /** @param {HTMLElement} entry */
  #prepend(entry) {
    this.#list.prepend(entry);
    this.#list.children[KEPT]?.remove();
  }
}

/**
 * @param {ChangeLine} change
 * @param {string[]} names
 */
function single({ time, diff, row }, names) {
  const sign = (diff > 0 ? '+' : '−') + (Math.abs(diff) === 1 ? '' : Math.abs(diff));
  return entry(diff > 0 ? 'insert' : 'delete', sign, time, names.map(name => field(name, preview(row[name]))));
}

/**
 * @param {ChangeLine} removal
 * @param {ChangeLine} addition
 * @param {string[]} names
 * @param {string[]} key
 */
function update({ row: before }, { time, row }, names, key) {
  return entry('update', '~', time, [
    ...key.map(name => field(name, preview(row[name]))),
    ...names.filter(name => before[name] !== row[name])
      .map(name => field(name, h('del', {}, preview(before[name])), ' → ', h('ins', {}, preview(row[name])))),
  ]);
}

/**
 * @param {string} kind
 * @param {string} sign
 * @param {number} time
 * @param {HTMLElement[]} fields
 */
function entry(kind, sign, time, fields) {
  return h('li', { class: kind },
    h('span', { class: 'sign', title: kind }, sign),
    h('span', { class: 'fields' }, fields),
    h('time', { title: `Time ${time}` }, timeOfDay(time)));
}

/**
 * @param {string} name
 * @param {...import('../ui/dom.js').Child} value
 */
function field(name, ...value) {
  return h('span', {}, h('span', { class: 'name' }, name), ' ', value);
}
