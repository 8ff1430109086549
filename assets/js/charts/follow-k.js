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
    errors(_chart, k, { states }) {
      const { which, shares, texts, names } = JSON.parse(states);
      return [{ x: shares[k] }, { text: texts[k] }, { text: which[k].map((i) => names[i]) }];
    },
  };

  let k; // where the slider stands, also in the middle of a drag

  pca.catchUp = (chart) => {
    const meta = chart.layout?.meta;
    if (!meta?.follows || meta.k === k || !$("#k") || pca.isBusy("page")) return;
    const crosses = meta.axes && meta.k > meta.near !== k > meta.near;
    meta.k = k;
    if (crosses) {
      const { range, dtick } = meta.axes[+(k > meta.near)];
      Plotly.relayout(chart, { "xaxis.range": [...range], "xaxis.dtick": dtick });
    }
    const changed = changes[meta.follows](chart, k, meta);
    const data = chart.data.map((_, index) => changed[index] ?? {}); // a trace left out would be erased
    // Unlike a restyle, an animation leaves the axes alone. It is rejected when a later k overtakes it.
    Plotly.animate(chart, { data }, AT_ONCE).catch(() => {});
  };

  pca.showK = (value) => {
    k = value;
    pca.offerK();
  };

  pca.offerK = () => {
    const offer = $("#suggested button");
    if (offer) $("#suggested").classList.toggle("taken", JSON.parse(offer.value).k === k);
  };

  pca.followK = (value, summaries) => {
    pca.showK(value);
    pca.charts().forEach(pca.catchUp);
    setProps("summary", { children: summaries[k] });
  };
}
