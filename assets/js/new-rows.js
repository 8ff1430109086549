// A second file is corrected on a page of its own. This leads from there back to the view that projected it.
{
  pca.rememberProjection = () => pca.storage.set("pca-projection", JSON.stringify([pca.datasetId(), pca.query()]));

  function projectionOf(first, rows) {
    const [id, query] = JSON.parse(pca.storage.get("pca-projection") ?? "[]");
    const view = new URLSearchParams(id === first ? query : "tab=samples");
    view.set("rows", rows);
    for (const name of ["sample", "sample_is_new"]) view.delete(name);
    return `${pca.prefix}/d/${first}?${view}`;
  }

  pca.commands.project = ({ first }) => pca.go(projectionOf(first, pca.datasetId()));

  // A link never changes its meaning, so Back leads to the reading from before the correction.
  pca.offerLatestRows = () => {
    const latest = pca.latestReading(pca.setting("rows"));
    if (!latest || latest === pca.setting("rows")) return;
    pca.rememberProjection();
    const link = { href: projectionOf(pca.datasetId(), latest), text: "Project the corrected rows" };
    pca.alert("You have changed how the new rows are read. This link shows them as they were before.", link);
  };
}
