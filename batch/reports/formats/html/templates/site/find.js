// Finds a player by any parts of the name, or by ID, on every page that has no search of its own.
(() => {
  "use strict";
  if (document.getElementById("search")) return;
  const MOST = 30;
  const WORDS = {{ {"find": say("page.find-by"), "unrated": say("rating.none"), "more": say("page.more", count="#"), "nobody": say("page.nobody")} | tojson }};
  const root = document.currentScript.src.replace(/[^/]*$/, "");
  const made = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const holder = made(document.querySelector("nav"), "span", { className: "search", role: "search" });
  const box = made(holder, "input", { id: "find", type: "search", placeholder: WORDS.find, ariaLabel: WORDS.find });
  const hits = made(document.body, "ul", { id: "hits", ariaLive: "polite" });
  document.querySelector("main").prepend(hits);
  let keys, index;
  // The names are fetched only by a reader who searches.
  const loaded = () => index ??= new Promise((onload) => made(document.head, "script", { src: `${root}players.js`, onload }));
  box.addEventListener("focus", loaded);
  box.addEventListener("input", async () => {
    await loaded();
    keys ??= window.PLAYERS.map(([name, id]) => window.foldName(`${name} ${id}`));
    const words = window.foldName(box.value).split(/[\s,]+/).filter(Boolean);
    const found = words.length ? window.PLAYERS.filter((_, at) => words.every((word) => keys[at].includes(word))) : [];
    hits.replaceChildren();
    for (const [name, id, page, rating] of found.slice(0, MOST)) {
      const item = made(hits, "li");
      made(item, "a", { href: `${root}players/${encodeURIComponent(page)}`, textContent: name || id });
      item.append(` ${rating || WORDS.unrated}${id ? ` · ID ${id}` : ""}`);
    }
    if (words.length && (found.length > MOST || !found.length)) {
      made(hits, "li", { textContent: found.length ? WORDS.more.replace("#", found.length - MOST) : WORDS.nobody });
    }
    scrollTo(0, 0);
  });
})();
