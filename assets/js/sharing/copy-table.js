// Puts the loadings table on the clipboard, formatted for a word processor and plain for anything else.
pca.copyLoadings = async () => {
  if (!(await pca.pageInForce()) || !$("#loadings-table")) return;
  const table = $("#loadings-table").cloneNode(true);
  const note = $("#loadings-table-card .caption");
  table.removeAttribute("id");
  table.setAttribute("cellpadding", 4);
  table.style.borderCollapse = "collapse";
  const isWords = (cell) => cell.tagName === "TH" || cell.style.textAlign === "left";
  const plain = (cell) => (isWords(cell) ? cell.textContent.replace(/\s+/g, " ").replace(/^(?=\s*["=+\-@＝＋－＠])/, "'") : cell.textContent.replace("−", "-"));
  const lines = [...table.rows].map(({ cells }) => [...cells].map(plain).join("\t"));
  for (const cell of table.querySelectorAll("th, td")) {
    // Excel's mark for text; it would otherwise run a name that starts with "=".
    const asText = isWords(cell) ? " mso-number-format:\\@;" : "";
    const { textAlign, borderTop, borderBottom, fontWeight } = cell.style;
    // Word and Writer disagree on which of these they read.
    cell.setAttribute("align", textAlign);
    cell.setAttribute("style", `text-align: ${textAlign}; border: none; border-top: ${borderTop || "none"}; border-bottom: ${borderBottom || "none"}; padding: 2pt 6pt;${asText}`);
    if (fontWeight) cell.innerHTML = `<b>${cell.innerHTML}</b>`;
  }

  // Unlike navigator.clipboard, the event works without HTTPS too.
  function fill(event) {
    event.clipboardData.setData("text/html", `<meta charset="utf-8">${table.outerHTML}<p>${note.innerHTML}</p>`);
    event.clipboardData.setData("text/plain", [...lines, note.textContent].join("\n"));
    event.preventDefault();
  }
  getSelection().selectAllChildren($("#loadings-table"));
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (copied) getSelection().removeAllRanges();
  setProps("loadings-status", { children: copied ? "Copied." : "The table is selected: press Ctrl+C." });
};
