// Hands each of the server's messages to screen.js, and keeps the browser's history in order.

// Each action of the user's is one step of the history, however often the address is then written:
// a change of page first shows a bare address, and Play writes one for every split. After Back or
// Forward the address is already right, and writing it would erase the steps ahead.
function watchHistory() {
  const pushState = history.pushState.bind(history);
  let last = "write";
  for (const kind of ["pointerdown", "pointerup", "click", "keydown", "input", "change", "drop"]) {
    addEventListener(kind, ({ isTrusted, type }) => (isTrusted || type === "change") && (last = "action"), true);
  }
  addEventListener("popstate", () => (last = "history"), true);
  history.pushState = (...entry) => {
    if (last === "history") return;
    const isBare = !new URLSearchParams(location.search).has("dataset");
    if (last === "action" && !isBare) pushState(...entry);
    else history.replaceState(...entry);
    last = "write";
  };
}

export default function ({ data, setStateValue }) {
  // Like Streamlit's own scripts, ours lie below the address that the page was loaded from.
  const [{ name: base }] = performance.getEntriesByType("navigation");
  if (!window.screenScript) watchHistory();
  window.screenScript ??= import(new URL(data.script, base));
  window.screenScript.then(({ receive }) => receive(data, base, (events) => setStateValue("events", events)));
}
