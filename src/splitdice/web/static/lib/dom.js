// Build elements, and bring a page up to date without disturbing what a person is doing in it.

const SVG = new Set(["svg", "g", "path", "circle", "rect", "line", "text"]);
const handlers = new WeakMap();

/**
 * `h("p.soft", {id: "x"}, "text", child)`. Strings always become text, never markup.
 * Besides attributes, `props` takes `onclick` and the like, `vars` (CSS custom properties),
 * `class` (added to the selector's) and `key` (which tells `morph` what is the same thing).
 */
export function h(selector, props, ...children) {
  if (props?.constructor !== Object) return h(selector, {}, props, children);
  const [tag, ...classes] = selector.split(".");
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const { vars = {}, key, ...rest } = props;
  rest.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  rest["data-key"] = key;
  const events = {};
  for (const [name, value] of Object.entries(rest)) {
    if (name.startsWith("on")) events[name] = value;
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const [name, value] of Object.entries(vars)) node.style.setProperty(`--${name}`, value);
  handlers.set(Object.assign(node, events), events);
  node.append(...nodes(children));
  return node;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

/** Make `parent` hold `children`, reusing its nodes so that focus, typing and motion carry on. */
export function morph(parent, ...children) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (!spare.has(identity(node))) spare.set(identity(node), []);
    spare.get(identity(node)).push(node);
  }
  const wanted = nodes(children).map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function update(old, fresh) {
  if (old === fresh) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  const { value: typed, checked } = fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's business.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name in handlers.get(old)) old[name] = null;
  handlers.set(Object.assign(old, handlers.get(fresh)), handlers.get(fresh));
  morph(old, ...fresh.childNodes);
  // Once a person has touched a control, its attributes no longer set what it shows.
  if (old.hasAttribute("data-controlled")) {
    if (old.value !== typed) old.value = typed;
    old.checked = checked;
  }
  return old;
}

export const byId = (id) => document.getElementById(id);

export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);

export const field = (label, control, help) =>
  h("label.field", h("span", label), control, help && h("span.soft", help));

/** A form's `onsubmit`, which hands `act` the form's data and the form. */
export const submitted = (act) => (event) => {
  event.preventDefault();
  act(new FormData(event.target), event.target);
};
