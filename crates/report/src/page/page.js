"use strict";

for (const button of document.querySelectorAll("[data-fold]")) {
  button.addEventListener("click", () => {
    for (const branch of document.querySelectorAll(".tree ul details")) {
      branch.open = button.dataset.fold === "open";
    }
    document.querySelector(".tree details").open = true;
  });
}

function compareCells(first, second) {
  const [a, b] = [first.dataset.value, second.dataset.value];
  if (a === undefined && b === undefined) {
    return first.textContent.localeCompare(second.textContent, "en", { numeric: true });
  }
  return (a ?? -Infinity) - (b ?? -Infinity);
}

for (const header of document.querySelectorAll(".sortable thead th")) {
  header.addEventListener("click", () => {
    const sign = header.ariaSort === "descending" ? 1 : -1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const cell = (row) => row.cells[header.cellIndex];
    body.append(...[...body.rows].sort((a, b) => sign * compareCells(cell(a), cell(b))));
  });
}

// Paper cannot be unfolded, so everything is open while it prints.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const setOpen = (open) => folded.forEach((part) => (part.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
