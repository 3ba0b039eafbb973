// The graph, and below it the node that is selected.

import { inspector } from '../inspector/inspector.js';
import { arrange, h, refill, slot } from '../ui/dom.js';
import { emptyState, waiting } from '../ui/messages.js';
import { editorAddress, onRoute } from '../ui/routes.js';
import { Graph } from './graph.js';
import { lineage } from './model.js';
import { onPipeline } from './monitor.js';
import { summary } from './summary.js';

const FIRST_SOURCE = "CREATE SOURCE shop FROM POSTGRES 'postgresql://app:secret@localhost/shop' FOR ALL TABLES;";

/** @param {AbortSignal} signal */
export function pipelinePage(signal) {
  const graph = new Graph();
  const figures = h('dl', { class: 'figure-list summary' });
  const search = h('input', { type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name', oninput: draw });
  const stage = h('section', { class: 'stage', 'aria-label': 'Graph' }, waiting());
  const details = h('section', { class: 'details', 'aria-label': 'Selection' });
  const showDetails = slot(details, signal);
  /** @type {import('./monitor.js').Pipeline | undefined} */
  let pipeline;
  /** @type {string | undefined} */
  let selectedId;

  function draw() {
    if (!pipeline) {
      return;
    }
    const all = [...pipeline.nodes.values()];
    const wanted = search.value.trim().toLowerCase();
    const matching = lineage(all.filter(node => node.label.toLowerCase().includes(wanted)));
    refill(figures, summary(pipeline));
    if (matching.size > 0) {
      arrange(stage, [graph.element]);
      graph.draw(all.filter(node => matching.has(node)), selectedId);
    } else {
      refill(stage, all.length > 0 ? emptyState('No name matches') : nothingYet());
    }
    const selected = pipeline.nodes.get(selectedId ?? '');
    // A name can pass from one kind to another, as when a table goes behind an alias.
    showDetails(`${selectedId} ${selected?.kind}`, life => (selected ? inspector(selected, life) : selectedId && gone()));
  }

  onRoute(route => {
    selectedId = route.selected;
    draw();
  }, signal);
  onPipeline(latest => {
    pipeline = latest;
    draw();
  }, signal);
  return h('div', { class: 'pipeline' }, h('div', { class: 'toolbar' }, figures, search), stage, details);
}

function nothingYet() {
  return emptyState('Nothing to show yet',
    'Sources, and the relations that you may read, appear here as soon as they exist.',
    h('a', { class: 'button primary', href: editorAddress(FIRST_SOURCE) }, 'Create a source'));
}

function gone() {
  return emptyState('There is nothing of that name', 'It may have been dropped or renamed, or be outside your scope.');
}
