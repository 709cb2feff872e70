// A Plotly figure that is updated in place, which is several times quicker than drawing it anew.

const MOUSE_TOOLS = ["zoom2d", "pan2d", "resetScale2d"];

function loadPlotly(address) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    // Like Streamlit's own scripts, it lies below the address that the page was loaded from.
    const [{ name: loadedFrom }] = performance.getEntriesByType("navigation");
    const script = document.createElement("script");
    script.src = new URL(address, loadedFrom);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.plotlyLoading = undefined; // the next chart tries again
      reject(new Error("Plotly could not be loaded."));
    };
    document.head.append(script);
  });
  return window.plotlyLoading;
}

function mount(parent) {
  const chart = parent.appendChild(document.createElement("div"));
  chart.className = "chart";
  chart.setAttribute("role", "img");
  // Plotly would take a swipe for a zoom. Without it the page scrolls, and a tap is still a click.
  chart.addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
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
    for (const trace of figure.data) if (trace.text) trace.textfont = { ...font, ...trace.textfont };
    for (const side in figure.layout.margin) figure.layout.margin[side] *= font.size / 12.3;
    const modebar = { bgcolor: "transparent", color: "#8a8f98", activecolor: font.color };
    await Plotly.react(chart, figure.data, { ...figure.layout, width, height, font, modebar }, {
      displaylogo: false,
      showTips: false,
      modeBarButtons: [[...(matchMedia("(pointer: coarse)").matches ? [] : MOUSE_TOOLS), "toImage"]],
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
