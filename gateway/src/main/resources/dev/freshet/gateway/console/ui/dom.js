// The only place that makes elements. A string is always a text node or an attribute's value, and is never parsed.

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 *     A function under `onclick` listens to `click`. False, null and undefined leave the attribute out.
 * @typedef {(signal: AbortSignal) => Child} View Makes something to show, which keeps itself current until the signal.
 */

/** @type {WeakMap<Node, Node>} */
const asDrawn = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return equip(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return equip(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Replaces an element's children.
 *
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (child) {
      parent.append(child);
    }
  }
}

/**
 * As {@link fill}, but a child that is drawn as before stays, with whatever the user has selected or opened in it.
 *
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function refill(parent, ...children) {
  arrange(parent, [...h('div', {}, ...children).childNodes].map((node, index) => {
    const shown = parent.childNodes[index];
    if (node.isEqualNode(asDrawn.get(shown) ?? null)) {
      return shown;
    }
    asDrawn.set(node, node.cloneNode(true));
    return node;
  }));
}

/**
 * Makes some nodes the children of an element, and leaves alone those that are in their place.
 *
 * @param {Element} parent
 * @param {Node[]} nodes
 */
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  [...parent.childNodes].filter(node => !wanted.has(node)).forEach(node => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

/**
 * Gives a function that shows one view at a time in an element. A view stays for as long as its key does.
 *
 * @param {Element} parent
 * @param {AbortSignal} signal
 * @returns {(key: unknown, view: View) => void}
 */
export function slot(parent, signal) {
  /** @type {{key: unknown, life: AbortController} | undefined} */
  let shown;
  signal.addEventListener('abort', () => shown?.life.abort());
  return (key, view) => {
    if (!signal.aborted && (!shown || shown.key !== key)) {
      shown?.life.abort();
      shown = { key, life: new AbortController() };
      fill(parent, view(shown.life.signal));
    }
  };
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function equip(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  fill(element, ...children);
  return element;
}
