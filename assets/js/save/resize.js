// Makes a chart's data and layout over for another size and font. Lengths are in pixels.
{
  const SCREEN = { font: 11, side: 640 }; // what the server's margins and markers are sized for
  const LABEL_ROOM = [2.6, 0.6]; // ems kept free for labels, at each end of x and of y
  const MANY_POINTS = 100; // above this, markers may shrink further
  const LEGENDS = {
    top: { orientation: "h", x: 0, xref: "paper", y: 1, yanchor: "top" },
    bottom: { orientation: "h", x: 0, xref: "paper", y: 0, yanchor: "bottom" },
    right: { orientation: "v", x: 0.7, xref: "container", y: 1, yanchor: "top" },
  };

  // Give every font anywhere in a figure this size and the family for paper.
  function setFonts(node, size) {
    for (const [key, value] of Object.entries(node)) {
      if (!value || typeof value !== "object" || ArrayBuffer.isView(value) || key === "meta") continue;
      if (key.endsWith("font")) Object.assign(value, { size, family: pca.FIGURE_FONT });
      else setFonts(value, size);
    }
  }

  // Return true if a chart has entries for a legend. It may not show one on the page, since some charts of
  // samples leave theirs to a neighbour.
  pca.hasLegend = ({ data, layout }) => {
    const byDefault = layout.showlegend !== false;
    return data.some(({ name, showlegend = byDefault }) => name && showlegend);
  };

  // Put the legends on the chosen side, and wrap their entries and titles to the room there.
  function fitLegends({ data, layout }, { width, height, font, legend: side }) {
    layout.showlegend = side !== "none" && pca.hasLegend({ data, layout });
    const room = side === "right" ? 0.25 * width : width - 7 * font - 40;
    const isNarrow = side === "right" || width < 30 * font;
    const entries = data.filter(({ name, showlegend }) => name && showlegend !== false);
    for (const trace of entries) trace.name = pca.wrapMarkup(trace.name, room, font);
    for (const name of new Set(entries.map(({ legend }) => legend ?? "legend"))) {
      const { text = "", side: titleSide } = layout[name]?.title ?? {};
      layout[name] = {
        ...layout[name],
        ...LEGENDS[side],
        title: { text: pca.wrapMarkup(text, room + 30, font), font: {}, side: isNarrow ? "top" : titleSide },
        font: {}, // for `setFonts` to fill in
        xanchor: "left",
        yref: "container",
        maxheight: height,
        bgcolor: "rgba(0,0,0,0)",
      };
    }
  }

  // Wrap the axes' titles and the names of rows, and set the margins.
  function fitAxes(layout, { width, height, font }) {
    for (const [name, axis] of Object.entries(layout)) {
      if (!/^[xy]axis\d*$/.test(name)) continue;
      axis.automargin = true;
      if (name === "yaxis" && axis.ticktext) {
        const names = layout.meta.row_names ?? axis.ticktext;
        axis.ticktext = names.map((text) => pca.wrapMarkup(text, 0.4 * width, font));
      }
      if (axis.title?.text) {
        // An axis's domain is the share of the figure that its panel takes.
        const [start, end] = axis.domain ?? [0, 1];
        const side = name.startsWith("x") ? width : height;
        axis.title.text = pca.wrapMarkup(axis.title.text, 0.75 * (end - start) * side, font);
      }
    }
    // The chart of errors keeps its margins, since its numbers are a trace that stands in them.
    const { l, r } = layout.meta.follows === "errors" ? layout.margin : { l: 2, r: 12 };
    layout.margin = { l: (l * font) / SCREEN.font, r: (r * font) / SCREEN.font, t: font / 2 + 2, b: 4 };
  }

  // Move the camera of a 3D chart back, to leave room for the axes' titles.
  function fitScene(scene, { width, font }) {
    for (const name of "xyz") {
      scene[`${name}axis`].title.font = {};
      scene.camera.eye[name] *= 1 + (8 * font) / width;
    }
  }

  // Go back to the ranges that the server gave. To keep a step equally long on both axes, Plotly has
  // widened one of them to the shape of the chart on the screen.
  function fitWindow(layout, { width, font }) {
    for (const [index, name] of ["xaxis", "yaxis"].entries()) {
      const [low, high] = layout.meta.window[index];
      const room = (Math.min(LABEL_ROOM[index] * font, 0.1 * width) / width) * (high - low);
      layout[name].range = [low - room, high + room];
    }
  }

  // Size the markers for the figure. The traces that have `customdata` are those of samples.
  function fitMarkers(data, { width, height, font }) {
    const ofSamples = data.filter(({ customdata }) => customdata);
    const points = ofSamples.reduce((sum, { hovertext }) => sum + hovertext.length, 0);
    const smallest = points > MANY_POINTS ? 0.55 : 0.8;
    const factor = Math.min(Math.max(Math.sqrt(width * height) / SCREEN.side, smallest), 1.5);
    for (const { marker, customdata, meta, textfont } of data) {
      if (meta?.arrows) textfont.weight = 400;
      const isOnlyInLegend = meta?.entry !== undefined && !customdata;
      if (isOnlyInLegend) marker.size = 0.6 * font;
    }
    for (const { marker } of ofSamples) {
      if (typeof marker.size === "number") marker.size *= factor;
      else marker.size = Array.from(pca.plotly.numbersOf(marker.size), (size) => size * factor);
    }
  }

  // Return a copy of a chart's `data` and `layout` for the `width`, `height`, `font` and `legend` in `options`.
  pca.resized = (chart, options) => {
    const data = structuredClone(chart.data);
    const layout = JSON.parse(JSON.stringify(chart.layout));
    if (layout.meta.window && !pca.view().has("zoom")) fitWindow(layout, options);
    if (layout.scene) fitScene(layout.scene, options);
    fitLegends({ data, layout }, options);
    fitAxes(layout, options);
    fitMarkers(data, options);
    setFonts({ data, layout }, options.font);
    const { width, height } = options;
    Object.assign(layout, { width, height, autosize: false, minreducedwidth: 20, minreducedheight: 20 });
    return { data, layout };
  };
}
