// What the plane graph and the scatter share. Plotly draws both.

const PLOT_FONT = 12;
const PLOT_HEIGHT = 600;
const PLOT_CONFIG = { displayModeBar: false, showTips: false, showAxisDragHandles: false };
const AXIS = { gridcolor: "#e7ebef", zeroline: false };

// Plotly reads tags and entities in its labels.
const asPlotlyText = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const axisTitle = (text) => ({ text, standoff: 10, font: { size: 13, color: "#566170" } });

// For each plot, the rules of each trace, and where a rule's dot is.
const plotted = new Map();

function drawDots(id, rules, dotOf, marker, layout, view) {
  const plot = byId(id);
  // A trace for each colour draws much faster than a colour for each dot.
  const banded = view.bands.map((band) => rules.filter((rule) => rule.band === band));
  const traces = banded.map((members, n) => {
    const dots = members.map(dotOf);
    return {
      type: "scatter",
      mode: "markers",
      hoverinfo: "none",
      x: dots.map((dot) => dot.x),
      y: dots.map((dot) => dot.y),
      marker: { color: view.bands[n].colour, ...marker(dots) },
    };
  });
  const isNew = !plotted.has(id);
  plotted.set(id, { banded, dotOf });
  Plotly.react(
    plot,
    [...traces, ring(id, view.selected)],
    {
      width: plot.clientWidth,
      height: PLOT_HEIGHT,
      margin: { l: 10, r: 10, t: 10, b: 10 },
      font: { family: FONT, size: PLOT_FONT, color: "#1c2430" },
      showlegend: false,
      hovermode: "closest",
      ...layout,
    },
    PLOT_CONFIG,
  );
  if (!isNew) return;
  const ruleAt = ({ points: [point] }) => plotted.get(id).banded[point.curveNumber][point.pointIndex];
  plot.on("plotly_hover", (hover) => showTooltip(ruleAt(hover), hover.event));
  plot.on("plotly_unhover", hideTooltip);
  plot.on("plotly_click", (click) => view.selectRule(ruleAt(click)));
}

// The last trace of each plot: a ring around the selected rule, if that plot has it.
function ring(id, rule) {
  const { banded, dotOf } = plotted.get(id);
  const { x, y, size } = dotOf(rule);
  const isDrawn = banded.some((members) => members.includes(rule));
  return {
    type: "scatter",
    mode: "markers",
    hoverinfo: "skip",
    x: isDrawn ? [x] : [],
    y: isDrawn ? [y] : [],
    marker: { symbol: "circle-open", size: size + 7, color: "#1c2430", line: { width: 2 } },
  };
}

function markInPlots(view) {
  for (const id of plotted.keys()) {
    const { data: traces, layout } = byId(id);
    Plotly.react(id, [...traces.slice(0, -1), ring(id, view.selected)], layout, PLOT_CONFIG);
  }
}
