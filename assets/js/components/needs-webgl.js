// The box of layouts/components/webgl.py, for a chart that needs WebGL. Starting WebGL holds up the page,
// so the box stays empty until the other charts are drawn.
{
  const { createElement, useEffect, useState } = React;
  let hasWebGl = false;

  function checkWebGl() {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return !!context;
  }

  // Draw the children, or the text `otherwise` if the browser has no WebGL.
  function NeedsWebGl({ children, otherwise }) {
    const [works, setWorks] = useState(); // undefined until it has been checked

    useEffect(() => {
      let frame = requestAnimationFrame(wait);
      function wait() {
        const undrawn = $(`.plot:not(.webgl *, :has(${pca.plotly.PARTS.drawing}))`);
        frame = requestAnimationFrame(undrawn ? wait : start);
      }
      function start() {
        hasWebGl ||= checkWebGl();
        setWorks(hasWebGl);
      }
      return () => cancelAnimationFrame(frame);
    }, []);

    if (works === false) return createElement("p", { className: "hint no-webgl" }, otherwise);
    const content = works ? children : createElement("div", { className: "plot" });
    return createElement("div", { className: "webgl" }, content);
  }

  window.pca_components.NeedsWebGl = NeedsWebGl;
}
