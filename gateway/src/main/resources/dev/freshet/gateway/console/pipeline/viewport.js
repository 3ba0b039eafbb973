// A window on something large, which scrolls, zooms and can be dragged.

import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

const ZOOM_STEP = 1.25;
const SCALES = { least: 0.2, leastByItself: 0.8, most: 1.6 };

export class Viewport {
  #content;
  #sheet = h('div', { class: 'sheet' });
  #window = h('div', { class: 'window', onpointerdown: event => this.#drag(event) }, this.#sheet);
  #size = { width: 1, height: 1 };
  #scale = 1;
  /** @type {number | undefined} Until the user zooms, the content fits the width as far as it stays legible. */
  #chosenScale;

  element = h('div', { class: 'viewport' },
    this.#window,
    h('div', { class: 'zoom' },
      this.#button('plus', 'Zoom in', () => this.#scale * ZOOM_STEP),
      this.#button('minus', 'Zoom out', () => this.#scale / ZOOM_STEP),
      this.#button('fit', 'Show all', () => Math.min(1, this.#fit('width'), this.#fit('height')))));

  /** @param {HTMLElement} content */
  constructor(content) {
    this.#content = content;
    this.#sheet.append(content);
    // Resizing within the observer's own call would be reported as a loop.
    new ResizeObserver(() => requestAnimationFrame(() => this.#apply())).observe(this.element);
  }

  /** @param {{width: number, height: number}} size of the content, unscaled */
  resize(size) {
    this.#size = size;
    this.#apply();
  }

  /** @param {HTMLElement | undefined} part comes to the middle, unless all of it is in sight */
  reveal(part) {
    const outer = this.#window.getBoundingClientRect();
    const inner = part?.getBoundingClientRect() ?? outer;
    if (inner.top < outer.top || inner.bottom > outer.bottom || inner.left < outer.left || inner.right > outer.right) {
      this.#window.scrollBy(
        (inner.left + inner.right - outer.left - outer.right) / 2,
        (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
    }
  }

  #apply() {
    this.#scale = this.#chosenScale ?? Math.max(SCALES.leastByItself, Math.min(1, this.#fit('width')));
    this.#content.style.scale = String(this.#scale);
    this.#sheet.style.width = `${Math.floor(this.#size.width * this.#scale)}px`;
    this.#sheet.style.height = `${Math.floor(this.#size.height * this.#scale)}px`;
  }

  /** @param {'width' | 'height'} side */
  #fit(side) {
    return (side === 'width' ? this.#window.clientWidth : this.#window.clientHeight) / this.#size[side];
  }

  /**
   * @param {'plus' | 'minus' | 'fit'} symbol
   * @param {string} title
   * @param {() => number} scale
   */
  #button(symbol, title, scale) {
    const zoom = () => {
      this.#chosenScale = Math.max(SCALES.least, Math.min(SCALES.most, scale()));
      this.#apply();
    };
    return h('button', { title, 'aria-label': title, onclick: zoom }, icon(symbol));
  }

  /** @param {PointerEvent} press A finger scrolls without help. */
  #drag(press) {
    if (press.pointerType !== 'mouse' || press.button !== 0 || /** @type {Element} */ (press.target).closest('a')) {
      return;
    }
    const held = new AbortController();
    const { signal } = held;
    addEventListener('pointermove', move => this.#window.scrollBy(-move.movementX, -move.movementY), { signal });
    addEventListener('pointerup', () => held.abort(), { signal });
    addEventListener('pointercancel', () => held.abort(), { signal });
  }
}
