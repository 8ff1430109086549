// Draws a chart anew at its size on paper, as an SVG with its title and caption. Lengths are in pixels.
{
  const MM = 96 / 25.4;
  const PT = 96 / 72;
  const PAD = 3; // around the title and the caption
  const LINE_HEIGHT = 1.25; // ems
  const SMALLEST_PLOT = 70;
  const TALLEST_PLOT = 120 * MM;

  // Return the height that a chart's contents call for, as a share of its width.
  function naturalAspect({ meta, scene }) {
    if (meta.window) {
      const [across, up] = meta.window.map(([low, high]) => high - low);
      return (0.92 * up) / across;
    }
    if (scene) return 0.92 * 0.9;
    return meta.chart === "pairs" ? 0.92 : 0.6;
  }

  // Return the height that the area within a chart's margins should have, at the width that it has.
  function wantedHeight(drawn, font) {
    const { meta, yaxis } = drawn.layout;
    const { width } = pca.plotly.innerSize(drawn);
    if (meta.rows) {
      // Each row needs room for its name, and gets more if the chart would otherwise be very flat.
      const lines = Math.max(1, ...(yaxis?.ticktext ?? []).map((name) => name.split("<br>").length));
      const needed = meta.rows * font * (0.15 + 1.3 * lines);
      return Math.max(needed, Math.min(0.5 * width, meta.rows * font * 2.5));
    }
    const aspect = Math.min(Math.max(naturalAspect(drawn.layout), 0.6), 1);
    const least = meta.window ? 18 * font : 0;
    return Math.min(Math.max(width * aspect, least), TALLEST_PLOT);
  }

  function legendsHeight(drawn) {
    const legends = [...drawn.querySelectorAll(pca.plotly.PARTS.legend)];
    return legends.reduce((sum, legend) => sum + legend.getBoundingClientRect().height, 0);
  }

  // Draw a chart outside the window. Resolves to the `plot` as an SVG element, any `problem` with it, and the
  // height that it is `lacking`, which is negative if it has too much.
  async function plotOf(chart, options) {
    const { width, height, font } = options;
    const drawn = document.body.appendChild(document.createElement("div"));
    drawn.style.cssText = `position: fixed; top: 0; left: -9999px; width: ${width}px; height: ${height}px`;
    try {
      const { data, layout } = pca.resized(chart, options);
      await Plotly.newPlot(drawn, data, layout, { staticPlot: true, plotGlPixelRatio: 4 });
      // Moving a legend changes the plot's width, to which the other legends wrap.
      for (let pass = 0; pass < 3; pass++) {
        const hasMoved = await pca.stackLegends(drawn);
        if (!hasMoved) break;
      }
      const covered = pca.placeArrowLabels(drawn);
      pca.declutter(drawn);
      const problem = pca.problemsOf(drawn, chart, covered);
      const lackingInside = wantedHeight(drawn, font) - pca.plotly.innerSize(drawn).height;
      const lacking = Math.max(lackingInside, legendsHeight(drawn) - height);
      return { plot: pca.plainSvgOf(drawn), problem, lacking };
    } finally {
      Plotly.purge(drawn);
      drawn.remove();
    }
  }

  const heightOfLines = (lines, font) => (lines.length ? lines.length * font * LINE_HEIGHT + PAD : 0);

  // Return an SVG element for each line of a text that starts at `top`.
  function textElements(lines, top, font, weight) {
    const look = { "font-family": pca.FIGURE_FONT, "font-size": font, "font-weight": weight };
    return lines.map((line, index) => {
      const y = top + font * (1 + index * LINE_HEIGHT);
      return pca.svgElement("text", { x: PAD, y, ...look }, line);
    });
  }

  // Draw a chart for paper. Here `width` and `height` are in mm, and `font` is in points. Resolves to the
  // `svg` if the chart fits, any `problem`, and the `bestHeight` in mm for this width.
  pca.drawFigure = async (chart, { title, caption: hasCaption, legend, ...size }) => {
    const width = size.width * MM;
    const height = size.height * MM;
    const font = size.font * PT;
    const titleLines = pca.wrap(title, width - 2 * PAD, font, "bold");
    const captionLines = pca.wrap(hasCaption ? chart.layout.meta.caption : "", width - 2 * PAD, font);
    const above = heightOfLines(titleLines, font);
    const below = heightOfLines(captionLines, font);
    const room = height - above - below;
    if (room < SMALLEST_PLOT) return { problem: "The title and the caption leave no room for the chart." };

    const options = { width: Math.floor(width), height: Math.floor(room), font, legend };
    const { plot, problem, lacking } = await plotOf(chart, options);
    const body = pca.svgElement("g", { transform: `translate(0,${above})` });
    body.append(...plot.childNodes);
    const viewBox = `0 0 ${width} ${height}`;
    const svg = pca.svgElement("svg", { width: `${size.width}mm`, height: `${size.height}mm`, viewBox });
    svg.append(
      pca.svgElement("rect", { width, height, fill: "white" }),
      body,
      ...textElements(titleLines, PAD / 2, font, "bold"),
      ...textElements(captionLines, height - below, font, "normal"),
    );
    return { svg, problem, bestHeight: size.height + lacking / MM };
  };
}
