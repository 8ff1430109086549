// Redraws the Overview for any k from what its figures carry, without asking the server.
// layouts/figures/spectrum.py puts that into each figure's `meta`.
{
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

  // For each value of `meta.follows`, a function that returns what changes in each of the chart's traces.
  const TRACE_CHANGES = {
    // The scree plot colours its first k bars.
    bars(chart, k) {
      return [{}, { y: chart.data[0].y.map((value, index) => (index < k ? value : 0)) }];
    },
    // A curve has a labelled dot at k.
    mark(chart, k, { texts, places }) {
      return [{}, { x: [k], y: [chart.data[0].y[k]], text: [texts[k]], textposition: [places[k]] }];
    },
    // The variables' errors have a bar, a number and a name in each row.
    errors(_chart, k, { states }) {
      const { which, shares, texts, names } = JSON.parse(states);
      return [{ x: shares[k] }, { text: texts[k] }, { text: which[k].map((index) => names[index]) }];
    },
  };

  let k; // where the slider stands, also in the middle of a drag

  // Redraw a chart for the current k, if it follows k and shows another.
  pca.catchUp = (chart) => {
    const meta = chart.layout?.meta;
    if (!meta?.follows || meta.k === k || !$("#k") || pca.isBusy("page")) return;
    // A chart may have one axis for a k up to `meta.near`, and a longer one for any k beyond.
    const wasFar = meta.k > meta.near;
    const isFar = k > meta.near;
    meta.k = k;
    if (meta.axes && isFar !== wasFar) {
      const { range, dtick } = meta.axes[isFar ? 1 : 0];
      Plotly.relayout(chart, { "xaxis.range": [...range], "xaxis.dtick": dtick });
    }
    const changes = TRACE_CHANGES[meta.follows](chart, k, meta);
    // Every trace is listed, since one that is left out would be erased.
    const data = chart.data.map((_, index) => changes[index] ?? {});
    // Unlike a restyle, an animation leaves the axes alone. It is rejected when a later k overtakes it.
    Plotly.animate(chart, { data }, AT_ONCE).catch(() => {});
  };

  // Take note of the k that the page shows.
  pca.showK = (value) => {
    k = value;
    pca.offerK();
  };

  // Show the button that offers the suggested k, unless k is already that.
  pca.offerK = () => {
    const offer = $("#suggested button");
    if (offer) $("#suggested").classList.toggle("taken", JSON.parse(offer.value).k === k);
  };

  // Show another k in the charts and the summary line. `summaries` has that line for each k.
  pca.followK = (value, summaries) => {
    pca.showK(value);
    for (const chart of pca.charts()) pca.catchUp(chart);
    setProps("summary", { children: summaries[k] });
  };
}
