// Grids of samples: a click on a row selects it, and the order of the ranking is in the address.
{
  let drawn = new Set(); // the ids of those that were on the page when the next was asked for
  let showsProfile = false; // whether the next page is to be scrolled to its profile

  function chosen({ key = "Enter", target }) {
    const row = key === "Enter" && target.closest?.(".of-samples .ag-row[row-id]");
    if (!row || pca.isBusy("page")) return;
    const sample = +row.getAttribute("row-id");
    const isOneOfSeveral = row.matches(".selected-row") && sample >= 0 && pca.view().get("selected") !== String(sample + 1);
    showsProfile = true;
    isOneOfSeveral ? pca.change({ sample: sample + 1, sample_is_new: null }) : pca.selectSample(sample);
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, chosen);

  function sortOf(api) {
    const sorted = api.getColumnState().find(({ sort }) => sort);
    return sorted ? `${sorted.sort === "desc" ? "-" : ""}${sorted.colId}` : null;
  }

  window.dashAgGridFunctions = {
    gridSorted: ({ api, source }) => void (source === "uiColumnSorted" && pca.record({ sort: sortOf(api) })),
  };

  let typing;
  let filter = null; // that the ranking's rows were fetched with

  function refetch(api) {
    const isSame = filter === pca.view().get("find");
    filter = pca.view().get("find");
    if (isSame) return api.refreshInfiniteCache();
    api.setRowCount(1, false); // the end of the rows is to be found anew
    api.purgeInfiniteCache();
  }

  pca.filterSamples = (text) => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      const [grid, find] = [$("#ranking-grid > [id]"), text?.trim() ? text : null];
      if (!grid || find === pca.view().get("find")) return;
      pca.recordNow({ find });
      if (!pca.isBusy("page")) dash_ag_grid.getApiAsync(JSON.parse(grid.id)).then(refetch);
    }, 250);
  };

  // Not as a page arrives: the first grid's code loads after it.
  const gridIds = () => [...document.querySelectorAll(".of-samples > [id]")].map(({ id }) => id);
  pca.noteGrids = () => {
    drawn = new Set(gridIds());
  };

  // A grid that has stayed on the page has the marks, and maybe the order and the filter, of the page before.
  pca.updateGrids = () => {
    for (const id of gridIds().filter((one) => drawn.has(one))) {
      dash_ag_grid.getApiAsync(JSON.parse(id)).then((api) => {
        const sort = pca.view().get("sort");
        const wanted = api.getColumn(sort?.replace(/^-/, "") ?? "") ? sort : null;
        if (!api.getColumn("rank")) return api.refreshInfiniteCache();
        if (sortOf(api) === wanted) return refetch(api);
        filter = pca.view().get("find");
        const state = wanted ? [{ colId: wanted.replace(/^-/, ""), sort: wanted.startsWith("-") ? "desc" : "asc" }] : [];
        api.applyColumnState({ state, defaultState: { sort: null } });
      }, () => {}); // it has left the page meanwhile
    }
    if (!drawn.has($("#ranking-grid > [id]")?.id)) filter = pca.view().get("find");
    if (showsProfile) $("#profile-card")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    showsProfile = false;
  };
}
