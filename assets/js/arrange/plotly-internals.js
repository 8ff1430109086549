// Everything that the scripts assume about Plotly beyond its documented interface.
// layouts/figures/plotly_internals.py is the Python side, and tests/browser/test_internals.py checks both.
// The report holds this whole folder too, so no file in it may use anything else of the page's.
// A `chart` is the element that Plotly has drawn in, and lengths are in pixels.
pca.plotly = {
  // Selectors for parts of Plotly's markup.
  PARTS: {
    chart: ".js-plotly-plot",
    drawing: ".main-svg",
    point: ".point",
    pointLabel: ".textpoint text",
    sceneLabel: ".annotation-scene", // each has its place in the figure's list as `data-index`
    legend: ".infolayer > [class^=legend]",
    heatMapImage: ".hm image",
    toolbar: ".modebar",
    dragTool: ".modebar-btn[data-attr$=dragmode]",
  },

  // Return the size of the area within a chart's margins.
  innerSize(chart) {
    const { w, h } = chart._fullLayout._size;
    return { width: w, height: h };
  },

  // Return the area of a chart's first axes: its `left` and `top` in the window, its `width` and `height`,
  // and `pixelsOf`, which turns a point's {x, y} into its [x, y] within that area.
  axes(chart) {
    const { xaxis, yaxis } = chart._fullLayout;
    const frame = chart.querySelector(pca.plotly.PARTS.drawing).getBoundingClientRect();
    return {
      left: frame.left + xaxis._offset,
      top: frame.top + yaxis._offset,
      width: xaxis._length,
      height: yaxis._length,
      pixelsOf: ({ x, y }) => [xaxis.c2p(x), yaxis.c2p(y)],
    };
  },

  // Return the `meta` of the trace that a point's label belongs to.
  metaOfLabel: (text) => text.closest(".trace").__data__[0].trace.meta,

  // Return the point that a label belongs to, which has an `x` and a `y`.
  pointOfLabel: (text) => text.parentNode.__data__,

  // Return true if Plotly has taken a label off display for lack of room. WebKit still gives it a box.
  isLabelDropped: (text) => text.parentNode.style.display === "none",

  // Return the points of the visible traces that `isWanted` accepts.
  pointsOf(chart, isWanted) {
    return chart.calcdata.filter(([{ trace }]) => trace.visible === true && isWanted(trace)).flat();
  },

  // Return the radius of a point's marker.
  radiusOf: (point) => point.mrc,

  // Return the chart's `width` and `height`, and its `legends`. Each has its `name` in the layout, its
  // settings, and its `width` and `height` as drawn. A legend that is not drawn is left out.
  legendsOf(chart) {
    const layout = chart._fullLayout;
    const legends = [];
    for (const name of layout._legends ?? []) {
      if (!layout[name]?._height) continue;
      const { x, y, yref, yanchor, orientation, _width: width, _effHeight: height } = layout[name];
      legends.push({ name, x, y, yref, yanchor, orientation, width, height });
    }
    return { width: layout.width, height: layout.height, legends };
  },

  // Free the room that is reserved for a legend, and return true if there was any. For a legend that is
  // placed against the container, plotly.js 4.4 goes on reserving room after the legend has gone.
  freeLegendRoom(chart, name) {
    const reserved = chart._fullLayout._reservedMargin ?? {};
    if (!Object.keys(reserved[name] ?? {}).length) return false;
    delete reserved[name];
    return true;
  },

  // Return what a heat map's image shows: its `values` by row, the `xEdges` and `yEdges` of its cells,
  // and its `trace` with all defaults filled in.
  heatMapOf(image) {
    const [{ x, y, z, trace }] = image.parentNode.__data__;
    return { xEdges: x, yEdges: y, values: z, trace };
  },

  // Return the numbers in an array of a drawn trace, which Python may have sent in binary form.
  numbersOf: (array) => array._inputArray ?? array,

  // Return a chart as the text of an SVG file. Unlike Plotly.toImage, this keeps our changes to the drawing.
  toSvg: (chart) => Plotly.Snapshot.toSVG(chart),
};
