// Lets a finger scroll the page across a chart. Plotly takes every swipe for a zoom or a lasso, so a chart
// gets a swipe only after a tap on one of its own tools, and then only one.
{
  let armed = null; // the chart that gets the next swipe

  document.addEventListener("click", ({ target }) => {
    const { dragTool, chart } = pca.plotly.PARTS;
    armed = target.closest(dragTool)?.closest(chart) ?? null;
  });

  function onTouch(event) {
    const chart = event.target.closest?.(pca.plotly.PARTS.chart);
    if (chart && chart !== armed) {
      event.stopPropagation();
    } else if (event.type === "touchend" && !event.target.closest(pca.plotly.PARTS.toolbar)) {
      armed = null;
    }
  }
  for (const type of ["touchstart", "touchmove", "touchend"]) {
    document.addEventListener(type, onTouch, { capture: true, passive: true });
  }
}
