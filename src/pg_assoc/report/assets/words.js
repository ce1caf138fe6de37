// A rule's parts as every view shows them: its items, the button that marks it, and a sentence.

import { html, strong } from "./dom.js";
import { ANYTHING, counted, itemName, percent, ratio, sideName } from "./format.js";

// Safari gives a button no focus when it is pressed, and the focus is what holds a reader's place.
const pressed = (action) => (event) => {
  event.stopPropagation();
  event.currentTarget.focus({ preventScroll: true });
  action();
};

export function itemButton(item, side, view, id = "") {
  const isCategory = view.report.categories.has(item);
  const isChosen = view.state[side] === item;
  const attributes = {
    type: "button",
    class: isCategory ? "item category" : "item",
    "aria-pressed": String(isChosen),
    "aria-label": isCategory && `${itemName(item)}, a category`,
    "data-id": `${id} ${side} ${item}`,
    click: pressed(() => view.change({ [side]: isChosen ? null : item })),
  };
  return html("button", attributes, itemName(item));
}

// The plus signs keep the names apart when they are copied.
export const withPluses = (nodes) =>
  nodes.length ? nodes.flatMap((node, n) => (n ? [" + ", node] : [node])) : [ANYTHING];

export const itemButtons = (rule, side, view) =>
  withPluses(
    rule[side].map((item) =>
      view.isPrinting ? itemText(item, view) : itemButton(item, side, view, rule.key),
    ),
  );

export const itemText = (item, view) =>
  html("span", { class: view.report.categories.has(item) && "category" }, itemName(item));

export const figures = (rule) => [
  strong(percent(rule.confidence)),
  " of the time: ",
  strong(`${ratio(rule.lift)} times`),
  ` usual, in ${counted(rule.count, "basket")}`,
];

export const sidesInWords = (rule) => `If ${sideName(rule.pre)} then ${sideName(rule.post)}`;

export function markButton(rule, where, view, attributes, ...children) {
  const shared = {
    type: "button",
    "aria-pressed": String(rule === view.marked),
    "aria-label": `${view.placeOf.get(rule)}. ${percent(rule.confidence)}: ${sidesInWords(rule)}`,
    "data-id": rule.key,
    "data-ruleid": rule.ruleid,
    click: pressed(() => view.toggleMark(rule, where)),
  };
  return html("button", { ...shared, ...attributes }, ...children);
}

// For a row: a press anywhere on it marks its rule, unless that ends a drag to select text.
export function markableRow(rule, where, view) {
  const button = markButton(rule, where, view, { class: "place" }, String(view.placeOf.get(rule)));
  const click = () => getSelection().isCollapsed && button.click();
  return { button, attributes: { class: rule === view.marked ? "rule marked" : "rule", click } };
}
