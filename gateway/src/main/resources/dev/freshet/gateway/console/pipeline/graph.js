// Draws the graph. Cards and links keep their elements from poll to poll, so focus and animations are not disturbed.

import { arrange, h, refill, svg } from '../ui/dom.js';
import { cardContents } from './card.js';
import { CARD, layOut, linkKey } from './layout.js';
import { lineage } from './model.js';
import { kindName, tone } from './status.js';
import { Viewport } from './viewport.js';

/** @import {Link, PipelineNode} from './model.js' */

export class Graph {
  #cardLayer = h('div');
  #linkLayer = svg('svg', { class: 'links', 'aria-hidden': 'true' });
  #viewport = new Viewport(h('div', { class: 'canvas' }, this.#linkLayer, this.#cardLayer));
  /** @type {Map<string, HTMLAnchorElement>} */
  #cards = new Map();
  /** @type {Map<string, SVGPathElement>} */
  #links = new Map();
  #shape = '';
  /** @type {ReturnType<typeof layOut> | undefined} */
  #layout;
  /** @type {PipelineNode['id'] | undefined} */
  #selectedId;

  element = this.#viewport.element;

  /**
   * @param {PipelineNode[]} nodes at least one, each after its inputs
   * @param {string | undefined} selectedId
   */
  draw(nodes, selectedId) {
    const shown = new Set(nodes);
    const links = nodes.flatMap(node => node.inputs).filter(link => shown.has(link.from));
    const shape = [...nodes.map(node => node.id), ...links.map(linkKey)].join('\n');
    if (shape !== this.#shape || !this.#layout) {
      this.#shape = shape;
      this.#layout = layOut(nodes);
      this.#viewport.resize(this.#layout);
    }
    const { corners, paths } = this.#layout;
    const selected = nodes.find(node => node.id === selectedId);
    const related = selected ? lineage([selected]) : shown;

    this.#cards = new Map(nodes.map(node => [node.id, this.#card(node, corners.get(node.id), related, selected)]));
    this.#links = new Map(links.map(link => [linkKey(link), this.#link(link, paths.get(linkKey(link)), related)]));
    arrange(this.#cardLayer, [...this.#cards.values()]);
    arrange(this.#linkLayer, [...this.#links.values()]);

    if (selected && selected.id !== this.#selectedId) {
      requestAnimationFrame(() => this.#viewport.reveal(this.#cards.get(selected.id)));
    }
    this.#selectedId = selected?.id;
  }

  /**
   * @param {PipelineNode} node
   * @param {import('./layout.js').Point | undefined} corner
   * @param {Set<PipelineNode>} related
   * @param {PipelineNode | undefined} selected
   */
  #card(node, corner, related, selected) {
    const card = this.#cards.get(node.id) ?? h('a', { href: node.id, draggable: 'false' });
    card.className = `card ${node.kind} is-${tone(node)}${related.has(node) ? '' : ' unrelated'}`;
    card.title = `${node.label} (${kindName(node)})${node.error ? `\n${node.error}` : ''}`;
    card.ariaCurrent = node === selected ? 'true' : null;
    Object.assign(card.style, { width: `${CARD.width}px`, height: `${CARD.height}px`, left: `${corner?.x}px`, top: `${corner?.y}px` });
    refill(card, cardContents(node));
    return card;
  }

  /**
   * @param {Link} link
   * @param {string | undefined} path
   * @param {Set<PipelineNode>} related
   */
  #link(link, path = '', related) {
    const { from, to, role } = link;
    const element = this.#links.get(linkKey(link)) ?? svg('path', { 'data-from': from.label, 'data-to': to.label });
    element.setAttribute('d', path);
    element.classList.toggle('standby', role === 'standby');
    element.classList.toggle('flowing', role !== 'standby' && Boolean((from.kind === 'source' ? to : from).rate));
    element.classList.toggle('unrelated', !related.has(from) || !related.has(to));
    return element;
  }
}
