// HTML from the server. A click on anything with `data-pick` is reported.

export function text(element, data, line) {
  const box = element.firstChild ?? element.appendChild(document.createElement("div"));
  box.className = `text ${data.look ?? ""}`;
  element.hidden = !data.markup;
  if (box.markup !== data.markup) {
    const focused = box.querySelector(":focus")?.closest("[data-pick]")?.dataset.pick;
    box.innerHTML = box.markup = data.markup;
    const picked = `[data-pick="${focused}"]`;
    const again = box.querySelector(`button${picked}, ${picked} button`);
    again?.focus();
    const chosen = box.matches(".tall") ? box.querySelector(".chosen") : null;
    if (again?.closest("thead")) box.scrollTop = 0;
    else chosen?.scrollIntoView({ block: "nearest" });
  }
  box.onclick = ({ target }) => {
    const { pick, scrollTo } = target.closest("[data-pick]")?.dataset ?? {};
    if (pick === undefined || document.body.matches(".ahead")) return;
    line.send(data.key, pick);
    const shown = scrollTo ? document.querySelector(scrollTo) : null;
    shown?.scrollIntoView({ block: "center", behavior: "smooth" });
  };
}
