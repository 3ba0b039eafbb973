// The cells of a table of values.

import { h } from './dom.js';

/** @import {Column, Value} from '../api/sql.js' */

const NUMBER = /^(smallint|integer|bigint|numeric(\(.*\))?|real|double precision)$/;
const PREVIEW_LENGTH = 80;

/**
 * @param {Column} column
 * @param {import('./dom.js').Attributes} [sorting] makes the heading a button
 */
export function heading(column, sorting) {
  const text = [h('span', { class: 'name' }, column.name), h('span', { class: 'type' }, column.type)];
  return h('th', { scope: 'col', class: NUMBER.test(column.type) && 'number' }, sorting ? h('button', sorting, text) : text);
}

/**
 * A number is always shown with all its digits. Long text is cut short until it is opened.
 *
 * @param {Column} column
 * @param {Value} value
 */
export function cell(column, value) {
  const numeric = NUMBER.test(column.type);
  return h('td', { class: numeric && 'number' }, numeric && value !== null ? value : preview(value));
}

/** @param {Value} value */
export function preview(value) {
  if (value === null) {
    return h('span', { class: 'null' }, 'NULL');
  }
  if (value.length <= PREVIEW_LENGTH && !value.includes('\n')) {
    return value;
  }
  const start = [...value.slice(0, PREVIEW_LENGTH)].slice(0, PREVIEW_LENGTH - 1).join('').split('\n')[0];
  const whole = h('span', { class: 'whole' });
  const open = () => {
    whole.textContent = value;
    shortened.replaceWith(whole);
  };
  const shortened = h('span', {}, start, h('button', { class: 'more', 'aria-label': 'Show the whole value', onclick: open }, '…'));
  return shortened;
}

/**
 * A table of the console's own making.
 *
 * @param {string[]} headings
 * @param {import('./dom.js').Child[][]} rows
 */
export function listing(headings, rows) {
  return h('div', { class: 'scroll' },
    h('table', { class: 'grid listing' },
      h('thead', {}, h('tr', {}, headings.map(text => h('th', { scope: 'col' }, text)))),
      h('tbody', {}, rows.map(row => h('tr', {}, row.map((content, index) => h('td', { 'data-heading': headings[index] }, content)))))));
}
