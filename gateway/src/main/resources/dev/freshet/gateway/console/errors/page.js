import { h } from '../ui/dom.js';
import { rowErrors } from './row-errors.js';

/** @param {AbortSignal} signal */
export function errorsPage(signal) {
  return h('div', { class: 'document' },
    h('h1', {}, 'Row errors'),
    h('p', {}, "Rows that cannot be computed. Until they are mended upstream, reads of their relation fail unless it has on_error = 'skip'."),
    h('section', { class: 'panel' }, rowErrors(null, signal)));
}
