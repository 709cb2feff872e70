// Takes pictures of what is on the screen, as SVG, for a report.

const BACKGROUND = "--st-background-color";

function picture(element, drawings, width, height) {
  const style = getComputedStyle(element);
  const inner = drawings.map((each) => new XMLSerializer().serializeToString(each)).join("");
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" fill="${style.color}">
    <rect width="100%" height="100%" fill="${style.getPropertyValue(BACKGROUND)}"/>${inner}</svg>`;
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
