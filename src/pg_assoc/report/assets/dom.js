// Making elements. Names only ever enter the page as text nodes and attribute values.

export const byId = (id) => document.getElementById(id);

// A function listens for the event of its name. An attribute or a child that is false is left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function replace(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

export const strong = (text) => html("strong", {}, text);

export const swatch = (band) =>
  html("span", { class: "swatch", style: `background: ${band.colour}` });
