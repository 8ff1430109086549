// What a click, a zoom or a lasso on a chart does. A figure's layout.meta says which it takes part in.
{
  pca.charts = () => [...document.querySelectorAll(".js-plotly-plot")].filter((chart) => chart.layout?.meta);
  pca.chart = (name) => $(`#${name} .js-plotly-plot`);
  const rounded = (numbers, digits) => numbers.map((value) => String(+value.toPrecision(digits)).replace("+", "")).join(",");

  pca.chartClicked = ({ points: [point] }, { name }) => {
    const { follows, chart: ofSamples } = pca.chart(name).layout.meta;
    if (follows === "bars" || follows === "mark") return $("#k") ? setProps("k", { value: point.x }) : pca.change({ k: point.x });
    if (ofSamples && typeof point.customdata === "number") pca.selectSample(point.customdata);
  };

  pca.selectSample = (row) => {
    const isNew = row < 0; // rows of a second file count down from −1
    const sample = isNew ? -row : row + 1;
    const again = !isNew && pca.view().get("selected") === String(sample);
    pca.change({ selected: isNew || again ? null : sample, sample: again ? null : sample, sample_is_new: isNew || null });
  };

  // The server finds the rows, since a large table's are not all drawn.
  pca.chartOutlined = (event, { name }) => {
    const chart = pca.chart(name);
    const drawn = event?.lassoPoints ?? event?.range;
    if (!drawn || !chart.layout.meta.chart) return;
    const [xName, yName] = Object.keys(drawn).sort();
    const isDate = chart.layout.xaxis.type === "date";
    const x = drawn[xName].map((value) => (isDate ? milliseconds(value) : value));
    const y = drawn[yName];
    const outline = event.lassoPoints ? x.map((value, i) => [value, y[i]]) : [[x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]];
    setProps("lasso", { data: { chart: chart.layout.meta.chart, panel: (+xName.slice(1) || 1) - 1, outline } });
  };

  function milliseconds(date) {
    if (typeof date === "number") return date;
    const [day, time = "00:00"] = date.split(" ");
    return Date.parse(`${day}T${time.includes(":") ? time : `${time}:00`}Z`);
  }

  pca.chartMoved = (changes, { name }) => {
    const chart = pca.chart(name);
    if (!chart?.layout) return; // it has left the page meanwhile
    // dcc.Graph's first word, once it has drawn. A redraw of the page at that moment wipes it.
    if (!changes || changes.autosize) return watch(chart);
    const { zooms, refines, turns } = chart.layout.meta;
    const eye = changes["scene.camera"]?.eye;
    if (turns && eye) return pca.record({ camera: rounded([eye.x, eye.y, eye.z], 3) });
    const keys = Object.keys(changes).join();
    // Plotly gives a drag as single ends, and a reset as whole ranges.
    const zoom = keys.includes("range[") ? rounded([...chart.layout.xaxis.range, ...chart.layout.yaxis.range], 6) : null;
    if (!zooms || !/axis\.(auto)?range/.test(keys) || zoom === pca.view().get("zoom")) return;
    zoom && !refines ? pca.record({ zoom }) : drawAgain({ zoom });
  };

  pca.legendClicked = ([changes], { name }) => {
    const entries = "visible" in changes ? pca.chart(name).data.filter(({ meta }) => meta?.entry !== undefined) : [];
    if (!entries.length) return;
    const elsewhere = pca.view().getAll("hide").filter((entry) => entries.every(({ meta }) => meta.entry !== entry));
    const hidden = entries.filter(({ visible }) => visible === "legendonly").map(({ meta }) => meta.entry);
    drawAgain({ hide: [...new Set([...elsewhere, ...hidden])] });
  };

  // The chart already shows the change, so it stays in the address even if the request fails.
  function drawAgain(changes) {
    pca.record(changes);
    if (!pca.isBusy("page")) pca.redraw();
  }

  function settle(chart) {
    if (!chart.data) return; // it has left the page meanwhile
    pca.catchUp(chart);
    pca.stackLegends(chart);
    pca.declutter(chart);
  }

  const watched = new WeakSet();
  function watch(chart) {
    if (watched.has(chart)) return;
    watched.add(chart);
    pca.labelControls(); // a slider's code loads with the first chart's
    for (const event of ["plotly_afterplot", "plotly_relayouting", "plotly_relayout"]) {
      chart.on(event, () => setTimeout(() => settle(chart)));
    }
    chart.on("plotly_afterplot", () => pca.placeArrowLabels(chart)); // at once, so that no label is seen to jump
    pca.placeArrowLabels(chart);
    settle(chart);
  }

  // Plotly takes every swipe for a zoom or a lasso. It gets one only after a tap on a tool of that chart.
  let armed = null;
  document.addEventListener("click", ({ target }) => {
    armed = target.closest(".modebar-btn[data-attr$=dragmode]")?.closest(".js-plotly-plot") ?? null;
  });
  function touched(event) {
    const chart = event.target.closest?.(".js-plotly-plot");
    if (chart && chart !== armed) event.stopPropagation();
    else if (event.type === "touchend" && !event.target.closest(".modebar")) armed = null;
  }
  for (const type of ["touchstart", "touchmove", "touchend"]) document.addEventListener(type, touched, { capture: true, passive: true });
}
