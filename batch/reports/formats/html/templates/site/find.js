// Finds a player by any parts of the name, or by ID, among all those in players.js.
(() => {
  "use strict";
  const MOST = 30;
  const box = document.getElementById("find");
  const hits = document.getElementById("hits");
  let keys;
  box.parentElement.hidden = false;
  box.addEventListener("input", () => {
    keys ??= window.PLAYERS.map(([name, id]) => window.foldName(`${name} ${id}`));
    const words = window.foldName(box.value).split(/[\s,]+/).filter(Boolean);
    const found = words.length ? window.PLAYERS.filter((_, at) => words.every((word) => keys[at].includes(word))) : [];
    hits.replaceChildren(...found.slice(0, MOST).map(([name, id, page, rating]) => {
      const item = document.createElement("li");
      const link = item.appendChild(document.createElement("a"));
      link.href = `players/${encodeURIComponent(page)}`;
      link.textContent = name || id;
      item.append(` ${rating || hits.dataset.unrated}${id ? ` · ID ${id}` : ""}`);
      return item;
    }));
    if (words.length && (found.length > MOST || !found.length)) {
      hits.appendChild(document.createElement("li")).textContent = found.length ? hits.dataset.more.replace("#", found.length - MOST) : hits.dataset.nobody;
    }
    scrollTo(0, 0);
  });
})();
