import { svg } from './dom.js';

const PATHS = {
  source: 'M3 4c0-2.7 10-2.7 10 0s-10 2.7-10 0v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0',
  subsource: 'M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13',
  view: 'M12 4.5V3H4l4.5 5L4 13h8v-1.5',
  alias: 'M2.5 5.5h10M10 3l2.5 2.5L10 8M13.5 10.5h-10M6 8l-2.5 2.5L6 13',
  close: 'M4 4l8 8M12 4l-8 8',
  run: 'M5 3.5v9L12.5 8z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  fit: 'M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3',
};

/** @param {keyof PATHS} name */
export function icon(name) {
  return svg('svg', { class: `icon ${name}`, viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
}
