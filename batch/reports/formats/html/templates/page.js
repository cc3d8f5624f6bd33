// Sorting and searching. Every page is complete without it.
(() => {
  "use strict";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const plain = { "ø": "o", "ł": "l", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "ς": "σ", "'": "", "’": "" };
  const fold = (text) =>
    text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[øłđßæœıς'’]/g, (letter) => plain[letter]);
  window.foldName = fold; // for a site's search
  const number = (text) => parseFloat(text.replace("−", "-").replace("½", ".5").replace(/[^-.\d]/g, ""));
  const collator = new Intl.Collator(undefined, { numeric: true });

  function sort(table, heading) {
    const numeric = heading.classList.contains("n");
    const was = heading.getAttribute("aria-sort");
    const highestFirst = numeric && !/^(Rank|No\.|Round)$/.test(heading.textContent);
    const down = was ? was === "ascending" : highestFirst;
    all("th", table).forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", down ? "descending" : "ascending");
    const body = table.tBodies[0];
    const rows = [...body.rows].map((row) => {
      const text = row.cells[heading.cellIndex].textContent.trim();
      return { row, empty: !text, key: numeric ? number(text) : text };
    });
    // Empty cells go last either way.
    rows.sort((a, b) => a.empty || b.empty
      ? a.empty - b.empty
      : (down ? -1 : 1) * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
    body.replaceChildren();
    rows.forEach(({ row }) => body.append(row));
  }

  for (const heading of all("table.sortable th:not(.game)")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sort(heading.closest("table"), heading));
  }

  const box = document.getElementById("search");
  let entries;
  function search() {
    // Names, titles, clubs and IDs are searched; figures and remarks are not.
    entries ??= all("table.searchable tbody tr, [data-find]").map((element) => ({
      element,
      text: fold(element.dataset.find ?? all("td:not(.n, .game, .prose)", element).map((cell) => cell.textContent).join(" ")),
    }));
    const words = fold(box.value).split(/[\s,]+/).filter(Boolean);
    for (const { element, text } of entries) element.hidden = !words.every((word) => text.includes(word));
    document.body.classList.toggle("searching", words.length > 0);
    const rows = [...(document.querySelector("table.searchable")?.tBodies[0].rows ?? [])];
    document.getElementById("found").value = words.length ? rows.filter((row) => !row.hidden).length + " found" : "";
  }
  if (box) {
    box.parentElement.hidden = false;
    // In a very long table, drawing the matches of each first letter would hold up the typing.
    let waiting;
    const later = () => {
      clearTimeout(waiting);
      waiting = setTimeout(search, 350);
    };
    box.addEventListener("input", document.querySelector("[data-lazy]") ? later : search);
  }

  function reveal(hash) {
    const card = document.getElementById(hash.slice(1));
    if (!card?.matches("details")) return;
    if (card.hidden) {
      box.value = "";
      search();
    }
    card.open = true;
    card.scrollIntoView();
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link) reveal(link.getAttribute("href"));
  });
  addEventListener("hashchange", () => reveal(location.hash));
  reveal(location.hash);
})();
