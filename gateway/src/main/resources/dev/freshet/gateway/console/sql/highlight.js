import { h } from '../ui/dom.js';
import { tokenize } from './tokens.js';

const COLOURED = new Set(['keyword', 'string', 'number', 'comment']);

/** @param {string} sql */
export function highlighted(sql) {
  return tokenize(sql).map(({ kind, text }) => piece(kind, text));
}

/** @param {string} sql */
export function codeBlock(sql) {
  return h('pre', { class: 'code-block' }, highlighted(sql));
}

/**
 * An element for each line.
 *
 * @param {string} sql
 * @param {number} [faultAt] the offset of a token to mark, or of the end if something is missing there
 */
export function highlightedLines(sql, faultAt = -1) {
  const lines = [h('div')];
  for (const { kind, text, start } of tokenize(sql)) {
    const faulty = faultAt >= start && faultAt < start + text.length;
    text.split('\n').forEach((part, index) => {
      if (index > 0) {
        lines.push(h('div'));
      }
      lines[lines.length - 1].append(faulty && index === 0 ? h('mark', {}, piece(kind, part)) : piece(kind, part));
    });
  }
  if (faultAt >= sql.length) {
    lines[lines.length - 1].append(h('mark'));
  }
  return lines;
}

/**
 * @param {string} kind
 * @param {string} text
 */
function piece(kind, text) {
  return COLOURED.has(kind) ? h('span', { class: `sql-${kind}` }, text) : text;
}
