// Redraws the Overview for any k from what its figures carry, without asking the server.
{
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

  // What changes in each of a chart's traces.
  const changes = {
    bars: (chart, k) => [{}, { y: chart.data[0].y.map((value, index) => (index < k ? value : 0)) }],
    mark: (chart, k, { texts, places }) => [
      {},
      { x: [k], y: [chart.data[0].y[k]], text: [texts[k]], textposition: [places[k]] },
    ],
    errors(chart, k, { states }) {
      const { which, values, texts, names, spreads } = JSON.parse(states);
      const [x, spread, name] = [values[k], which[k].map((i) => spreads[i]), which[k].map((i) => names[i])];
      return [{ x: spread }, { x }, { x, text: texts[k] }, { text: name }];
    },
  };

  pca.catchUp = (chart) => {
    const meta = chart.layout?.meta;
    const k = +pca.setting("k");
    if (!meta?.follows || meta.k === k || !$("#k") || k >= JSON.parse($("#summary").dataset.texts).length) return;
    if (document.body.classList.contains("busy")) return; // the address is ahead of the page
    meta.k = k;
    const changed = changes[meta.follows](chart, k, meta);
    const data = chart.data.map((_, index) => changed[index] ?? {}); // a trace left out would be erased
    // Unlike a restyle, an animation leaves the axes alone. It is rejected when a later k overtakes it.
    Plotly.animate(chart, { data }, AT_ONCE).catch(() => {});
  };

  let readingTimer;
  pca.followK = (k) => {
    const summary = $("#summary");
    const text = summary && JSON.parse(summary.dataset.texts)[k];
    if (!text) return;
    if (String(k) !== pca.setting("k")) pca.changeQuietly({ k });
    setProps("summary", { children: text });
    pca.charts().forEach(pca.catchUp);
    clearTimeout(readingTimer);
    if ($("#reading").open) readingTimer = setTimeout(pca.askLate, 200);
  };

  pca.setK = (k) => {
    if (!$("#k")) return pca.change({ k });
    pca.changeQuietly({ k }, true);
    setProps("k", { value: k });
  };

  document.addEventListener("toggle", ({ target }) => target.id === "reading" && target.open && pca.askLate(), true);
}
