// The scatter: support across, confidence up, lift as colour.

function shareAxis(title, rules, measure) {
  const shares = rules.map((rule) => rule[measure]).sort((a, b) => a - b);
  const axis = { ...AXIS, title: axisTitle(title), tickformat: ".3~p", type: "linear", nticks: 8 };
  const spread = shares.at(-1) / shares[0];
  // Around a single value, Plotly would run the axis from below 0% to above 100%.
  if (spread === 1) return { ...axis, range: [0, shares[0] * 1.1] };
  if (measure === "confidence" || spread < 5) return axis;
  // Most rules sit just above the least support, and a log scale spreads them out.
  return { ...axis, type: "log", nticks: 3, minorloglabels: "complete" };
}

function drawScatter(view) {
  const isCrowded = view.rules.length > 300;
  const size = isCrowded ? 6 : 10;
  const dotOf = (rule) => ({ x: rule.support, y: rule.confidence, size });
  const marker = () => ({ size, opacity: isCrowded ? 0.7 : 0.9 });
  const layout = {
    xaxis: shareAxis("Share of all baskets (support)", view.rules, "support"),
    yaxis: shareAxis("How often it holds (confidence)", view.rules, "confidence"),
    // Margins that fit themselves to the labels would draw every dot again.
    margin: { l: 68, r: 14, t: 10, b: 50 },
  };
  drawDots("scatter", view.rules, dotOf, marker, layout, view);
}
