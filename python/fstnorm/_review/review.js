const body = document.querySelector("tbody");
const rows = [...body.rows];
const storageKey = `fstnorm review ${document.body.dataset.name}`;

// Each list maps an entry's key to its cells. A word is kept or replaced whatever it became.
const keyOf = (list, cells) => (list === "reject" ? cells.join("\t") : cells[0].toLowerCase());
const lists = {};
for (const [list, entries] of Object.entries(JSON.parse(stored() ?? document.body.dataset.given))) {
  lists[list] = new Map(entries.map((cells) => [keyOf(list, cells), cells]));
}

// A browser may refuse storage to a local file, and the page must work without it.
function stored() {
  try {
    return localStorage.getItem(storageKey);
  } catch {
    return null;
  }
}

function store() {
  const entries = Object.entries(lists).map(([list, own]) => [list, [...own.values()]]);
  localStorage.setItem(storageKey, JSON.stringify(Object.fromEntries(entries)));
}

function show() {
  for (const row of rows) {
    const { typed, written } = row.dataset;
    const [keep, reject, replace] = row.querySelectorAll("input");
    keep.checked = lists.keep.has(typed);
    reject.checked = lists.reject.has(keyOf("reject", [typed, written]));
    if (replace !== document.activeElement) replace.value = lists.replace.get(typed)?.[1] ?? "";
    row.classList.toggle("decided", keep.checked || reject.checked || lists.replace.has(typed));
  }
  for (const button of document.querySelectorAll("nav button")) {
    button.textContent = `Save ${button.dataset.file} (${lists[button.dataset.list].size})`;
  }
}

body.addEventListener("input", ({ target }) => {
  const { typed, written } = target.closest("tr").dataset;
  const list = target.name;
  const better = target.value.replace(/\s+/g, " ").trim();
  const cells = { keep: [typed], reject: [typed, written], replace: [typed, better] }[list];
  if (list === "replace" ? better : target.checked) {
    lists[list].set(keyOf(list, cells), cells);
    // A word cannot be both kept and replaced.
    lists[{ keep: "replace", replace: "keep" }[list]]?.delete(typed);
  } else {
    lists[list].delete(keyOf(list, cells));
  }
  show();
  store();
});

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const wanted = target.value.toLowerCase();
  for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
});

document.querySelector("thead").addEventListener("click", ({ target }) => {
  const { by } = target.dataset;
  if (!by) return;
  const heading = target.parentElement;
  const rises = heading.ariaSort ? heading.ariaSort === "descending" : ["typed", "confidence"].includes(by);
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = rises ? "ascending" : "descending";
  const compare = (a, b) => (by === "typed" ? a.localeCompare(b) : a - b);
  body.append(...rows.sort((a, b) => (rises ? 1 : -1) * compare(a.dataset[by], b.dataset[by])));
});

document.querySelector("nav").addEventListener("click", ({ target }) => {
  const { list, file } = target.dataset;
  if (!list) return;
  const quoted = (cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  const lines = [...lists[list].values()].map((cells) => `${cells.map(quoted).join("\t")}\n`);
  // With a header, no first row can be taken for one.
  const header = list === "keep" ? [] : ["source\treplacement\n"];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([...header, ...lines.sort()], { type: "text/plain" }));
  link.download = file;
  link.click();
});

show();
