// The console's addresses. They are all in the fragment, so the server has one page to serve.

/**
 * @import {Name} from '../api/relations.js'
 * @typedef {{page: 'pipeline' | 'sql' | 'errors' | 'aliases', selected?: string, tab?: string, sql?: string}} Route
 */

/**
 * A node's id in the graph is also its address.
 *
 * @param {Name} relation
 */
export function relationId({ schema, name }) {
  return `#/relations?${new URLSearchParams({ schema, name })}`;
}

/** @param {string} name */
export function sourceId(name) {
  return `#/sources?${new URLSearchParams({ name })}`;
}

/**
 * @param {string} id
 * @param {string} tab
 */
export function tabAddress(id, tab) {
  return `${id}&tab=${tab}`;
}

/**
 * The editor with some text in it. A link never runs it.
 *
 * @param {string} sql
 */
export function editorAddress(sql) {
  return `#/sql?${new URLSearchParams({ sql })}`;
}

/**
 * Tells a listener the route now, and whenever it changes.
 *
 * @param {(route: Route) => void} listener
 * @param {AbortSignal} signal
 */
export function onRoute(listener, signal) {
  addEventListener('hashchange', () => listener(currentRoute()), { signal });
  listener(currentRoute());
}

/** @returns {Route} */
function currentRoute() {
  const [, path, query] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? [];
  const { schema = 'public', name = '', tab, sql } = Object.fromEntries(new URLSearchParams(query));
  switch (path) {
    case 'relations':
      return { page: 'pipeline', selected: relationId({ schema, name }), tab };
    case 'sources':
      return { page: 'pipeline', selected: sourceId(name), tab };
    case 'sql':
    case 'errors':
    case 'aliases':
      return { page: path, sql };
    default:
      return { page: 'pipeline' };
  }
}
