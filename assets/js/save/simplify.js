// Turns a drawn chart into an SVG that Word, Illustrator and a PDF all draw in the same way.
{
  // Return the colour of a heat map's value. `stops` are evenly spaced colours, each as [red, green, blue].
  function colourOf(value, { zmin, zmax }, stops) {
    const at = Math.min(Math.max((value - zmin) / (zmax - zmin), 0), 1) * (stops.length - 1);
    const stop = Math.min(Math.floor(at), stops.length - 2);
    const parts = stops[stop].map((low, part) => Math.round(low + (stops[stop + 1][part] - low) * (at - stop)));
    return `rgb(${parts.join(", ")})`;
  }

  const partsOfHex = (colour) => colour.match(/\w\w/g).map((part) => Number.parseInt(part, 16));

  // Replace a heat map's image, which Plotly paints at the screen's resolution, by a rectangle for each cell.
  function drawCells(drawn, image) {
    const { xEdges, yEdges, values, trace } = pca.plotly.heatMapOf(image);
    if (trace.zsmooth) return;
    const { pixelsOf } = pca.plotly.axes(drawn);
    const stops = trace.colorscale.map(([, colour]) => partsOfHex(colour));
    const cells = [];
    for (const [row, rowValues] of values.entries()) {
      for (const [column, value] of rowValues.entries()) {
        const [x, y] = pixelsOf({ x: xEdges[column], y: yEdges[row] });
        const [xEnd, yEnd] = pixelsOf({ x: xEdges[column + 1], y: yEdges[row + 1] });
        const width = xEnd - x - trace.xgap / 2;
        const height = yEnd - y - trace.ygap / 2;
        const style = `fill: ${colourOf(value, trace, stops)}; shape-rendering: crispEdges`;
        cells.push(pca.svgElement("rect", { x, y, width, height, style }));
      }
    }
    image.replaceWith(...cells);
  }

  // Replace the white shadow around a text by a white box behind it.
  function replaceShadow(text) {
    const { x, y, width, height } = text.getBBox();
    text.before(pca.svgElement("rect", { x, y, width, height, fill: "white", opacity: 0.7 }));
    text.style.textShadow = "";
  }

  // Return an SVG's text with each colour replaced by the grey of the same brightness.
  function inGrey(svg) {
    return svg.replace(/(?<=(?:fill|stroke): )rgb\((\d+), (\d+), (\d+)\)/g, (_, red, green, blue) => {
      const grey = Math.round(0.3 * red + 0.59 * green + 0.11 * blue);
      return `rgb(${grey},${grey},${grey})`;
    });
  }

  // Return a chart as a plain SVG element. The chart itself is changed on the way.
  pca.plainSvgOf = (drawn) => {
    const { point, heatMapImage } = pca.plotly.PARTS;
    for (const text of pca.shownTexts(drawn, "text")) {
      if (text.style.textShadow) replaceShadow(text);
    }
    for (const path of drawn.querySelectorAll("path")) {
      path.style.vectorEffect = "";
      if (path.matches(point) && path.style.fillOpacity === "0") path.remove();
    }
    for (const image of drawn.querySelectorAll(heatMapImage)) drawCells(drawn, image);
    let svg = pca.plotly.toSvg(drawn);
    if (document.body.matches(".grey")) svg = inGrey(svg);
    return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  };
}
