"use strict";

// A click on a heading sorts by its column, best first; another click turns the order round.
for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  const rows = [...body.rows]; // equals stay in this order
  const words = new Intl.Collator("en", { numeric: true });

  for (const button of table.querySelectorAll("th button")) {
    const heading = button.parentElement;
    const numeric = heading.classList.contains("number");
    const key = (row) => {
      const cell = row.cells[heading.cellIndex];
      return numeric ? cell.dataset.key : cell.textContent || undefined;
    };

    button.addEventListener("click", () => {
      const turned = { ascending: "descending", descending: "ascending" };
      const order = turned[heading.getAttribute("aria-sort")] ?? button.dataset.order;
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", order);

      const sign = order === "ascending" ? 1 : -1;
      const known = rows.filter((row) => key(row) !== undefined);
      known.sort((a, b) => sign * (numeric ? key(a) - key(b) : words.compare(key(a), key(b))));
      body.append(...known, ...rows.filter((row) => key(row) === undefined));
    });
  }
}
