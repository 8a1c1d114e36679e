const boxes = [...document.querySelectorAll("tbody input")];
const list = document.getElementById("keep");
const keptAlready = list.defaultValue.split("\n").filter(Boolean);

function showList() {
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  const words = new Set([...keptAlready, ...ticked]);
  list.value = [...words].sort().map((word) => `${word}\n`).join("");
}

// A kept word loses all of its replacements, so its rows are ticked together.
document.querySelector("tbody").addEventListener("change", ({ target }) => {
  for (const box of boxes) {
    if (box.value === target.value) box.checked = target.checked;
  }
  showList();
});

// A browser may restore the ticks when the user comes back to the page.
addEventListener("pageshow", showList);

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const wanted = target.value.toLowerCase();
  for (const row of document.querySelector("tbody").rows) {
    const texts = [0, 1, 4].map((column) => row.cells[column].textContent.toLowerCase());
    row.hidden = !texts.some((text) => text.includes(wanted));
  }
});

document.getElementById("save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([list.value], { type: "text/plain" }));
  link.download = "keep.txt";
  link.click();
});
