// Builds filters of the kind that the rows route and the feed both take.

import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** @import {Filter} from '../api/relations.js' */

/** @type {Record<string, string>} */
const OPERATORS = { eq: '=', neq: '≠', lt: '<', lte: '≤', gt: '>', gte: '≥', ilike: 'ilike', is: 'is' };

export class FilterBar {
  #column = h('select', { 'aria-label': 'Column' });
  #operator = h('select', { 'aria-label': 'Operator' },
    Object.entries(OPERATORS).map(([value, symbol]) => h('option', { value }, symbol)));
  #value = h('input', { 'aria-label': 'Value', placeholder: 'value', size: 12 });
  #chips = h('span', { class: 'chips' });
  #onChange;

  /** @type {Filter[]} */
  filters = [];
  element = h('form', { class: 'filter-bar', onsubmit: event => this.#add(event) },
    this.#column, this.#operator, this.#value, h('button', {}, 'Filter'), this.#chips);

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {import('../api/sql.js').Column[]} columns */
  offer(columns) {
    const chosen = this.#column.value;
    fill(this.#column, columns.map(({ name }) => h('option', { value: name, selected: name === chosen }, name)));
  }

  /** @param {SubmitEvent} event */
  #add(event) {
    event.preventDefault();
    this.#set([...this.filters, { column: this.#column.value, operator: this.#operator.value, value: this.#value.value }]);
    this.#value.value = '';
  }

  /** @param {Filter[]} filters */
  #set(filters) {
    this.filters = filters;
    fill(this.#chips, filters.map(filter =>
      h('button', { type: 'button', class: 'chip', title: 'Remove this filter', onclick: () => this.#set(filters.filter(other => other !== filter)) },
        `${filter.column} ${OPERATORS[filter.operator]} ${filter.value}`, icon('close'))));
    this.#onChange();
  }
}
