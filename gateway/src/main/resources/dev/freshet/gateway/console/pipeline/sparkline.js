import { svg } from '../ui/dom.js';

const HEIGHT = 20;

/**
 * A small chart of recent rates, the newest at the right. There is none until something has happened.
 *
 * @param {number[]} rates
 */
export function sparkline(rates) {
  const peak = Math.max(...rates);
  if (rates.length < 2 || peak === 0) {
    return null;
  }
  const line = rates.map((rate, index) => `${index} ${(HEIGHT - (rate / peak) * (HEIGHT - 2)).toFixed(1)}`).join('L');
  return svg('svg', { class: 'sparkline', viewBox: `0 0 ${rates.length - 1} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    svg('path', { class: 'area', d: `M${line}V${HEIGHT}H0Z` }),
    svg('path', { class: 'line', d: `M${line}` }));
}
