// Numbers and names as a reader sees them. Names only ever enter the page as text nodes.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter({ maximumFractionDigits: 0, signDisplay: "negative" });
const oneDecimal = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const twoDecimals = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const twoDigits = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

function ratio(value) {
  if (value >= 100) return whole(value);
  return value < 10 ? twoDecimals(value) : oneDecimal(value);
}

function percent(share) {
  if (share >= 1) return "100%";
  // Only a rule with no exception may read as 100%.
  return share >= 0.995 ? ">99%" : `${twoDigits(share * 100)}%`;
}

const itemName = (item) => (item.trim() ? item : "(blank)");
const sideName = (items) => items.map(itemName).join(" + ");

const ruler = document.createElement("canvas").getContext("2d");
const FONT = getComputedStyle(document.body).fontFamily;

function textWidth(text, size) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Cuts from the middle, as product names often differ only at one end.
function shorten(text, width, size) {
  const characters = [...text];
  let shown = text;
  const most = Math.min(characters.length >> 1, 60);
  for (let kept = most; kept && textWidth(shown, size) > width; kept--) {
    shown = [...characters.slice(0, kept), "…", ...characters.slice(-kept)].join("");
  }
  return shown;
}
