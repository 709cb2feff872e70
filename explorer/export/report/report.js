import { Zoom } from "../../ui/web/tree_zoom.js";

const viewport = document.querySelector("#tree");
const zoom = new Zoom(viewport);
const { width, height } = zoom.svg.viewBox.baseVal;
// As wide as the page, unless the text would become too small to read.
zoom.setScale(Math.min(Math.max((viewport.clientWidth - 2) / width, 0.8), 1.25));
viewport.style.height = `${height * zoom.scale + 4}px`;
zoom.reveal(viewport.querySelector("#n0"));

for (const button of document.querySelectorAll("[data-zoom]")) {
  button.onclick = () => (button.dataset.zoom ? zoom.by(Number(button.dataset.zoom)) : zoom.fit());
}
