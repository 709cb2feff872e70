// Which node of a tree an arrow key leads to, and when Escape is meant for the tree.

const SIDEWAYS = { ArrowLeft: "parent", ArrowRight: "child", ArrowUp: "before", ArrowDown: "after" };
const TOP_DOWN = { ArrowUp: "parent", ArrowDown: "child", ArrowLeft: "before", ArrowRight: "after" };

// `drawn` are the indices of the nodes on show.
export function neighbour({ nodes, sideways }, drawn, index, key) {
  const inOrder = (one, other) => nodes[one].path.map((step, i) => step - nodes[other].path[i]).find(Boolean);
  const atDepth = (depth) => drawn.filter((at) => nodes[at].path.length === depth).sort(inOrder);
  const depth = nodes[index].path.length;
  const level = atDepth(depth);
  return {
    parent: nodes[index].parent,
    child: atDepth(depth + 1).find((at) => nodes[at].parent === index),
    before: level[level.indexOf(index) - 1],
    after: level[level.indexOf(index) + 1],
  }[(sideways ? SIDEWAYS : TOP_DOWN)[key]];
}

// In a field or an open menu, Escape has another job.
export function isEscapeForTree({ key, target, defaultPrevented }) {
  const isTaken =
    target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox])") ||
    document.querySelector("[role=dialog], [role=menu], [data-testid=stPopoverBody]");
  return key === "Escape" && !defaultPrevented && !isTaken;
}
