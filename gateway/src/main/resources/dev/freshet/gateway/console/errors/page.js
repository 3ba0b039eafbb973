import { h } from '../ui/dom.js';
import { rowErrors } from './row-errors.js';

/** @param {AbortSignal} signal */
export function errorsPage(signal) {
  return h('div', { class: 'document' },
    h('h1', {}, 'Row errors'),
    h('p', {}, "A failing row fails the reads of its relation, unless that has on_error = 'skip'. Mend it upstream and it goes."),
    h('section', { class: 'panel' }, rowErrors(null, signal)));
}
