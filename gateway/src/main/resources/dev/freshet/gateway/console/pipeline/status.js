// How a node's state is put into words and colours.

import { h } from '../ui/dom.js';
import { count } from '../ui/format.js';

/** @import {PipelineNode} from './model.js' */

/** @type {Record<string, string>} */
const TONES = { ready: 'good', running: 'good', paused: 'warn', resyncing: 'warn', failed: 'bad', failing: 'bad' };
/** @type {Record<string, string>} */
const VARIETIES = { postgres: 'PostgreSQL', mysql: 'MySQL', kafka: 'Kafka', all: 'alias · all', any: 'alias · any', history: 'alias · history' };

/** An idle source shows up to 3 seconds. */
export const NOTABLE_LAG_SECONDS = 10;

/** @param {PipelineNode} node */
export function tone(node) {
  return TONES[node.status] ?? 'busy';
}

/** @param {PipelineNode} node */
export function kindName(node) {
  return VARIETIES[node.variety ?? ''] ?? node.kind;
}

/** @param {PipelineNode} node */
export function statusBadge(node) {
  return h('span', { class: `badge status ${tone(node)}` }, node.status);
}

/** @param {NonNullable<PipelineNode['progress']>} progress */
export function progressText({ loaded, estimated }) {
  return estimated === undefined || estimated < loaded ? `${count(loaded)} rows` : `${count(loaded)} of ~${count(estimated)}`;
}

/**
 * A bar while a node is loading. It has no value while the size is unknown.
 *
 * @param {PipelineNode} node
 */
export function progressBar({ status, progress }) {
  const share = progress?.estimated ? Math.min(1, progress.loaded / progress.estimated) : undefined;
  return (progress || status === 'loading') && h('progress', { value: share, 'aria-label': 'Rows loaded' });
}
