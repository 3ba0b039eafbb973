// A plain text area, so that undo, input methods and screen readers work, over a coloured copy of its text.

import { fill, h } from '../ui/dom.js';
import { highlightedLines } from './highlight.js';

export class Editor {
  #copy = h('div', { class: 'copy', 'aria-hidden': 'true' });

  field = h('textarea', {
    'aria-label': 'SQL',
    placeholder: 'SELECT * FROM freshet.relations;',
    spellcheck: 'false',
    autocapitalize: 'off',
    autocomplete: 'off',
    oninput: () => this.#paint(),
  });
  element = h('div', { class: 'editor' }, h('div', { class: 'layers' }, this.#copy, this.field));

  /** @param {string} text */
  constructor(text) {
    this.field.value = text;
    this.#paint();
  }

  /** The selected text or else all of it, and the offset at which it starts. */
  statement() {
    const { value, selectionStart, selectionEnd } = this.field;
    const selected = value.slice(selectionStart, selectionEnd);
    return selected.trim() ? { sql: selected, start: selectionStart } : { sql: value, start: 0 };
  }

  /**
   * Replaces a range as typing would, so that it can be undone.
   *
   * @param {string} text
   */
  type(text, start = this.field.selectionStart, end = this.field.selectionEnd) {
    this.field.focus();
    this.field.setSelectionRange(start, end);
    // Deprecated, but nothing else joins the browser's undo history.
    if (!document.execCommand('insertText', false, text)) {
      this.field.setRangeText(text, start, end, 'end');
      this.field.dispatchEvent(new Event('input'));
    }
  }

  /**
   * Marks the token at an offset until the text changes, puts the caret there, and says where that is.
   *
   * @param {number} offset
   */
  showFault(offset) {
    this.#paint(offset);
    this.field.focus();
    this.field.setSelectionRange(offset, offset);
    this.#copy.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
    const lines = this.field.value.slice(0, offset).split('\n');
    return `line ${lines.length}, column ${[...lines[lines.length - 1]].length + 1}`;
  }

  clearFault() {
    this.#paint();
  }

  /**
   * Where the character at an offset is on the screen.
   *
   * @param {number} offset
   */
  boundsOf(offset) {
    const lines = this.field.value.slice(0, offset).split('\n');
    const line = this.#copy.children[lines.length - 1];
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    let rest = lines[lines.length - 1].length;
    for (let node = texts.nextNode(); node instanceof Text; node = texts.nextNode()) {
      if (rest < node.length) {
        const range = new Range();
        range.setStart(node, rest);
        range.setEnd(node, rest + 1);
        return range.getBoundingClientRect();
      }
      rest -= node.length;
    }
    return line.getBoundingClientRect();
  }

  /** @param {number} [faultAt] */
  #paint(faultAt) {
    fill(this.#copy, highlightedLines(this.field.value, faultAt));
  }
}
