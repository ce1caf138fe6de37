// One rule in plain language: the panel and the tooltip.

function itemButtons(items, view) {
  return items.map((item) => {
    const click = (event) => {
      event.stopPropagation();
      view.chooseItem(item);
    };
    const look = item === view.item ? "item chosen" : "item";
    return html("button", { type: "button", class: look, click }, itemName(item));
  });
}

function shareBar(share, colour) {
  const style = `width: ${share * 100}%; background: ${colour}`;
  return html("div", { class: "bar" }, html("div", { style }));
}

function drawRule(view) {
  const rule = view.selected;
  const usual = rule.confidence / rule.lift;
  const strong = (text) => html("strong", {}, text);
  const noun = rule.lift < 1 ? "fewer basket" : "extra basket";
  const difference = counted(Math.round(Math.abs(rule.leverage)), noun);
  byId("rule").replaceChildren(
    html("h3", {}, "If a basket has"),
    ...itemButtons(rule.pre, view),
    html("h3", {}, "then it also has"),
    ...itemButtons(rule.post, view),
    html("p", {}, strong(percent(rule.confidence)), " of the time: ",
      `${whole(rule.count)} of ${counted(Math.round(rule.count / rule.confidence), "basket")}.`),
    shareBar(rule.confidence, rule.band.colour),
    html("p", {}, strong(percent(usual)), " is usual among all baskets."),
    shareBar(usual, "#8a94a1"),
    html("p", {}, "That is ", strong(`${ratio(rule.lift)} times`), " the usual rate, or ",
      strong(difference), " compared with chance."),
  );
}

function showTooltip(rule, { clientX, clientY }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(
    html("p", {}, "If ", html("strong", {}, sideName(rule.pre))),
    html("p", {}, "then ", html("strong", {}, sideName(rule.post))),
    html("p", {}, `${percent(rule.confidence)} of the time, ${ratio(rule.lift)} times usual, `,
      `in ${counted(rule.count, "basket")}`),
  );
  tooltip.hidden = false;
  const beside = (at, size, room) => Math.max(0, at + 16 + size < room ? at + 16 : at - 16 - size);
  tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, innerWidth)}px`;
  tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, innerHeight)}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
