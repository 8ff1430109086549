// The file as it stands, for layouts/tabs/data_file.py. The owner picks a row, by a click, by the arrow keys
// or by typing its number, and the buttons under the rows then read the file again with that row marked.
{
  const { createElement: h, useEffect, useRef, useState } = React;
  const STATES = {
    header: "Header",
    skipped: "Skipped",
    outside: "Left out",
    dropped: "Dropped",
    empty: "Empty",
    refused: "Refused",
  };
  const written = (number) => number.toLocaleString("en");

  // Return the row number in a typed text such as "1,200", or null if the file has no such row.
  function rowIn(text, { start, end }) {
    const digits = text.normalize("NFKC").replace(/[,.\s]/g, "");
    if (!/^\d+$/.test(digits)) return null;
    const row = Number(digits);
    return row >= Math.max(start, 1) && row <= (end ?? Infinity) ? row : null;
  }

  // ---- The actions. Each returns its label, and its changes to the reading, or null if it does not apply.

  const undropped = (chosen, ...rows) => chosen.drop_rows.filter((row) => !rows.includes(row));

  // Return the changes that make `count` rows from `top` to `bottom` the header. An end of the table that is
  // no longer under the header goes back to the reader.
  function headerAt(top, bottom, count, { chosen, file }) {
    return {
      skip: top - file.start,
      header: count,
      first_row: chosen.first_row > bottom ? chosen.first_row : null,
      last_row: chosen.last_row > bottom ? chosen.last_row : null,
      drop_rows: undropped(chosen, top, bottom),
    };
  }

  const isEmpty = (row, { rows }) => rows.some(({ number, state }) => number === row && state === "empty");

  function headerAction(row, props) {
    const { chosen, header } = props;
    const isChosen = chosen.skip !== null || chosen.header !== null;
    if (isChosen && header.includes(row) && header.length === 1) {
      return ["Undo the header", { skip: null, header: null }];
    }
    return ["Make it the header", row && !isEmpty(row, props) ? headerAt(row, row, 1, props) : null];
  }

  // Stretch the header as far as the row, or undo a header of several rows.
  function stretchAction(row, props) {
    const { chosen, header, rows, mostHeaderRows } = props;
    if (chosen.header > 1 && header.includes(row)) return ["Undo the header", { skip: null, header: null }];
    const label = "Add to the header";
    if (!row || !header.length || header.includes(row) || isEmpty(row, props)) return [label, null];
    const top = Math.min(row, header[0]);
    const bottom = Math.max(row, header.at(-1));
    // The reader counts neither empty rows nor dropped ones among the header's.
    const isPassedOver = ({ number, state }) => state === "empty" || (state === "dropped" && number !== row);
    const between = rows.filter(({ number }) => number >= top && number <= bottom);
    const count = bottom - top + 1 - between.filter(isPassedOver).length;
    return [label, count <= mostHeaderRows ? headerAt(top, bottom, count, props) : null];
  }

  function firstRowAction(row, { chosen, header, file }) {
    const label = "Make it the first row";
    if (!row) return [label, null];
    if (row === chosen.first_row) return ["Undo the first row", { first_row: null }];
    const changes = { first_row: row, drop_rows: undropped(chosen, row) };
    if (chosen.last_row < row) changes.last_row = null;
    // The header must end above the first row. If none is left there, the file is read without one.
    const isUnderHeader = row > (header.at(-1) ?? 0) && row >= file.start + chosen.skip;
    return [label, isUnderHeader ? changes : { ...changes, skip: null, header: null }];
  }

  function lastRowAction(row, { chosen, header }) {
    if (row && row === chosen.last_row) return ["Undo the last row", { last_row: null }];
    const applies = row > (header.at(-1) ?? 0) && row >= chosen.first_row;
    return ["Make it the last row", applies ? { last_row: row, drop_rows: undropped(chosen, row) } : null];
  }

  function dropAction(row, { chosen }) {
    if (chosen.drop_rows.includes(row)) return ["Take it back", { drop_rows: undropped(chosen, row) }];
    return ["Drop it", row ? { drop_rows: [...chosen.drop_rows, row] } : null];
  }

  // ---- The rows

  // Return the words that say what became of a row.
  function stateInWords({ number, state }, { readAs, span }) {
    if (state !== "read") return STATES[state] ?? "";
    if (number === span[0]) return `${readAs}, first`;
    return number === span[1] ? `${readAs}, last` : readAs;
  }

  const Row = React.memo(({ row: { number, cells, state }, words, isPicked, pick }) => {
    const radio = h("input", {
      type: "radio",
      name: "file-row",
      checked: isPicked,
      disabled: number < 1, // the names of a format that holds them apart from its rows
      onChange: () => pick(`${number}`),
      "aria-label": `Row ${number}: ${words}`,
    });
    return h(
      "tr",
      { className: `${state} ${isPicked ? "picked" : ""}`, "data-row": number, onClick: () => pick(`${number}`) },
      h("th", { scope: "row" }, h("div", null, radio, h("b", null, written(number)), words)),
      cells.map((cell, at) => h("td", { key: at }, cell)),
    );
  });

  // Return the table's rows, with a line in place of each stretch that the server did not send.
  function bodyOf(props, picked, pick) {
    return props.rows.flatMap((row, at) => {
      const words = stateInWords(row, props);
      const line = h(Row, { key: row.number, row, words, isPicked: row.number === picked, pick });
      const nAbsent = at ? row.number - props.rows[at - 1].number - 1 : 0;
      if (!nAbsent) return [line];
      const text = nAbsent === 1 ? "1 more row" : `${written(nAbsent)} more rows`;
      const absent = [h("th", { scope: "row" }, "⋮ ", text), h("td", { colSpan: row.cells.length })];
      return [h("tr", { key: `before ${row.number}`, className: "absent" }, ...absent), line];
    });
  }

  // Scroll the box, and not the page, so that a row which is out of sight stands in its middle.
  function reveal(box, row) {
    const line = box.querySelector(`tr[data-row="${row}"]`);
    if (!line) return;
    const top = line.offsetTop - box.scrollTop;
    if (top < line.offsetHeight || top + line.offsetHeight > box.clientHeight) {
      box.scrollTop = line.offsetTop - box.clientHeight / 2;
    }
  }

  // Return the sentence under the buttons, which says what can be done next.
  function adviceFor(typed, picked, { rows, file }) {
    if (!typed.trim()) return "Click a row, or type its number.";
    if (picked) {
      const isShown = rows.some(({ number }) => number === picked);
      return isShown ? "" : `Row ${written(picked)} is not shown here, but the buttons work on it.`;
    }
    const first = written(Math.max(file.start, 1));
    return file.end ? `Type a number from ${first} to ${written(file.end)}.` : "Type a row's number.";
  }

  function FileRows(props) {
    const { id, file, rows, mostHeaderRows } = props;
    const box = useRef();
    const [typed, setTyped] = useState("");
    const [isReading, setReading] = useState(false);
    const picked = rowIn(typed, file);

    useEffect(() => {
      if (file.cited) setTyped(`${file.cited}`);
    }, [file.cited]);
    useEffect(() => reveal(box.current, picked), [picked, rows]);

    // The buttons wait for a reading, since changes made for the old rows would overwrite the new ones.
    async function press(changes) {
      if (!changes || isReading) return;
      setReading(true);
      await pca.readAgain("POST", "readings", changes);
      await pca.pageInForce();
      setReading(false);
    }

    const ofHeader = mostHeaderRows ? [headerAction, stretchAction] : [];
    const buttons = [...ofHeader, firstRowAction, lastRowAction, dropAction].map((action) => {
      const [label, changes] = action(picked, props);
      // A button that is disabled outright would lose the keyboard's focus.
      const state = { "aria-disabled": !changes || isReading, onClick: () => press(changes) };
      return h("button", { key: action.name, id: `${id}-${action.name}`, type: "button", ...state }, label);
    });
    const nCells = rows[0].cells.length;
    const headings = ["Row", ...rows[0].cells.map((_, at) => at + 1)];
    const head = h("tr", null, ...headings.map((text) => h("th", { scope: "col" }, text)));
    const table = h("table", null, h("thead", null, head), h("tbody", null, bodyOf(props, picked, setTyped)));
    const number = h("input", {
      id: `${id}-number`,
      value: typed,
      inputMode: "numeric",
      autoComplete: "off",
      onChange: ({ target }) => setTyped(target.value),
    });
    const field = h("div", { className: "field entry" }, h("label", { htmlFor: `${id}-number` }, "Row"), number);
    const advice = h("p", { className: "hint", role: "status" }, adviceFor(typed, picked, props));
    const cut = h("p", { className: "hint" }, `${nCells} of ${written(file.width)} columns are shown.`);
    return h(
      "div",
      { id },
      h("div", { ref: box, className: "scrolling", role: "group", "aria-label": "The file's rows" }, table),
      file.width > nCells && cut,
      h("div", { className: "row" }, field, buttons, advice),
    );
  }

  window.pca_components.FileRows = FileRows;
}
