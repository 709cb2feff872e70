// A change of page first shows a bare address, which the server then completes. As a step of its
// own in the browser's history, it would make Back lose the table and the settings. When the tour
// changes the page, the settings may also arrive first, and the page after them.

const pushState = history.pushState.bind(history);
let isInstalled = false;

export default function () {
  if (isInstalled) return;
  isInstalled = true;
  let actionHasEntry = false; // whether the user's last action has added to the history yet
  for (const kind of ["pointerdown", "keydown", "popstate"]) {
    addEventListener(kind, () => (actionHasEntry = false), { capture: true });
  }
  history.pushState = (...entry) => {
    const isBare = !new URLSearchParams(location.search).has("dataset");
    const isLatePage = actionHasEntry && new URL(entry[2], location.href).search === location.search;
    actionHasEntry = true;
    return isBare || isLatePage ? history.replaceState(...entry) : pushState(...entry);
  };
}
