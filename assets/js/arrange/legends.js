// Plotly makes room for one legend, and would lay a second over it. This stacks them by their heights.
{
  const NAMES = ["legend", "legend2", "legend3"]; // all that our figures use
  const PADDING = 6; // pixels of a legend's height that are empty, and that the next may overlap

  // Move a chart's legends into a stack. Returns a promise of the redraw, or null if nothing had to move.
  pca.stackLegends = (chart) => {
    const { width, height, legends: all } = pca.plotly.legendsOf(chart);
    const legends = all.filter(({ yref }) => yref === "container");
    legends.sort((a, b) => a.name.localeCompare(b.name));
    if (legends[0]?.yanchor === "bottom") legends.reverse();
    const widest = Math.max(...legends.map((legend) => legend.width));

    const changes = {};
    for (const name of NAMES) {
      const isGone = !legends.some((legend) => legend.name === name);
      if (isGone && pca.plotly.freeLegendRoom(chart, name)) changes["margin.pad"] = 0;
    }
    let used = 0;
    for (const legend of legends) {
      const y = legend.yanchor === "bottom" ? used / height : 1 - used / height;
      const x = legend.orientation === "v" ? 1 - widest / width : legend.x;
      // A legend that is within a pixel of its place stays, or each redraw would lead to another.
      if (Math.abs(y - legend.y) * height > 1 || Math.abs(x - legend.x) * width > 1) {
        changes[`${legend.name}.x`] = Math.max(x, 0);
        changes[`${legend.name}.y`] = Math.min(Math.max(y, 0), 1);
      }
      used = Math.min(used + legend.height - PADDING, height);
    }
    if (!Object.keys(changes).length) return null;

    // Moving a legend changes the room reserved for it, but only a change to the margins puts that in force.
    return Plotly.relayout(chart, changes).then(() => {
      if (!chart.data) return null; // The chart has left the page meanwhile.
      return Plotly.relayout(chart, { "margin.pad": 0 });
    });
  };
}
