// A Plotly figure. Even an update in place takes longer than all else on a page, so the figures
// for a slider's next stops are drawn beforehand, on spare charts.

const MOUSE_TOOLS = ["zoom2d", "pan2d", "resetScale2d"];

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
  new ResizeObserver(() => element.contains(chart) && draw(chart, element, line)).observe(chart);
  element.charts = [...(element.charts ?? []), chart];
  return chart;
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
  for (const name of ["xaxis", "yaxis", "yaxis2"]) {
    if (figure.layout[name]?.title) figure.layout[name].title.font = font;
  }
  for (const trace of figure.data) {
    if (trace.text) trace.textfont = { ...font, ...trace.textfont };
  }
  for (const side in figure.layout.margin) figure.layout.margin[side] *= font.size / 12.3;
  const modebar = { bgcolor: "transparent", color: "#8a8f98", activecolor: font.color };
  const tools = matchMedia("(pointer: coarse)").matches ? [] : MOUSE_TOOLS;
  await Plotly.react(chart, figure.data, { ...figure.layout, width, height, font, modebar }, {
    displaylogo: false,
    showTips: false,
    modeBarButtons: [[...tools, "toImage"]],
  });
  if (isNew) chart.on("plotly_click", ({ points: [{ customdata }] }) => element.pick(customdata));
  chart.dataset.drawn = "";
}

export function chart(element, data, line) {
  const wanted = JSON.stringify(data.figure);
  const ready = element.charts?.find((each) => each.wanted === wanted);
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
  // The theme's colours reach the page one frame after this runs.
  draw(chart, element, line).then(() => requestAnimationFrame(() => draw(chart, element, line)));
}

// Draws the first of these parts' figures that is not ready. False if all are.
export async function drawAhead(element, parts, line) {
  const figures = parts.map(({ figure }) => JSON.stringify(figure));
  const wanted = figures.find((text) => !element.charts.some((each) => each.wanted === text));
  if (!wanted) return false;
  const isFree = (each) => each !== element.firstChild && !figures.includes(each.wanted);
  const chart = element.charts.find(isFree) ?? newChart(element, line);
  await draw(Object.assign(spares.appendChild(chart), { wanted }), element, line);
  return true;
}
