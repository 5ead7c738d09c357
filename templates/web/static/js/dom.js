// Small DOM helpers. Text only ever goes in as text, and a node is touched only when it differs.

export const byId = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  setAttributes(node, attributes);
  node.append(...children);
  return node;
}

/** null and undefined remove an attribute. */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export function show(node, visible) {
  node.toggleAttribute("hidden", !visible);
}

/** Sets the text, and hides the node when there is none. */
export function showText(node, text) {
  setText(node, text || "");
  show(node, text);
}

/**
 * Makes a parent's children match a list. An item keeps its node for as long as its key lasts,
 * so that a finger, the focus or a screen reader resting on it is not disturbed.
 */
export function syncList(parent, items, { key, create, update }) {
  const keys = items.map((item, place) => String(key(item, place)));
  const kept = new Map();
  for (const node of [...parent.children]) {
    if (keys.includes(node.dataset.key)) kept.set(node.dataset.key, node);
    else node.remove();
  }
  items.forEach((item, place) => {
    const node = kept.get(keys[place]) ?? create(item);
    setAttributes(node, { "data-key": keys[place] });
    update?.(node, item);
    if (parent.children[place] !== node) parent.insertBefore(node, parent.children[place] ?? null);
  });
}
