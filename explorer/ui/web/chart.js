// A Plotly figure that is updated in place, which is several times quicker than drawing it anew.

const MOUSE_TOOLS = ["zoom2d", "pan2d", "resetScale2d"];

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

function mount(parent) {
  const chart = parent.appendChild(document.createElement("div"));
  chart.className = "chart";
  chart.setAttribute("role", "img");
  // Plotly would take a swipe for a zoom. Without it the page scrolls, and a tap is still a click.
  const keepFromPlotly = (event) => event.stopPropagation();
  chart.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });
  new ResizeObserver(() => chart.draw?.()).observe(chart);
  return chart;
}

export function chart(element, data, line) {
  const chart = element.firstChild ?? mount(element);
  const text = JSON.stringify(data.figure); // Plotly writes in a figure, so it gets a copy
  chart.style.height = data.height;
  chart.style.visibility = data.figure ? "" : "hidden";
  chart.setAttribute("aria-label", data.label);
  // A point's number means something else in the tree that the server has.
  chart.pick = (point) => {
    if (data.pickable && !document.body.matches(".ahead")) line.send(data.key, point);
  };

  chart.draw = async () => {
    const Plotly = await loadPlotly(line.plotly);
    const { clientWidth: width, clientHeight: height } = chart;
    const style = getComputedStyle(chart);
    const font = { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) };
    const look = JSON.stringify([width, height, font]);
    if (!width || !data.figure || (chart.figure === text && chart.look === look)) return;
    const isNew = chart.look === undefined;
    Object.assign(chart, { figure: text, look });

    const figure = JSON.parse(text);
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
    if (isNew) {
      chart.on("plotly_click", ({ points: [{ customdata }] }) => {
        if (customdata !== undefined) chart.pick(customdata);
      });
    }
    chart.dataset.drawn = +(chart.dataset.drawn ?? 0) + 1;
  };
  // The theme's colours reach the page one frame after this runs.
  chart.draw().then(() => requestAnimationFrame(() => chart.draw()));
  element.discard = () => window.Plotly?.purge(chart);
}
