import { h } from '../ui/dom.js';
import { count, duration, rate } from '../ui/format.js';
import { total } from './model.js';
import { NOTABLE_LAG_SECONDS, tone } from './status.js';

/**
 * The figures above the graph. Those that are unknown, or zero and of no interest, are left out.
 *
 * @param {import('./monitor.js').Pipeline} pipeline
 */
export function summary({ nodes, failingRows }) {
  const all = [...nodes.values()];
  const sources = all.filter(node => node.kind === 'source');
  const lags = all.map(node => node.lag).filter(lag => lag !== undefined);
  const worstLag = Math.max(...lags);
  const incoming = total(sources.map(source => source.rate).filter(known => known !== undefined));
  const loading = all.filter(node => node.status === 'loading').length;
  const troubled = all.filter(node => ['bad', 'warn'].includes(tone(node))).length;
  return [
    sources.length > 0 && figure('Sources', count(sources.length)),
    figure('Relations', count(all.length - sources.length)),
    incoming !== undefined && figure('Changes in', rate(incoming)),
    lags.length > 0 && figure('Worst lag', duration(worstLag), worstLag >= NOTABLE_LAG_SECONDS && 'warn'),
    loading > 0 && figure('Loading', count(loading), 'busy'),
    troubled > 0 && figure('Need attention', count(troubled), 'bad'),
    failingRows > 0 && figure('Row errors', count(failingRows), 'bad'),
  ];
}

/**
 * One entry of a `<dl class="figure-list">`.
 *
 * @param {string} name
 * @param {string} value
 * @param {string | false} [valueTone]
 */
export function figure(name, value, valueTone) {
  return h('div', {}, h('dt', {}, name), h('dd', { class: valueTone }, value));
}
