// A rule beside the mouse. A finger gets none: it would outlast the touch.

import { byId, html, replace } from "./dom.js";
import { figures, sidesInWords } from "./words.js";

export function hideTooltip() {
  byId("tooltip").hidden = true;
}

// The listeners of an element that has a rule, or none, under each point.
export function tooltipOf(ruleAt) {
  const pointermove = (event) => {
    const rule = event.pointerType === "mouse" && ruleAt(event);
    const tooltip = byId("tooltip");
    tooltip.hidden = !rule;
    if (!rule) return;
    replace("tooltip", html("p", {}, sidesInWords(rule)), html("p", {}, figures(rule)));
    const beside = (at, size, room) =>
      Math.max(0, at + 16 + size < room ? at + 16 : at - 16 - size);
    tooltip.style.left = `${beside(event.clientX, tooltip.offsetWidth, innerWidth)}px`;
    tooltip.style.top = `${beside(event.clientY, tooltip.offsetHeight, innerHeight)}px`;
  };
  return { pointermove, pointerleave: hideTooltip };
}
