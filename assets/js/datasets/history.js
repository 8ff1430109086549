// How this browser last saw each reading that it owns: for the start page, and for correcting new rows.
{
  // By dataset id: its `query`, the time `at`, whether it was `removed` from the list, and its `correction`.
  const seen = () => JSON.parse(pca.storage.get("pca-seen") ?? "{}");

  pca.note = (id, facts) => {
    const all = seen();
    all[id] = facts && { ...all[id], ...facts };
    pca.storage.set("pca-seen", JSON.stringify(all));
  };

  pca.rememberView = () => {
    const id = pca.datasetId();
    if (pca.tokenOf(id)) pca.note(id, { query: pca.query(), at: Date.now(), removed: false });
    if (pca.view().has("rows")) pca.rememberProjection();
  };

  pca.earlierUploads = () => {
    const all = seen();
    return pca.uploads().sort((a, b) => b.at - a.at).slice(0, 1000).map(({ name, at, ids }) => {
      const byTime = ids.toSorted((a, b) => (all[b]?.at ?? 0) - (all[a]?.at ?? 0));
      const readings = byTime.map((id) => [id, all[id]?.query ?? ""]);
      return { name, date: new Date(at).toLocaleDateString(), readings, removed: !!all[byTime[0]]?.removed };
    });
  };

  pca.unlist = (_clicks, id) => {
    pca.note(JSON.parse(id), { at: Date.now(), removed: true });
    pca.redraw();
  };

  // A second file is corrected on a page of its own. These lead back to the view that projected it.
  pca.rememberProjection = () => pca.storage.set("pca-projection", JSON.stringify([pca.datasetId(), pca.query()]));

  function projectionOf(first, rows) {
    const [id, query] = JSON.parse(pca.storage.get("pca-projection") ?? "[]");
    const remembered = id === first || pca.readingsOf(first).includes(id);
    const view = new URLSearchParams(remembered ? query : "tab=samples");
    view.set("rows", rows);
    for (const name of ["sample", "sample_is_new"]) view.delete(name);
    return `/d/${remembered ? id : first}?${view}`;
  }

  pca.projectRows = (_clicks, first) => pca.go(projectionOf(JSON.parse(first), pca.datasetId()));

  // A link never changes its meaning, so Back leads to the reading from before the correction.
  pca.offerLatestRows = () => {
    const [all, rows] = [seen(), pca.view().get("rows")];
    let latest = rows;
    while (all[latest]?.correction) latest = all[latest].correction;
    if (latest === rows) return;
    pca.rememberProjection();
    const link = { address: projectionOf(pca.datasetId(), latest), text: "Project the corrected rows" };
    pca.alert("You have changed how the new rows are read. This link shows them as they were before.", link);
  };
}
