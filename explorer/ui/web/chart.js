// A Plotly figure. Even an update in place takes longer than all else on a page, so the figures
// for a slider's next stops are drawn beforehand, on spare charts.

const TOOLS = ["zoom2d", "pan2d", "resetScale2d", "toImage"];
const USUAL_SIZE = 310; // pixels across a square chart, beyond which its points grow with it

// Plotly measures its text, so spare charts must be in the document. Here they touch nothing else.
const hideout = document.body.appendChild(document.createElement("div"));
hideout.style.cssText = "position: fixed; width: 0; height: 0; contain: strict; visibility: hidden";
const spares = hideout.attachShadow({ mode: "closed" });

let loading;

function loadPlotly(address) {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = address;
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      loading = undefined; // the next chart tries again
      reject(new Error("Plotly could not be loaded."));
    };
    document.head.append(script);
  });
  return loading;
}

function newChart(element, line) {
  const chart = Object.assign(document.createElement("div"), { className: "chart", role: "img" });
  // Plotly would take a swipe for a zoom. Without it the page scrolls, and a tap is still a click.
  const keepFromPlotly = (event) => event.stopPropagation();
  chart.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });
  chart.ontransitionend = () => element.contains(chart) && draw(chart, element, line);
  new ResizeObserver(chart.ontransitionend).observe(chart);
  element.charts = [...(element.charts ?? []), chart];
  return chart;
}

// The server knows neither the chart's size nor its theme.
function fitTo({ data, layout }, width, height, font, background) {
  for (const axis of [layout.xaxis, layout.yaxis, layout.yaxis2]) {
    if (axis?.title) axis.title.font = font;
  }
  for (const side in layout.margin) layout.margin[side] *= font.size / 12.3;
  const { xaxis } = layout;
  if (xaxis.title && width < 420) xaxis.title.text = xaxis.title.text.replace(/(<i>\(slice).*/, "$1)</i>");
  const every = Math.ceil(((xaxis.ticktext?.length ?? 0) * font.size * 1.1) / (width - 60));
  for (const name of every > 1 ? ["tickvals", "ticktext"] : []) {
    xaxis[name] = xaxis[name].filter((_, i) => i % every === 0);
  }
  const growth = Math.min(Math.max(Math.sqrt(width * height) / USUAL_SIZE, 1), 1.8);
  for (const trace of data) {
    if (trace.text) trace.textfont = { ...font, ...trace.textfont };
    if (trace.name?.endsWith("rows") && Array.isArray(trace.marker?.size)) {
      trace.marker.size = trace.marker.size.map((size) => size * growth);
      trace.marker.line.color = background;
    }
  }
}

async function draw(chart, element, line) {
  const Plotly = await loadPlotly(line.plotly);
  const [{ wanted }, shown] = [chart, element.firstChild];
  if (!shown) return;
  const { clientWidth: width, clientHeight: height } = shown;
  const style = getComputedStyle(shown);
  const font = { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) };
  const look = JSON.stringify([width, height, font]);
  if (!width || wanted === "null" || (chart.figure === wanted && chart.look === look)) return;
  const isNew = chart.look === undefined;
  Object.assign(chart, { figure: wanted, look });

  const figure = JSON.parse(wanted); // Plotly writes in a figure, so it gets a copy
  fitTo(figure, width, height, font, style.getPropertyValue("--st-background-color"));
  const modebar = { bgcolor: "transparent", color: "#8a8f98", activecolor: font.color };
  const hasTools = !figure.layout.xaxis.fixedrange && !matchMedia("(pointer: coarse)").matches;
  await Plotly.react(chart, figure.data, { ...figure.layout, width, height, font, modebar }, {
    displaylogo: false,
    showTips: false,
    displayModeBar: hasTools && "hover",
    modeBarButtons: [TOOLS],
  });
  if (isNew) {
    chart.on("plotly_click", ({ points: [{ customdata }] }) => element.pick(customdata));
    chart.on("plotly_relayout", () => Object.assign(chart, { isZoomed: true }));
  }
  chart.dataset.drawn = "";
}

export function chart(element, data, line) {
  const wanted = JSON.stringify(data.figure);
  // A chart that the user has zoomed stays, and is updated in place.
  const others = element.firstChild?.isZoomed ? [] : element.charts;
  const ready = others?.find((each) => each.wanted === wanted);
  const chart = ready ?? element.firstChild ?? newChart(element, line);
  if (chart !== element.firstChild) element.replaceChildren(chart);
  Object.assign(chart, { wanted, ariaLabel: data.label });
  Object.assign(chart.style, { height: data.height, visibility: data.figure ? "" : "hidden" });
  // A point's number means something else in the tree that the server has.
  element.pick = (point) => {
    const isPickable = data.pickable && point !== undefined && !document.body.matches(".ahead");
    if (isPickable) line.send(data.key, point);
  };
  element.discard = () => {
    for (const each of element.charts) {
      window.Plotly?.purge(each);
      each.remove();
    }
  };
  draw(chart, element, line);
}

// Draws the first of these parts' figures that is not ready. False if all are.
export async function drawAhead(element, parts, line) {
  const figures = parts.map(({ figure }) => JSON.stringify(figure));
  const wanted = figures.find((text) => !element.charts.some((each) => each.wanted === text));
  if (!wanted || element.firstChild.isZoomed) return false;
  const isFree = (each) => each !== element.firstChild && !figures.includes(each.wanted);
  const chart = element.charts.find(isFree) ?? newChart(element, line);
  await draw(Object.assign(spares.appendChild(chart), { wanted }), element, line);
  return true;
}
