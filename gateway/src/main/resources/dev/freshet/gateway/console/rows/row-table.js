// A page of rows, in which whatever differs from the page before lights up.

import { arrange, fill, h } from '../ui/dom.js';
import { cell, heading } from '../ui/grid.js';

/** @import {ColumnsLine, Order, Row} from '../api/relations.js' */

export class RowTable {
  #head = h('tr');
  // A row that moves would otherwise light up again.
  #body = h('tbody', { onanimationend: event => event.target.classList.remove('added', 'changed') });
  /** @type {Omit<ColumnsLine, 'type'>} */
  #shape = { columns: [] };
  /** @type {Map<string, {row: Row, element: HTMLElement}> | undefined} */
  #shown;
  #onSort;

  element = h('table', { class: 'grid values' }, h('thead', {}, this.#head), this.#body);

  /** @param {(column: string) => void} onSort */
  constructor(onSort) {
    this.#onSort = onSort;
  }

  /**
   * Starts afresh, so that nothing on the next page lights up.
   *
   * @param {Omit<ColumnsLine, 'type'>} shape
   * @param {Order | null} order
   */
  reset(shape, order) {
    this.#shape = shape;
    this.#shown = undefined;
    fill(this.#head, shape.columns.map(column => {
      const element = heading(column, { onclick: () => this.#onSort(column.name) });
      if (order?.column === column.name) {
        element.ariaSort = order.descending ? 'descending' : 'ascending';
      }
      return element;
    }));
  }

  /** @param {Row[]} rows */
  show(rows) {
    const { columns, key } = this.#shape;
    const identifying = key?.length ? key : columns.map(column => column.name);
    const copies = new Map();
    const shown = new Map();
    for (const row of rows) {
      // A key need not be unique.
      const identity = JSON.stringify(identifying.map(name => row[name]));
      copies.set(identity, (copies.get(identity) ?? 0) + 1);
      const id = identity + copies.get(identity);
      shown.set(id, { row, element: this.#rowElement(row, this.#shown?.get(id)) });
    }
    this.#shown = shown;
    arrange(this.#body, [...shown.values()].map(entry => entry.element));
  }

  /**
   * @param {Row} row
   * @param {{row: Row, element: HTMLElement} | undefined} before
   */
  #rowElement(row, before) {
    const { columns } = this.#shape;
    if (!before) {
      return h('tr', { class: this.#shown && 'added' }, columns.map(column => cell(column, row[column.name] ?? null)));
    }
    columns.forEach((column, index) => {
      if (row[column.name] !== before.row[column.name]) {
        const changed = cell(column, row[column.name] ?? null);
        changed.classList.add('changed');
        before.element.children[index].replaceWith(changed);
      }
    });
    return before.element;
  }
}
