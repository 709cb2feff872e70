// Takes pictures of what is on the screen, as SVG, for a report.

const DARK_TO_LIGHT = "invert(1) hue-rotate(180deg)"; // a report is on white paper

function picture(element, drawings, width, height) {
  const style = getComputedStyle(element);
  const inner = drawings.map((each) => new XMLSerializer().serializeToString(each)).join("");
  const hasLightInk = Number(style.color.match(/\d+/)[0]) > 127;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" fill="${style.color}">
    <g style="filter: ${hasLightInk ? DARK_TO_LIGHT : "none"}">${inner}</g></svg>`;
}

export function charts() {
  return [...document.querySelectorAll(".chart[data-drawn]:not([style*=hidden])")].map((chart) => {
    const layers = [...chart.querySelectorAll(".main-svg")].slice(0, 2); // the third is for hovering
    return [chart.ariaLabel, picture(chart, layers, chart.clientWidth, chart.clientHeight)];
  });
}

export function trees() {
  return [...document.querySelectorAll(".tree .viewport > svg:has(g)")].map((svg) => {
    const { width, height } = svg.viewBox.baseVal;
    return ["Decision tree", picture(svg, [...svg.children], width, height)];
  });
}
