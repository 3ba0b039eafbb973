import { h } from '../ui/dom.js';
import { counted, duration, rate } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { sparkline } from './sparkline.js';
import { kindName, NOTABLE_LAG_SECONDS, progressBar, progressText, statusBadge, tone } from './status.js';

/** @import {PipelineNode} from './model.js' */

/**
 * What a node's card in the graph says.
 *
 * @param {PipelineNode} node
 */
export function cardContents(node) {
  return [
    h('div', { class: 'title' }, icon(node.kind), name(node), remark(node)),
    h('div', { class: 'figures' },
      h('span', { class: 'size' }, size(node)),
      !node.progress && sparkline(node.recentRates),
      !node.progress && node.rate !== undefined && h('span', { class: node.rate > 0 ? 'rate' : 'rate idle' }, rate(node.rate))),
    progressBar(node),
  ];
}

/**
 * Versions of a table differ at the end of their names, so a long one is shortened in the middle.
 *
 * @param {PipelineNode} node
 */
function name(node) {
  const [, start, end] = /^(.{8,})([!-~]{3})$/s.exec(node.name) ?? [];
  return h('span', { class: 'name' }, h('span', {}, start ?? node.name), end);
}

/**
 * The one thing that most needs saying.
 *
 * @param {PipelineNode} node
 */
function remark(node) {
  if (tone(node) !== 'good') {
    return statusBadge(node);
  }
  if (node.failingRows > 0) {
    return h('span', { class: 'badge bad' }, counted(node.failingRows, 'error'));
  }
  if (node.lag !== undefined && node.lag >= NOTABLE_LAG_SECONDS) {
    return h('span', { class: 'badge warn' }, `lag ${duration(node.lag)}`);
  }
  return h('span', { class: 'kind' }, kindName(node));
}

/** @param {PipelineNode} node */
function size(node) {
  if (node.progress) {
    return progressText(node.progress);
  }
  if (node.kind === 'source') {
    return node.lag === undefined ? 'lag unknown' : `lag ${duration(node.lag)}`;
  }
  const schema = node.schema === 'public' ? undefined : node.schema;
  return [node.rows !== undefined && counted(node.rows, 'row'), schema].filter(Boolean).join(' · ');
}
