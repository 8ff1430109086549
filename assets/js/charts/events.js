// What a click, a zoom or a lasso on a chart does. A figure's `layout.meta` says which of them it takes
// part in. callbacks/charts.py calls these functions with the event's data and the chart's id.
{
  // Return all the charts that are drawn.
  pca.charts = () => {
    return [...document.querySelectorAll(pca.plotly.PARTS.chart)].filter((chart) => chart.layout?.meta);
  };
  pca.chart = (name) => $(`#${name} ${pca.plotly.PARTS.chart}`);

  // Return numbers as a setting of the address, with so many significant digits.
  function rounded(numbers, digits) {
    return numbers.map((value) => String(+value.toPrecision(digits)).replace("+", "")).join(",");
  }

  // Set k to the component that was clicked, or select the sample that was.
  pca.chartClicked = ({ points: [point] }, { name }) => {
    const { follows, chart: isOfSamples } = pca.chart(name).layout.meta;
    if (follows === "bars" || follows === "mark") {
      if ($("#k")) setProps("k", { value: point.x });
      else pca.change({ k: point.x });
    } else if (isOfSamples && typeof point.customdata === "number") {
      pca.selectSample(point.customdata);
    }
  };

  // Select a row and show its profile, or unselect it if it is the only one selected. The table's rows
  // count up from 0, and the new rows of a second file count down from −1.
  pca.selectSample = (row) => {
    if (row < 0) {
      pca.change({ selected: null, sample: -row, sample_is_new: true });
      return;
    }
    const sample = pca.view().get("selected") === String(row + 1) ? null : row + 1;
    pca.change({ selected: sample, sample, sample_is_new: null });
  };

  // Send the outline of a lasso or a box to the server. The server finds the rows inside it, since a large
  // table's rows are not all drawn.
  pca.chartOutlined = (event, { name }) => {
    const chart = pca.chart(name);
    const drawn = event?.lassoPoints ?? event?.range;
    if (!drawn || !chart.layout.meta.chart) return;
    // The axes of a chart's panels are named x and y, x2 and y2, and so on.
    const [xName, yName] = Object.keys(drawn).sort();
    const panel = (+xName.slice(1) || 1) - 1;
    const x = chart.layout.xaxis.type === "date" ? drawn[xName].map(milliseconds) : drawn[xName];
    const y = drawn[yName];
    const outline = event.lassoPoints ? x.map((value, index) => [value, y[index]]) : corners(x, y);
    setProps("lasso", { data: { chart: chart.layout.meta.chart, panel, outline } });
  };

  function corners([x0, x1], [y0, y1]) {
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
  }

  // Return a date as Plotly writes it, where the time or its minutes may be left off, in milliseconds.
  function milliseconds(date) {
    if (typeof date === "number") return date;
    const [day, time = "00:00"] = date.split(" ");
    return Date.parse(`${day}T${time.includes(":") ? time : `${time}:00`}Z`);
  }

  // Write a zoom, or a turn of the 3D view, into the address.
  pca.chartMoved = (changes, { name }) => {
    const chart = pca.chart(name);
    if (!chart?.layout) return; // The chart has left the page meanwhile.
    if (pca.dash.isFirstRelayout(changes)) {
      watch(chart);
      return;
    }
    const { zooms, refines, turns } = chart.layout.meta;
    const eye = changes["scene.camera"]?.eye;
    if (turns && eye) {
      pca.record({ camera: rounded([eye.x, eye.y, eye.z], 3) });
      return;
    }
    const keys = Object.keys(changes).join();
    if (!zooms || !/axis\.(auto)?range/.test(keys)) return;
    // Plotly reports a drag as single ends, such as "xaxis.range[0]", and a reset as whole ranges.
    const { xaxis, yaxis } = chart.layout;
    const zoom = keys.includes("range[") ? rounded([...xaxis.range, ...yaxis.range], 6) : null;
    if (zoom === pca.view().get("zoom")) return;
    if (zoom && !refines) pca.record({ zoom });
    else recordAndRedraw({ zoom });
  };

  // Write the groups that are hidden in a chart's legend into the address.
  pca.legendClicked = ([changes], { name }) => {
    if (!("visible" in changes)) return;
    const entries = pca.chart(name).data.filter(({ meta }) => meta?.entry !== undefined);
    if (!entries.length) return;
    const isInThisLegend = (entry) => entries.some(({ meta }) => meta.entry === entry);
    const hiddenElsewhere = pca.view().getAll("hide").filter((entry) => !isInThisLegend(entry));
    const hiddenHere = entries.filter(({ visible }) => visible === "legendonly").map(({ meta }) => meta.entry);
    recordAndRedraw({ hide: [...new Set([...hiddenElsewhere, ...hiddenHere])] });
  };

  // The chart already shows the change, so the change stays in the address even if the request fails.
  function recordAndRedraw(changes) {
    pca.record(changes);
    if (!pca.isBusy("page")) pca.redraw();
  }

  // Bring a chart that Plotly has drawn up to the current k, and tidy its legends and its 3D labels.
  function settle(chart) {
    if (!chart.data) return; // The chart has left the page meanwhile.
    pca.catchUp(chart);
    pca.stackLegends(chart);
    pca.declutter(chart);
  }

  const watched = new WeakSet();

  // Arrange a chart now, and again whenever Plotly redraws it.
  function watch(chart) {
    if (watched.has(chart)) return;
    watched.add(chart);
    // The sliders' code loads with the first chart's, so they may have appeared only now.
    pca.dash.labelControls();
    for (const event of ["plotly_afterplot", "plotly_relayouting", "plotly_relayout"]) {
      chart.on(event, () => setTimeout(() => settle(chart)));
    }
    // Labels are placed without a delay, so that none is seen to jump.
    chart.on("plotly_afterplot", () => pca.placeArrowLabels(chart));
    pca.placeArrowLabels(chart);
    settle(chart);
  }
}
