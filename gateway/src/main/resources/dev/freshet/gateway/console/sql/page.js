// The SQL editor with its results.

import { Problem } from '../api/problem.js';
import { runSql } from '../api/sql.js';
import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { emptyState, notice, problemBox, waiting } from '../ui/messages.js';
import { onRoute } from '../ui/routes.js';
import { Browser } from './browser.js';
import { completion } from './completion.js';
import { Editor } from './editor.js';
import { result } from './result.js';

/** The text may hold a password, so like the token it goes with the tab. */
const DRAFT = 'freshet.sql';
const SHORTCUT = navigator.userAgent.includes('Mac') ? '⌘ Enter' : 'Ctrl Enter';

/** @param {AbortSignal} signal */
export function sqlPage(signal) {
  const editor = new Editor(sessionStorage.getItem(DRAFT) ?? '');
  const browser = new Browser(sql => editor.type(sql), signal);
  const asOf = h('input', { name: 'asOf', placeholder: 'now', size: 22, title: 'A time in microseconds, or in ISO 8601' });
  const cancel = h('button', { hidden: true, onclick: () => running?.abort() }, 'Cancel');
  const output = h('section', { class: 'output', 'aria-label': 'Result' },
    emptyState('Run a query or some catalog statements', 'If text is selected, only that runs. Tab completes a name.'));
  /** @type {AbortController | undefined} */
  let running;

  /** @param {boolean} dryRun */
  async function run(dryRun) {
    const { sql, start } = editor.statement();
    if (running || !sql.trim()) {
      return;
    }
    const text = editor.field.value;
    const began = performance.now();
    running = new AbortController();
    cancel.hidden = false;
    editor.clearFault();
    fill(output, waiting('Running…'));
    try {
      // Leaving the page must not cut a swap short, so only Cancel does.
      const answer = await runSql({ sql, dryRun, asOf: asOf.value.trim() || undefined }, running.signal);
      fill(output, dryRun && notice('This was a dry run. Nothing has changed.'), result(answer, (performance.now() - began) / 1000));
    } catch (failure) {
      const problem = Problem.of(failure);
      const offset = problem.position && start + [...sql].slice(0, problem.position - 1).join('').length;
      const place = offset !== undefined && text === editor.field.value && h('span', { class: 'place' }, editor.showFault(offset));
      fill(output, running.signal.aborted
        ? emptyState('Cancelled', 'Catalog statements may have taken effect before that.')
        : problemBox(problem, place));
    } finally {
      running = undefined;
      cancel.hidden = true;
    }
  }

  editor.field.addEventListener('input', () => sessionStorage.setItem(DRAFT, editor.field.value));
  const runOnShortcut = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey || event.target === asOf)) {
      event.preventDefault();
      run(false);
    }
  };
  // The editor has to be in the document to take the focus.
  queueMicrotask(() => onRoute(({ sql }) => {
    editor.field.focus();
    if (sql) {
      editor.type(sql, 0, editor.field.value.length);
      history.replaceState(null, '', '#/sql');
    }
  }, signal));

  return h('div', { class: 'workbench', onkeydown: runOnShortcut },
    browser.element,
    h('div', { class: 'work' },
      editor.element,
      completion(editor, () => browser.relations),
      h('div', { class: 'toolbar' },
        h('button', { class: 'primary', onclick: () => run(false) }, icon('run'), 'Run', h('kbd', {}, SHORTCUT)),
        h('button', { title: 'List what catalog statements would change', onclick: () => run(true) }, 'Dry run'),
        cancel,
        h('label', {}, 'As of', asOf)),
      output));
}
