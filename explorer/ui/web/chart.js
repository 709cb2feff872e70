// A Plotly figure that is updated in place, which is several times quicker than drawing it anew.

function loadPlotly(file) {
  // Streamlit serves Plotly already, in a script beside its own.
  const beside = document.querySelector("script[type=module][src]").src;
  return window.Plotly ?? import(new URL(file, beside).href).then(() => window.Plotly);
}

function mount(parent) {
  const chart = parent.appendChild(document.createElement("div"));
  chart.className = "chart";
  chart.setAttribute("role", "img");
  new ResizeObserver(() => chart.draw?.()).observe(chart);
  return chart;
}

export default function ({ parentElement, data, setTriggerValue }) {
  const chart = parentElement.querySelector(".chart") ?? mount(parentElement);
  chart.style.height = data.height;
  chart.style.visibility = data.figure ? "" : "hidden";
  chart.setAttribute("aria-label", data.label);
  chart.pick = data.pickable && ((leaf) => setTriggerValue("pick", leaf));

  chart.draw = async () => {
    const Plotly = await loadPlotly(data.plotly);
    if (!chart.isConnected) return Plotly.purge(chart);
    const { clientWidth: width, clientHeight: height } = chart;
    const style = getComputedStyle(chart);
    const font = { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) };
    const look = JSON.stringify([width, height, font]);
    if (!width || !data.figure || (chart.figure === data.figure && chart.look === look)) return;
    const isNew = chart.look === undefined;
    Object.assign(chart, { figure: data.figure, look });

    const figure = JSON.parse(data.figure);
    for (const name of ["xaxis", "yaxis", "yaxis2"]) {
      if (figure.layout[name]?.title) figure.layout[name].title.font = font;
    }
    for (const trace of figure.data) if (trace.text) trace.textfont = font;
    for (const side in figure.layout.margin) figure.layout.margin[side] *= font.size / 12.3;
    const modebar = { bgcolor: "transparent", color: "#8a8f98", activecolor: font.color };
    await Plotly.react(chart, figure.data, { ...figure.layout, width, height, font, modebar }, {
      displaylogo: false,
      showTips: false,
      modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
    });
    if (isNew) {
      chart.on("plotly_click", ({ points: [{ customdata }] }) => {
        if (chart.pick && customdata !== undefined) chart.pick(customdata);
      });
    }
    chart.dataset.drawn = +(chart.dataset.drawn ?? 0) + 1;
  };
  // The theme's colours reach the page one frame after this runs.
  chart.draw().then(() => requestAnimationFrame(() => chart.draw()));
}
