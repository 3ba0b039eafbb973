// Splits SQL for colouring. It takes any text, however unfinished; only the server says what is valid.

import { KEYWORDS } from './keywords.js';

/** @typedef {{kind: string, text: string, start: number}} Token */

const TOKEN = new RegExp(Object.entries({
  comment: /--.*|\/\*[^]*?(?:\*\/|$)/,
  string: /[eE]'(?:[^'\\]+|\\[^]|'')*'?|'(?:[^']+|'')*'?|(?<tag>\$(?:[a-zA-Z_]\w*)?\$)[^]*?(?:\k<tag>|$)/,
  quoted: /"(?:[^"]+|"")*"?/,
  number: /\$\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/,
  word: /[\p{L}_][\p{L}\p{N}_$]*/u,
  space: /\s+/,
  symbol: /[^]/,
}).map(([kind, pattern]) => `(?<${kind}>${pattern.source})`).join('|'), 'gu');

/**
 * @param {string} sql
 * @returns {Token[]} whose texts add up to `sql`
 */
export function tokenize(sql) {
  return [...sql.matchAll(TOKEN)].map(({ 0: text, index, groups = {} }) => {
    const kind = Object.keys(groups).find(name => groups[name] !== undefined) ?? 'symbol';
    return { kind: kind === 'word' && KEYWORDS.has(text.toLowerCase()) ? 'keyword' : kind, text, start: index };
  });
}
