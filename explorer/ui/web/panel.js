// HTML from the server, whose buttons report their `data-pick`.

export default function ({ parentElement, data, setTriggerValue }) {
  const panel =
    parentElement.querySelector(".panel") ?? parentElement.appendChild(document.createElement("div"));
  panel.className = "panel";
  if (panel.html !== data) {
    const focused = panel.querySelector(":focus")?.closest("[data-pick]").dataset.pick;
    panel.innerHTML = panel.html = data;
    panel.querySelector(`[data-pick="${focused}"] button`)?.focus();
  }
  panel.onclick = ({ target }) => {
    const row = target.closest("[data-pick]");
    if (!row) return;
    setTriggerValue("pick", +row.dataset.pick);
    const { scrollTo } = row.dataset;
    if (scrollTo) document.querySelector(scrollTo)?.scrollIntoView({ block: "center", behavior: "smooth" });
  };
}
