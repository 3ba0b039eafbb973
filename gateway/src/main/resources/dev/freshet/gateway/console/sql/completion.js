// Offers the names of relations and columns while a word is typed.

import { fill, h } from '../ui/dom.js';
import { identifier, sqlName } from './names.js';
import { tokenize } from './tokens.js';

/** @typedef {{text: string, note: string}} Offer */

const MOST = 8;
const SHORTEST_PREFIX = 2;

/**
 * @param {import('./editor.js').Editor} editor
 * @param {() => import('./browser.js').Relation[]} relations
 */
export function completion(editor, relations) {
  const { field } = editor;
  const list = h('ul', { class: 'completion', role: 'listbox', 'aria-label': 'Names' });
  /** @type {Offer[]} */
  let offers = [];
  let chosen = 0;
  let start = 0;

  /** @param {Offer[]} next */
  function show(next, index = 0) {
    offers = next;
    chosen = index;
    fill(list, offers.map((offer, at) =>
      h('li', { role: 'option', 'aria-selected': String(at === chosen), onmousedown: event => accept(offer, event) },
        h('code', {}, offer.text), h('span', {}, offer.note))));
  }

  /**
   * @param {Offer} offer
   * @param {Event} cause
   */
  function accept(offer, cause) {
    cause.preventDefault();
    editor.type(offer.text, start);
    show([]);
  }

  field.addEventListener('input', event => {
    const tokens = tokenize(field.value.slice(0, field.selectionStart));
    const word = tokens.at(-1);
    const typed = /** @type {InputEvent} */ (event).data?.length === 1;
    if (!typed || !word || !['word', 'keyword'].includes(word.kind) || word.text.length < SHORTEST_PREFIX) {
      return show([]);
    }
    const qualifier = tokens.at(-2)?.text === '.' ? tokens.at(-3)?.text : undefined;
    const bounds = editor.boundsOf((start = word.start));
    show(offersFor(word.text.toLowerCase(), qualifier, field.value, relations()));
    list.style.left = `${Math.max(0, Math.min(bounds.left, innerWidth - list.offsetWidth))}px`;
    list.style.top = `${bounds.bottom}px`;
  });
  field.addEventListener('keydown', event => {
    if (offers.length === 0) {
      return;
    }
    if (event.key === 'Tab') {
      accept(offers[chosen], event);
    } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      show(offers, (chosen + (event.key === 'ArrowDown' ? 1 : offers.length - 1)) % offers.length);
    } else if (event.key.length > 1 && event.key !== 'Shift') {
      show([]);
    }
  });
  field.addEventListener('blur', () => show([]));
  field.addEventListener('pointerdown', () => show([]));
  return list;
}

/**
 * The columns of the relations that the text names, and then relations.
 *
 * @param {string} prefix
 * @param {string | undefined} qualifier what stands before the dot, if the word follows one
 * @param {string} sql
 * @param {import('./browser.js').Relation[]} relations
 */
function offersFor(prefix, qualifier, sql, relations) {
  const words = new Set(tokenize(sql).map(token => (token.kind === 'quoted' ? token.text : token.text.toLowerCase())));
  const starts = (/** @type {string} */ name) => name.toLowerCase().startsWith(prefix);
  const columns = relations
    .filter(({ name }) => words.has(name) || words.has(identifier(name)))
    .flatMap(relation => relation.columns.filter(column => starts(column.name)))
    .map(column => ({ text: identifier(column.name), note: column.type }));
  const named = relations
    .filter(({ schema, name }) => (qualifier ? identifier(schema) === qualifier && starts(name) : starts(name) || (schema !== 'public' && starts(schema))))
    .map(relation => ({ text: qualifier ? identifier(relation.name) : sqlName(relation), note: relation.kind }));
  const distinct = new Map([...columns, ...named].map(offer => [offer.text, offer]));
  return distinct.has(prefix) ? [] : [...distinct.values()].slice(0, MOST);
}
