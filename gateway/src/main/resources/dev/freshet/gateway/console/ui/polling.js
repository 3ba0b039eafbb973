// Asking again and again, without loading a server that is slow already.

import { Problem } from '../api/problem.js';
import { currentToken } from '../api/token.js';
import { h, refill } from './dom.js';
import { emptyState, problemBox, waiting } from './messages.js';

/** A rest lasts this many times as long as the work before it, within the bounds. */
const REST_PER_WORK = 4;
const LONGEST_REST_MILLIS = 30_000;

/**
 * Runs a step until the signal, while the page is in sight.
 *
 * @param {() => Promise<void>} step
 * @param {(problem: Problem) => void} onProblem
 * @param {{least: number, most?: number}} restMillis between steps
 * @param {AbortSignal} signal
 */
export async function poll(step, onProblem, { least, most = LONGEST_REST_MILLIS }, signal) {
  while (!signal.aborted) {
    const start = performance.now();
    const token = currentToken();
    let answered = true;
    try {
      await step();
    } catch (failure) {
      answered = false;
      if (!signal.aborted) {
        onProblem(Problem.of(failure));
      }
    }
    // The time that a user takes to find a token says nothing about the server.
    const worked = answered && token === currentToken() ? performance.now() - start : 0;
    await delay(Math.max(least, Math.min(most, worked * REST_PER_WORK)));
    while (document.hidden) {
      await new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true }));
    }
  }
}

/**
 * An element that shows what `load` last gave, or why it failed.
 *
 * @param {() => Promise<import('./dom.js').Child | import('./dom.js').Child[]>} load
 * @param {AbortSignal} signal
 */
export function polled(load, signal) {
  const element = h('div', { class: 'polled' }, waiting());
  const explain = (/** @type {Problem} */ problem) =>
    refill(element, problem.status === 403 ? emptyState('Outside your scope', problem.message) : problemBox(problem));
  poll(async () => refill(element, await load()), explain, { least: 3000 }, signal);
  return element;
}

/** @param {number} millis */
function delay(millis) {
  return new Promise(resolve => setTimeout(resolve, millis));
}
