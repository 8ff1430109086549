// Draws a chart anew at its size on paper, as an SVG with its title and caption.
{
  const element = (...parts) => pca.svgElement(...parts);
  const [MM, PT] = [96 / 25.4, 96 / 72]; // in pixels
  const [PAD, LEADING, SMALLEST_PLOT, TALLEST_PLOT] = [3, 1.25, 70, 120 * MM];

  // In WebKit, a label still has a box once Plotly has taken its group off display.
  const isShown = (text) => text.parentNode.style.display !== "none" && text.getBoundingClientRect().width && getComputedStyle(text).visibility !== "hidden";
  const shownTexts = (chart, selector) => [...chart.querySelectorAll(selector)].filter(isShown);

  // What the user should know before saving.
  function problemsOf(drawn, onScreen, covered) {
    const frame = drawn.getBoundingClientRect();
    const isSlanted = (text) => Math.abs(text.getCTM().a * text.getCTM().b) > 0.01; // its box is mostly empty
    const boxes = shownTexts(drawn, "text").filter((text) => !isSlanted(text)).map((text) => text.getBoundingClientRect());
    const isCut = (box) => box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 2 || box.bottom > frame.bottom + 2;
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2.5;
    const isCrowded = boxes.some((box, index) => isCut(box) || boxes.slice(0, index).some((other) => overlap(box, other)));
    const lost = shownTexts(onScreen, ".textpoint text").length - shownTexts(drawn, ".textpoint text").length;
    const problems = [
      isCrowded && "Some text overlaps or is cut off.",
      lost > 0 && `${lost} ${lost === 1 ? "label has" : "labels have"} no room.`,
      covered > 0 && "Some labels lie over points.",
    ];
    return problems.some(Boolean) ? `${problems.filter(Boolean).join(" ")} A larger figure or a smaller font would help.` : "";
  }

  // Plotly paints a heat map's cells as an image, at the screen's resolution.
  function vectorCells(drawn, image) {
    const [{ x: across, y: down, z, trace }] = image.parentNode.__data__; // with the edges of the cells
    if (trace.zsmooth) return;
    const { xaxis, yaxis } = drawn._fullLayout;
    const stops = trace.colorscale.map(([, colour]) => colour.match(/\w\w/g).map((part) => Number.parseInt(part, 16)));
    const cells = z.flatMap((values, row) => Array.from(values, (value, column) => {
      const at = Math.min(Math.max((value - trace.zmin) / (trace.zmax - trace.zmin), 0), 1) * (stops.length - 1);
      const stop = Math.min(Math.floor(at), stops.length - 2);
      const style = `fill: rgb(${stops[stop].map((low, part) => Math.round(low + (stops[stop + 1][part] - low) * (at - stop))).join(", ")}); shape-rendering: crispEdges`;
      const [x, y] = [xaxis.c2p(across[column]), yaxis.c2p(down[row])];
      return element("rect", { x, y, width: xaxis.c2p(across[column + 1]) - x - trace.xgap / 2, height: yaxis.c2p(down[row + 1]) - y - trace.ygap / 2, style });
    }));
    image.replaceWith(...cells);
  }

  // Leaves only what Word, Illustrator and a PDF all draw alike.
  function simplify(drawn) {
    for (const text of shownTexts(drawn, "text").filter(({ style }) => style.textShadow)) {
      const { x, y, width, height } = text.getBBox();
      text.before(element("rect", { x, y, width, height, fill: "white", opacity: 0.7 }));
      text.style.textShadow = "";
    }
    for (const path of drawn.querySelectorAll("path")) {
      path.style.vectorEffect = "";
      if (path.matches(".point") && path.style.fillOpacity === "0") path.remove();
    }
    for (const image of drawn.querySelectorAll(".hm image")) vectorCells(drawn, image);
  }

  const inGrey = (svg) =>
    svg.replace(/(?<=(?:fill|stroke): )rgb\((\d+), (\d+), (\d+)\)/g, (_, r, g, b) => `rgb(${Array(3).fill(Math.round(0.3 * r + 0.59 * g + 0.11 * b))})`);

  // Of the plot within its axes.
  function wantedHeight({ layout: { meta, scene, yaxis }, _fullLayout: { _size } }, font) {
    const lines = Math.max(1, ...(yaxis?.ticktext ?? []).map((name) => name.split("<br>").length));
    if (meta.rows) return Math.max(meta.rows * font * (0.15 + 1.3 * lines), Math.min(0.5 * _size.w, meta.rows * font * 2.5));
    const [across, up] = meta.window?.map(([low, high]) => high - low) ?? [1, scene ? 0.9 : meta.chart === "pairs" ? 1 : 0.6];
    return Math.min(Math.max(_size.w * Math.min(Math.max((0.92 * up) / across, 0.6), 1), meta.window ? 18 * font : 0), TALLEST_PLOT);
  }

  const legendsHeight = (drawn) =>
    [...drawn.querySelectorAll(".infolayer > [class^=legend]")].reduce((sum, legend) => sum + legend.getBoundingClientRect().height, 0);

  async function plotOf(chart, options) {
    const drawn = document.body.appendChild(document.createElement("div"));
    drawn.style.cssText = `position: fixed; top: 0; left: -9999px; width: ${options.width}px; height: ${options.height}px`;
    try {
      const { data, layout } = pca.resized(chart, options);
      await Plotly.newPlot(drawn, data, layout, { staticPlot: true, plotGlPixelRatio: 4 });
      // Moving a legend changes the plot's width, to which the others wrap.
      for (let pass = 0; pass < 3; pass++) if (!(await pca.stackLegends(drawn))) break;
      const covered = pca.placeArrowLabels(drawn);
      pca.declutter(drawn);
      const problem = problemsOf(drawn, chart, covered);
      const lacking = Math.max(wantedHeight(drawn, options.font) - drawn._fullLayout._size.h, legendsHeight(drawn) - options.height);
      simplify(drawn);
      const svg = Plotly.Snapshot.toSVG(drawn);
      return { plot: new DOMParser().parseFromString(document.body.matches(".grey") ? inGrey(svg) : svg, "image/svg+xml").documentElement, problem, lacking };
    } finally {
      Plotly.purge(drawn);
      drawn.remove();
    }
  }

  // `width` and `height` are in mm, and `font` in points. Resolves to the `svg`, if it fits, any `problem`,
  // and the `bestHeight` for this width.
  pca.drawFigure = async (chart, { title, caption, legend, ...size }) => {
    const [width, height, font] = [size.width * MM, size.height * MM, size.font * PT];
    const above = pca.wrap(title, width - 2 * PAD, font, "bold");
    const below = pca.wrap(caption ? chart.layout.meta.caption : "", width - 2 * PAD, font);
    const [top, bottom] = [above, below].map(({ length }) => length && length * font * LEADING + PAD);
    if (height - top - bottom < SMALLEST_PLOT) return { problem: "The title and the caption leave no room for the chart." };
    const { plot, problem, lacking } = await plotOf(chart, { width: Math.floor(width), height: Math.floor(height - top - bottom), font, legend });
    const svg = element("svg", { width: `${size.width}mm`, height: `${size.height}mm`, viewBox: `0 0 ${width} ${height}` });
    const lines = (texts, from, weight) =>
      texts.map((text, line) => element("text", { x: PAD, y: from + font * (1 + line * LEADING), "font-family": pca.FIGURE_FONT, "font-size": font, "font-weight": weight }, text));
    const body = element("g", { transform: `translate(0,${top})` });
    body.append(...plot.childNodes);
    svg.append(element("rect", { width, height, fill: "white" }), body, ...lines(above, PAD / 2, "bold"), ...lines(below, height - bottom, "normal"));
    return { svg, problem, bestHeight: size.height + lacking / MM };
  };
}
