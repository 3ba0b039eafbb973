// Names as SQL.

import { KEYWORDS } from './keywords.js';

/** @param {string} name */
export function identifier(name) {
  return /^[a-z_][a-z0-9_]*$/.test(name) && !KEYWORDS.has(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

/** @param {import('../api/relations.js').Name} relation */
export function sqlName({ schema, name }) {
  return schema === 'public' ? identifier(name) : `${identifier(schema)}.${identifier(name)}`;
}
