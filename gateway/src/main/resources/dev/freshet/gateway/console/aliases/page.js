import { h } from '../ui/dom.js';
import { label } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { emptyState } from '../ui/messages.js';
import { polled } from '../ui/polling.js';
import { relationId, tabAddress } from '../ui/routes.js';
import { readChanges, timeline } from './history.js';

const CHANGES_EACH = 5;

/** @param {AbortSignal} signal */
export function aliasesPage(signal) {
  return h('div', { class: 'document' },
    h('h1', {}, 'Aliases'),
    h('p', {}, 'What each alias stands for, and its latest swaps and failovers.'),
    polled(async () => panels(await readChanges(null, CHANGES_EACH, signal)), signal));
}

/** @param {import('./history.js').Change[]} changes */
function panels(changes) {
  if (changes.length === 0) {
    return h('section', { class: 'panel' },
      emptyState('No aliases', 'An alias is a name that can be swapped from one relation to another with no failed read.'));
  }
  return [...Map.groupBy(changes, relationId)].map(([id, own]) =>
    h('section', { class: 'panel' },
      h('h2', {}, icon('alias'), h('a', { href: tabAddress(id, 'history') }, label(own[0]))),
      timeline(own)));
}
