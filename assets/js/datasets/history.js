// How this browser last saw each reading that it owns, for the start page and for correcting new rows.
{
  const MOST_UPLOADS = 1000; // that are sent for the start page

  // Return the facts about each reading, by dataset id: the `query` that it was last seen with, the time
  // `at` which that was, whether it was `removed` from the start page, the id of its `correction`, and
  // whether the owner has `accepted` how its file is read.
  const seen = () => JSON.parse(pca.storage.get("pca-seen") ?? "{}");

  // Add to the facts about a reading, or forget them all if `facts` is undefined.
  pca.noteReading = (id, facts) => {
    const all = seen();
    if (facts) all[id] = { ...all[id], ...facts };
    else delete all[id];
    pca.storage.set("pca-seen", JSON.stringify(all));
  };

  // Return true if the owner has accepted this reading, or any other of the same file.
  pca.isReadingAccepted = (id) => {
    const all = seen();
    return pca.readingsOf(id).some((reading) => all[reading]?.accepted);
  };

  // Remember the current view, as the one to come back to.
  pca.rememberView = () => {
    const id = pca.datasetId();
    if (pca.tokenOf(id)) {
      // Each reading keeps the acceptance, since the one that was accepted may be revoked and forgotten.
      const accepted = pca.isReadingAccepted(id);
      pca.noteReading(id, { query: pca.query(), at: Date.now(), removed: false, accepted });
    }
    if (pca.view().has("rows")) pca.rememberProjection();
  };

  // Return the uploads for the start page, newest first, as `Upload` in layouts/page/start.py takes them.
  pca.earlierUploads = () => {
    const all = seen();
    const newest = pca.uploads().sort((a, b) => b.at - a.at).slice(0, MOST_UPLOADS);
    return newest.map(({ name, at, ids }) => {
      const lastSeenFirst = ids.toSorted((a, b) => (all[b]?.at ?? 0) - (all[a]?.at ?? 0));
      return {
        name,
        date: new Date(at).toLocaleDateString(),
        readings: lastSeenFirst.map((id) => [id, all[id]?.query ?? ""]),
        removed: !!all[lastSeenFirst[0]]?.removed,
      };
    });
  };

  // Take a dataset, whose id is in JSON, off the start page's list. It is not deleted.
  pca.unlist = (_clicks, id) => {
    pca.noteReading(JSON.parse(id), { at: Date.now(), removed: true });
    pca.redraw();
  };

  // Remember the view that projects new rows. They are corrected on a page of their own, which leads back here.
  pca.rememberProjection = () => {
    pca.storage.set("pca-projection", JSON.stringify([pca.datasetId(), pca.query()]));
  };

  // Return the address that projects the dataset `rows` onto the dataset `first`. It has the remembered
  // view, if that is of the same file as `first`.
  function projectionOf(first, rows) {
    const [id, query] = JSON.parse(pca.storage.get("pca-projection") ?? "[]");
    const isRemembered = id === first || pca.readingsOf(first).includes(id);
    const view = new URLSearchParams(isRemembered ? query : "tab=samples");
    view.set("rows", rows);
    view.delete("sample");
    view.delete("sample_is_new");
    return `/d/${isRemembered ? id : first}?${view}`;
  }

  // Go from the page of the new rows to the view that projects them.
  pca.projectRows = (_clicks, first) => pca.go(projectionOf(JSON.parse(first), pca.datasetId()));

  // Offer the corrected new rows, if the address names a reading of them from before the correction.
  // A link never changes its meaning, so Back leads to such an address.
  pca.offerLatestRows = () => {
    const all = seen();
    const rows = pca.view().get("rows");
    let latest = rows;
    while (all[latest]?.correction) latest = all[latest].correction;
    if (latest === rows) return;
    pca.rememberProjection();
    const link = { address: projectionOf(pca.datasetId(), latest), text: "Project the corrected rows" };
    pca.alert("You have changed how the new rows are read. This link shows them as they were before.", link);
  };
}
