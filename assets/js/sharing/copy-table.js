// Puts the loadings table on the clipboard, formatted for a word processor and plain for anything else.
{
  const holdsWords = (cell) => cell.tagName === "TH" || cell.style.textAlign === "left";

  // Return a cell's text for a spreadsheet. Words that it could run as a formula get an apostrophe first.
  function plainText(cell) {
    if (!holdsWords(cell)) return cell.textContent.replace("−", "-");
    return cell.textContent.replace(/\s+/g, " ").replace(/^(?=\s*["=+\-@＝＋－＠])/, "'");
  }

  // Restate a cell's look in the forms that word processors read.
  function formatCell(cell) {
    const { textAlign, borderTop, borderBottom, fontWeight } = cell.style;
    const rules = [
      `text-align: ${textAlign};`,
      "border: none;",
      `border-top: ${borderTop || "none"};`,
      `border-bottom: ${borderBottom || "none"};`,
      "padding: 2pt 6pt;",
    ];
    // This is Excel's mark for text, without which it would run a name that starts with "=".
    if (holdsWords(cell)) rules.push("mso-number-format:\\@;");
    // The alignment is given twice, since Word and Writer disagree on which they read.
    cell.setAttribute("align", textAlign);
    cell.setAttribute("style", rules.join(" "));
    if (fontWeight) cell.innerHTML = `<b>${cell.innerHTML}</b>`;
  }

  function formatted(original) {
    const table = original.cloneNode(true);
    table.removeAttribute("id");
    table.setAttribute("cellpadding", 4);
    table.style.borderCollapse = "collapse";
    for (const cell of table.querySelectorAll("th, td")) formatCell(cell);
    return table.outerHTML;
  }

  pca.copyLoadings = async () => {
    if (!(await pca.pageInForce())) return;
    const table = $("#loadings-table");
    if (!table) return;
    const note = $("#loadings-table-card .caption");
    const lines = [...table.rows].map(({ cells }) => [...cells].map(plainText).join("\t"));
    const markup = `<meta charset="utf-8">${formatted(table)}<p>${note.innerHTML}</p>`;

    // Unlike navigator.clipboard, the copy event works without HTTPS too.
    function fill(event) {
      event.clipboardData.setData("text/html", markup);
      event.clipboardData.setData("text/plain", [...lines, note.textContent].join("\n"));
      event.preventDefault();
    }
    getSelection().selectAllChildren(table);
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (isCopied) getSelection().removeAllRanges();
    setProps("loadings-status", { children: isCopied ? "Copied." : "The table is selected: press Ctrl+C." });
  };
}
