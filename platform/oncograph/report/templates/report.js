for (const box of document.querySelectorAll("details.table")) {
  const body = box.querySelector("tbody");
  const headers = [...box.querySelectorAll("th")];

  box.querySelector("input").addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    for (const row of body.rows) {
      row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
    }
  });

  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const number = (text) => Number(text.replace("inf", "Infinity"));
    const compare = header.classList.contains("n") ? (a, b) => number(a) - number(b) : (a, b) => a.localeCompare(b);
    body.append(...[...body.rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[column].textContent);
      return a && b ? sign * compare(a, b) : !a - !b;
    }));
  }));
}
