// The scatter: support across, confidence up, lift as colour.

// Most rules sit just above the least support, so a wide range is spread on a log scale.
function supportAxis(rules) {
  const supports = rules.map((rule) => rule.support).sort((a, b) => a - b);
  const spread = supports.at(-1) / supports[0];
  const axis = { ...AXIS, title: axisTitle("Share of all baskets (support)"), tickformat: ".3~p" };
  if (spread < 5) return { ...axis, type: "linear", nticks: 7 };
  return { ...axis, type: "log", dtick: spread < 300 ? "D2" : 1, minorloglabels: "complete" };
}

function drawScatter(view) {
  const isCrowded = view.rules.length > 300;
  const size = isCrowded ? 6 : 10;
  const dotOf = (rule) => ({ x: rule.support, y: rule.confidence, size });
  const marker = () => ({ size, opacity: isCrowded ? 0.7 : 0.9 });
  const yaxis = { ...AXIS, title: axisTitle("How often it holds (confidence)"), tickformat: ".3~p" };
  drawDots("scatter", view.rules, dotOf, marker, { xaxis: supportAxis(view.rules), yaxis }, view);
}
