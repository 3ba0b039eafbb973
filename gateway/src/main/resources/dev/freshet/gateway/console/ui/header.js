// The bar above every page.

import { currentToken, signOut } from '../api/token.js';
import { onOutage, onPipeline } from '../pipeline/monitor.js';
import { h, refill } from './dom.js';
import { count } from './format.js';
import { onRoute } from './routes.js';

const TITLES = { pipeline: 'Pipeline', sql: 'SQL', errors: 'Row errors', aliases: 'Aliases' };

/** @param {AbortSignal} signal */
export function header(signal) {
  const failing = h('span', { class: 'badge bad' });
  const links = Object.entries(TITLES).map(([page, title]) =>
    h('a', { href: `#/${page}` }, title, page === 'errors' && failing));
  const connection = h('span', { class: 'connection' }, 'Connecting');
  const leave = h('button', { class: 'quiet', hidden: true, onclick: signOut }, 'Sign out');

  onRoute(({ page }) => {
    links.forEach(link => (link.ariaCurrent = link.hash === `#/${page}` ? 'page' : null));
    document.title = `${TITLES[page]} · Freshet`;
  }, signal);
  onPipeline(({ failingRows }) => refill(failing, failingRows > 0 && count(failingRows)), signal);
  onOutage(problem => {
    connection.className = `connection ${problem ? 'bad' : 'good'}`;
    refill(connection, problem ? 'Not updating' : 'Live');
    leave.hidden = currentToken() === null;
  }, signal);

  return h('header', { class: 'top' },
    h('a', { class: 'brand', href: '#/' }, h('img', { src: 'console/icon.svg', alt: '' }), 'Freshet'),
    h('nav', { class: 'tabs', 'aria-label': 'Pages' }, links),
    h('div', { class: 'tools' }, connection, h('a', { class: 'button quiet', href: 'docs' }, 'API'), leave));
}

/** @param {AbortSignal} signal */
export function outageBanner(signal) {
  const banner = h('div', { class: 'outage', role: 'status' });
  onOutage(problem => refill(banner, problem && `${problem.message}. What you see may be out of date.`), signal);
  return banner;
}
