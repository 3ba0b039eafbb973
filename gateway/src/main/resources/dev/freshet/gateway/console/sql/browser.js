// The relations and their columns, beside the editor.

import { records } from '../api/sql.js';
import { arrange, fill, h } from '../ui/dom.js';
import { label } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { emptyState, problemBox } from '../ui/messages.js';
import { poll } from '../ui/polling.js';
import { relationId } from '../ui/routes.js';
import { identifier, sqlName } from './names.js';

/** @typedef {{schema: string, name: string, kind: 'subsource' | 'view' | 'alias', columns: import('../api/sql.js').Column[]}} Relation */

const COLUMNS = `SELECT r.schema, r.name, r.kind, c.name AS column_name, c.type
  FROM freshet.relations r JOIN freshet.columns c ON c.schema = r.schema AND c.relation = r.name
  ORDER BY r.schema <> 'public', r.schema, r.name, c.position`;

export class Browser {
  #list = h('div');
  /** @type {Map<string, HTMLElement>} By all that an entry shows, so one that has not changed stays open. */
  #entries = new Map();
  #onPick;

  /** @type {Relation[]} */
  relations = [];
  element = h('aside', { class: 'browser' }, h('h2', {}, 'Relations'), this.#list);

  /**
   * @param {(sql: string) => void} onPick
   * @param {AbortSignal} signal
   */
  constructor(onPick, signal) {
    this.#onPick = onPick;
    poll(() => this.#read(signal), problem => fill(this.#list, problemBox(problem)), { least: 3000 }, signal);
  }

  /** @param {AbortSignal} signal */
  async #read(signal) {
    const columns = await records(COLUMNS, [], signal);
    this.relations = [...Map.groupBy(columns, row => relationId(row)).values()].map(rows => {
      const { schema, name, kind } = rows[0];
      return { schema, name, kind, columns: rows.map(row => ({ name: row.column_name, type: row.type })) };
    });
    this.#entries = new Map(this.relations.map(relation => {
      const key = JSON.stringify(relation);
      return [key, this.#entries.get(key) ?? this.#entry(relation)];
    }));
    arrange(this.#list, this.#entries.size > 0 ? [...this.#entries.values()] : [emptyState('None yet')]);
  }

  /** @param {Relation} relation */
  #entry(relation) {
    const pick = (/** @type {string} */ sql) => () => this.#onPick(sql);
    return h('details', {},
      h('summary', { title: label(relation) }, icon(relation.kind), h('span', { class: 'name' }, label(relation))),
      h('button', { class: 'all', onclick: pick(`SELECT * FROM ${sqlName(relation)} LIMIT 100;\n`) }, 'SELECT * …'),
      relation.columns.map(({ name, type }) =>
        h('button', { title: `${name} ${type}`, onclick: pick(identifier(name)) },
          h('span', { class: 'name' }, name), h('span', { class: 'type' }, type))));
  }
}
