// The grids of samples. A click on a row selects it, and the ranking's order and filter are in the address.
{
  const TYPING_PAUSE_MS = 250;

  let earlierGrids = new Set(); // the ids of the grids that were on the page when the next was asked for
  let scrollsToProfile = false; // whether the next page is to be scrolled to the sample's profile
  let fetchedFilter = null; // the filter that the ranking's rows were fetched with
  let typingTimer;

  // Select the row that was clicked or had Enter pressed on it. A row that is one of several selected
  // rows only has its profile shown, so that the selection stays.
  function onRowChosen({ key = "Enter", target }) {
    if (key !== "Enter") return;
    const row = target.closest?.(".of-samples .ag-row[row-id]");
    if (!row || pca.isBusy("page")) return;
    const index = +row.getAttribute("row-id");
    const isSelected = row.matches(".selected-row") && index >= 0;
    scrollsToProfile = true;
    if (isSelected && pca.view().get("selected") !== String(index + 1)) {
      pca.change({ sample: index + 1, sample_is_new: null });
    } else {
      pca.selectSample(index);
    }
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, onRowChosen);

  // Return a grid's order as the `sort` setting: a column's id, after "-" if it descends, or null.
  function sortOf(api) {
    const sorted = api.getColumnState().find(({ sort }) => sort);
    if (!sorted) return null;
    return sorted.sort === "desc" ? `-${sorted.colId}` : sorted.colId;
  }

  // layouts/components/grids.py names this function as a listener.
  pca.listenToGrids({
    gridSorted({ api, source }) {
      if (source === "uiColumnSorted") pca.record({ sort: sortOf(api) });
    },
  });

  // Fetch the ranking's rows again.
  function refetch(api) {
    const filter = pca.view().get("find");
    if (filter === fetchedFilter) {
      api.refreshInfiniteCache();
      return;
    }
    fetchedFilter = filter;
    // Another filter leaves another number of rows, so the grid must look for their end anew.
    api.setRowCount(1, false);
    api.purgeInfiniteCache();
  }

  // Call `act` with a grid's api once the grid is ready, unless it has left the page by then.
  async function whenReady(elementId, act) {
    const api = await dash_ag_grid.getApiAsync(JSON.parse(elementId)).catch(() => null);
    if (api && !api.isDestroyed()) act(api);
  }

  const rankingId = () => $("#ranking-grid > [id]")?.id;
  const gridIds = () => [...document.querySelectorAll(".of-samples > [id]")].map(({ id }) => id);

  // Filter the ranking by the text in its search field, once the typing pauses.
  pca.filterSamples = (text) => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => {
      const id = rankingId();
      const find = text?.trim() ? text : null;
      if (!id || find === pca.view().get("find")) return;
      pca.recordNow({ find });
      if (!pca.isBusy("page")) whenReady(id, refetch);
    }, TYPING_PAUSE_MS);
  };

  // Note which grids are on the page. This is done as the next page is asked for, and not as a page
  // arrives, since the first grid's code loads only after its page.
  pca.noteGrids = () => {
    earlierGrids = new Set(gridIds());
  };

  // Give a grid the marks, the order and the filter that the address asks for.
  function update(api) {
    const isRanking = !!api.getColumn("rank");
    if (!isRanking) {
      api.refreshInfiniteCache();
      return;
    }
    const sort = pca.view().get("sort") ?? "";
    const colId = sort.replace(/^-/, "");
    const wanted = api.getColumn(colId) ? sort : null;
    if (sortOf(api) === wanted) {
      refetch(api);
      return;
    }
    // A change of order makes the grid fetch its rows by itself.
    fetchedFilter = pca.view().get("find");
    const state = wanted ? [{ colId, sort: wanted.startsWith("-") ? "desc" : "asc" }] : [];
    api.applyColumnState({ state, defaultState: { sort: null } });
  }

  // Update the grids that have stayed through a redraw, which still show the rows of the page before.
  pca.updateGrids = () => {
    for (const id of gridIds()) {
      if (earlierGrids.has(id)) whenReady(id, update);
    }
    if (!earlierGrids.has(rankingId())) fetchedFilter = pca.view().get("find");
    if (scrollsToProfile) $("#profile-card")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    scrollsToProfile = false;
    pca.leaveTable();
  };
}
