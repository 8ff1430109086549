// Plotly makes room for one legend, and would lay a second over it. This stacks them by their heights.
// The report holds this folder too, so it uses nothing else of the page's.
pca.stackLegends = (chart) => {
  const { height, width, _legends: names = [], _reservedMargin: reserved = {} } = chart._fullLayout;
  const legends = names.map((name) => [name, chart._fullLayout[name]]).filter(([, legend]) => legend?.yref === "container" && legend._height);
  legends.sort(([a], [b]) => a.localeCompare(b));
  if (legends[0]?.[1].yanchor === "bottom") legends.reverse();
  const widest = Math.max(...legends.map(([, legend]) => legend._width));
  const changes = {};
  // Plotly 4.4 goes on reserving room for such a legend after it has gone.
  for (const name of ["legend", "legend2", "legend3"]) {
    if (!Object.keys(reserved[name] ?? {}).length || legends.some(([one]) => one === name)) continue;
    delete reserved[name];
    changes["margin.pad"] = 0;
  }
  let used = 0;
  for (const [name, legend] of legends) {
    const y = legend.yanchor === "bottom" ? used / height : 1 - used / height;
    const x = legend.orientation === "v" ? 1 - widest / width : legend.x;
    if (Math.abs(y - legend.y) * height > 1 || Math.abs(x - legend.x) * width > 1) {
      Object.assign(changes, { [`${name}.x`]: Math.max(x, 0), [`${name}.y`]: Math.min(Math.max(y, 0), 1) });
    }
    used = Math.min(used + legend._effHeight - 6, height); // each is padded
  }
  if (!Object.keys(changes).length) return null;
  // Moving a legend changes the room reserved for it, but only a change to the margins puts that in force.
  return Plotly.relayout(chart, changes).then(() => chart.data && Plotly.relayout(chart, { "margin.pad": 0 }));
};
