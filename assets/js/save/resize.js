// A chart's data and layout, made over for another size and font. Lengths are in pixels.
{
  const SCREEN = { font: 11, side: 640 }; // what the server's margins and marks are sized for
  const ROOM = [2.6, 0.6]; // ems for labels, at each end of x and of y
  const LEGENDS = {
    top: { orientation: "h", x: 0, xref: "paper", y: 1, yanchor: "top" },
    bottom: { orientation: "h", x: 0, xref: "paper", y: 0, yanchor: "bottom" },
    right: { orientation: "v", x: 0.7, xref: "container", y: 1, yanchor: "top" },
  };

  function setFonts(node, size) {
    for (const [key, value] of Object.entries(node)) {
      if (!value || typeof value !== "object" || ArrayBuffer.isView(value) || key === "meta") continue;
      if (key.endsWith("font")) Object.assign(value, { size, family: pca.FIGURE_FONT });
      else setFonts(value, size);
    }
  }

  // Some charts of samples leave theirs to a neighbour on the page.
  pca.hasLegend = ({ data, layout }) => data.some(({ name, showlegend = layout.showlegend !== false }) => name && showlegend);

  function fitLegends({ data, layout }, { width, height, font, legend: side }) {
    layout.showlegend = side !== "none" && pca.hasLegend({ data, layout });
    const room = side === "right" ? 0.25 * width : width - 7 * font - 40;
    const entries = data.filter(({ name, showlegend }) => name && showlegend !== false);
    for (const trace of entries) trace.name = pca.wrapMarkup(trace.name, room, font);
    for (const name of new Set(entries.map(({ legend }) => legend ?? "legend"))) {
      const { text = "", side: titleSide } = layout[name]?.title ?? {};
      const title = { text: pca.wrapMarkup(text, room + 30, font), font: {}, side: side === "right" || width < 30 * font ? "top" : titleSide };
      layout[name] = { ...layout[name], ...LEGENDS[side], title, font: {}, xanchor: "left", yref: "container", maxheight: height, bgcolor: "rgba(0,0,0,0)" };
    }
  }

  function fitAxes(layout, { width, height, font }) {
    for (const [name, axis] of Object.entries(layout).filter(([key]) => /^[xy]axis\d*$/.test(key))) {
      const [start, end] = axis.domain ?? [0, 1]; // of its panel
      axis.automargin = true;
      if (name === "yaxis") axis.ticktext &&= (layout.meta.row_names ?? axis.ticktext).map((text) => pca.wrapMarkup(text, 0.4 * width, font));
      if (axis.title?.text) axis.title.text = pca.wrapMarkup(axis.title.text, 0.75 * (end - start) * (name[0] === "x" ? width : height), font);
    }
    // The errors' numbers are a trace that stands in the margin.
    const { l, r } = layout.meta.follows === "errors" ? layout.margin : { l: 2, r: 12 };
    layout.margin = { l: (l * font) / SCREEN.font, r: (r * font) / SCREEN.font, t: font / 2 + 2, b: 4 };
  }

  function fitScene(scene, { width, font }) {
    for (const name of "xyz") {
      scene[`${name}axis`].title.font = {};
      scene.camera.eye[name] *= 1 + (8 * font) / width; // to leave the titles room
    }
  }

  // To keep both axes on one scale, Plotly has widened one of them to the screen's shape.
  function fitWindow(layout, { width, font }) {
    for (const [index, name] of ["xaxis", "yaxis"].entries()) {
      const [low, high] = layout.meta.window[index];
      const room = (Math.min(ROOM[index] * font, 0.1 * width) / width) * (high - low);
      layout[name].range = [low - room, high + room];
    }
  }

  function fitMarks(data, { width, height, font }) {
    const points = data.reduce((sum, { customdata, hovertext }) => sum + (customdata ? hovertext.length : 0), 0);
    const factor = Math.min(Math.max(Math.sqrt(width * height) / SCREEN.side, points > 100 ? 0.55 : 0.8), 1.5);
    for (const { marker, customdata, meta, textfont } of data) {
      if (meta?.arrows) textfont.weight = 400;
      if (meta?.entry !== undefined && !customdata) marker.size = 0.6 * font; // in the legend
      if (!customdata) continue;
      marker.size = typeof marker.size === "number" ? marker.size * factor : Array.from(marker.size._inputArray ?? marker.size, (size) => size * factor);
    }
  }

  pca.resized = (chart, options) => {
    const [data, layout] = [structuredClone(chart.data), JSON.parse(JSON.stringify(chart.layout))];
    if (layout.meta.window && !pca.view().has("zoom")) fitWindow(layout, options);
    if (layout.scene) fitScene(layout.scene, options);
    fitLegends({ data, layout }, options);
    fitAxes(layout, options);
    fitMarks(data, options);
    setFonts({ data, layout }, options.font);
    return { data, layout: { ...layout, width: options.width, height: options.height, autosize: false, minreducedwidth: 20, minreducedheight: 20 } };
  };
}
