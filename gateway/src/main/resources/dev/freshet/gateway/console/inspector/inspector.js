// All about one source or relation.

import { aliasHistory } from '../aliases/history.js';
import { rowErrors } from '../errors/row-errors.js';
import { onPipeline } from '../pipeline/monitor.js';
import { kindName, statusBadge, tone } from '../pipeline/status.js';
import { liveRows } from '../rows/live-rows.js';
import { sqlName } from '../sql/names.js';
import { h, refill, slot } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { editorAddress, onRoute, tabAddress } from '../ui/routes.js';
import { facts } from './facts.js';
import { columns, definition, subsources } from './tabs.js';

/**
 * @import {PipelineNode} from '../pipeline/model.js'
 * @typedef {(node: PipelineNode, signal: AbortSignal) => HTMLElement} Tab
 */

/** @type {Record<PipelineNode['kind'], Record<string, Tab>>} */
const TABS = {
  source: { subsources, definition },
  subsource: { rows: liveRows, columns, errors: rowErrors, definition },
  view: { rows: liveRows, columns, errors: rowErrors, definition },
  alias: { rows: liveRows, columns, history: aliasHistory, definition },
};

/**
 * @param {PipelineNode} node
 * @param {AbortSignal} signal
 */
export function inspector(node, signal) {
  const tabs = TABS[node.kind];
  const names = Object.keys(tabs);
  const state = h('span', { class: 'state' });
  const figures = h('dl', { class: 'figure-list' });
  const trouble = h('div', { class: 'trouble' });
  const failing = h('span', { class: 'badge bad' });
  const links = names.map(name =>
    h('a', { href: tabAddress(node.id, name) }, name[0].toUpperCase() + name.slice(1), name === 'errors' && failing));
  const body = h('div', { class: 'tab-body' });
  const showTab = slot(body, signal);

  onPipeline(({ nodes }) => {
    const now = nodes.get(node.id) ?? node;
    refill(state, h('span', { class: 'kind' }, kindName(now)), statusBadge(now));
    refill(figures, facts(now));
    refill(trouble, now.error && h('div', { class: `message ${tone(now) === 'bad' ? 'bad' : 'warn'}` }, now.error));
    refill(failing, now.failingRows > 0 && count(now.failingRows));
  }, signal);
  onRoute(route => {
    const name = names.find(known => known === route.tab) ?? names[0];
    links.forEach((link, index) => (link.ariaCurrent = names[index] === name ? 'page' : null));
    showTab(name, life => tabs[name](node, life));
  }, signal);

  return h('div', { class: 'inspector' },
    h('header', {},
      h('h2', {}, icon(node.kind), h('span', { class: 'name' }, node.label), state),
      figures,
      h('div', { class: 'actions' },
        node.kind !== 'source' && h('a', { class: 'button', href: editorAddress(`SELECT * FROM ${sqlName(node)} LIMIT 100;`) }, 'Query'),
        h('a', { class: 'button quiet', href: '#/', title: 'Close', 'aria-label': 'Close' }, icon('close')))),
    trouble,
    h('nav', { class: 'tabs', 'aria-label': 'Details' }, links),
    body);
}
