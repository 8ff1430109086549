// The Data tab's table: its ticked rows, and the visitor's place in it. Each page brings a new grid, which
// is put where the last one was: the same order of columns, the same scrolling and the same focus.
{
  const ROWS = "#table-grid .ag-body-viewport";
  const COLUMNS = "#table-grid .ag-center-cols-viewport";

  let grid = null; // the `api` of the latest grid
  let place = null; // its `key`, the `order` of its columns, and how far it is scrolled: `left` and `top`
  let changedColumn = null; // the id of the column whose heading is to get the focus back

  // Return what layouts/tabs/data_table.py says of the whole table.
  pca.aboutTable = (api) => JSON.parse(api.getGridOption("context"));

  // Return true if the table on the screen is about to be replaced. Its rows and columns may then be others.
  pca.isTableOutOfDate = () => pca.isRereading() || pca.isBusy("page");

  const columnsOf = (api) => api.getAllGridColumns().map((column) => column.getColId());

  // Return the columns in their earlier order. The server orders them by role, but a column must not jump away
  // as its role is changed. The parts of a split column follow it, and other new columns bring a new order.
  function inEarlierOrder(columns, earlier) {
    const added = columns.filter((id) => !earlier.includes(id));
    if (added.length && !earlier.includes(changedColumn)) return columns;
    const order = earlier.flatMap((id) => (id === changedColumn ? [id, ...added] : [id]));
    return order.filter((id) => columns.includes(id));
  }

  function returnToPlace(api) {
    const order = inEarlierOrder(columnsOf(api), place.order);
    api.applyColumnState({ state: order.map((colId) => ({ colId })), applyOrder: true });
    const { left, top } = place;
    const focused = order.includes(changedColumn) ? changedColumn : order[place.order.indexOf(changedColumn)];
    // The grid lays its columns out in the next frame, and cannot be scrolled to them before.
    requestAnimationFrame(() => {
      if (api.isDestroyed()) return;
      $(COLUMNS).scrollLeft = left;
      $(ROWS).scrollTop = top;
      if (focused) requestAnimationFrame(() => focusHeading(api, focused));
    });
  }

  function focusHeading(api, colId) {
    if (!api.isDestroyed() && document.activeElement === document.body) api.setFocusedHeader(colId);
  }

  function tableDrawn({ api }) {
    const key = pca.aboutTable(api).place;
    // A swap or another sheet gives other columns altogether, and the earlier place then means nothing.
    const wasThere = (id) => id.startsWith("column:") && place.order.includes(id);
    if (place?.key === key && (changedColumn || columnsOf(api).some(wasThere))) returnToPlace(api);
    else place = { key, left: 0, top: 0 };
    place.order = columnsOf(api);
    grid = api;
    changedColumn = null;
    tableTicked({ api });
    countMoreColumns(api);
    pca.followColumnMenu();
  }

  function tableScrolled({ api }) {
    if (api !== grid || !$(ROWS)) return;
    Object.assign(place, { left: $(COLUMNS).scrollLeft, top: $(ROWS).scrollTop });
    countMoreColumns(api);
    pca.followColumnMenu();
  }

  // Return the columns of which half or more lies beyond the grid's right edge.
  function columnsBeyond(api) {
    const edge = $(COLUMNS).scrollLeft + $(COLUMNS).clientWidth;
    return api.getDisplayedCenterColumns().filter((one) => one.getLeft() + one.getActualWidth() / 2 > edge);
  }

  // Many systems hide their scroll bars, and nothing else would show that the table goes on.
  function countMoreColumns(api) {
    const count = columnsBeyond(api).length;
    $("#more-columns").textContent = count ? `${count} more ${count === 1 ? "column" : "columns"} →` : "";
  }

  document.addEventListener("click", ({ target }) => {
    if (target.id !== "more-columns" || !grid || grid.isDestroyed()) return;
    grid.ensureColumnVisible(columnsBeyond(grid)[0], "start");
  });

  function tableTicked({ api }) {
    const count = api.getSelectedRows().length;
    if ($("#ticked-rows")) $("#ticked-rows").textContent = count ? `${count.toLocaleString("en")} ticked` : "";
  }

  // layouts/tabs/data_table.py names these functions as listeners.
  pca.listenToGrids({ tableDrawn, tableScrolled, tableTicked });

  // Forget the place, and close a column's menu, once a page without the table has been drawn.
  pca.leaveTable = () => {
    if (!$("#table-card")) {
      place = null;
      grid = null;
    }
    pca.followColumnMenu();
  };

  // Change how the file is read, from the heading of the column with this id.
  pca.changeColumn = async (colId, changes) => {
    const dataset = pca.datasetId();
    changedColumn = colId;
    await pca.readAgain("POST", "readings", changes);
    if (pca.datasetId() === dataset) changedColumn = null; // The change has failed.
  };

  // Drop the ticked rows from the table. The field "c0" holds a row's number, from 1.
  pca.dropRows = () => {
    if (pca.isTableOutOfDate()) return;
    const rows = grid && !grid.isDestroyed() ? grid.getSelectedRows() : [];
    if (rows.length) pca.readAgain("POST", "readings", { drop: rows.map((row) => row.c0 - 1) });
    else pca.alert("Tick some rows first.");
  };

  // Go to the card with this name, and unfold it.
  pca.showCard = (name) => {
    const card = $(`#${name}-card`);
    const folded = card.querySelector(":scope > details");
    if (folded) folded.open = true;
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "start" });
  };

  pca.goToCard = (_clicks, { name }) => pca.showCard(name);
}
