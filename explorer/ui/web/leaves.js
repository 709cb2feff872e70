// The table of leaves: a heading sorts it, a row selects its leaf, and a selected row is in view.

export default function ({ parentElement, data, setTriggerValue }) {
  const panel =
    parentElement.querySelector(".panel") ?? parentElement.appendChild(document.createElement("div"));
  panel.className = "panel tall";
  if (panel.html !== data) {
    const focused = panel.querySelector(":focus")?.closest("[data-sort], [data-pick]")?.dataset ?? {};
    panel.innerHTML = panel.html = data;
    panel.querySelector(`[data-sort="${focused.sort}"], [data-pick="${focused.pick}"] button`)?.focus();
    if (focused.sort) panel.scrollTop = 0;
    else panel.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }
  panel.onclick = ({ target }) => {
    const { sort, pick } = target.closest("[data-sort], [data-pick]")?.dataset ?? {};
    if (sort) setTriggerValue("sort", sort);
    else if (pick) setTriggerValue("pick", +pick);
  };
}
