// What a view shows in place of data, or above it.

import { h } from './dom.js';

/** @import {Child} from './dom.js' */

/**
 * @param {import('../api/problem.js').Problem} problem
 * @param {Child} [place] where in the SQL it is
 */
export function problemBox(problem, place) {
  return h('div', { class: 'message bad problem', role: 'alert' },
    h('div', { class: 'detail' }, problem.message),
    problem.hint && h('div', { class: 'hint' }, problem.hint),
    h('div', { class: 'code' }, h('code', {}, problem.code), place));
}

/** @param {string} text */
export function notice(text) {
  return h('div', { class: 'message warn notice' }, text);
}

/**
 * @param {string} title
 * @param {...Child} explanation
 */
export function emptyState(title, ...explanation) {
  return h('div', { class: 'empty' }, h('strong', {}, title), explanation.map(part => part && h('div', {}, part)));
}

export function waiting(text = 'Loading…') {
  return h('div', { class: 'empty waiting' }, text);
}
