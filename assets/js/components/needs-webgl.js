// Two React components that keep costly code out of the way of what can be shown at once.
{
  const { createElement, useEffect, useState } = React;

  // The grid's code is 1.3 MB, and the Overview has no grid. This stands in for its library.
  let library = null;
  let loading = null;
  function loadGrid() {
    loading ??= new Promise((resolve, reject) => {
      const onload = () => {
        library = window.dash_ag_grid;
        window.dash_ag_grid = standIn; // or Dash would mount each grid anew
        resolve(library);
      };
      const onerror = () => {
        loading = null;
        reject();
      };
      document.body.append(Object.assign(document.createElement("script"), { src: $("#grid-code").dataset.src, onload, onerror }));
    });
    return loading;
  }

  function AgGrid(props) {
    const [loaded, setLoaded] = useState(library);
    // After every drawing, so that the next one makes up for a download that failed.
    useEffect(() => void (loaded || loadGrid().then(setLoaded, () => pca.alert(pca.UNREACHABLE))));
    return loaded ? createElement(loaded.AgGrid, props) : createElement("div", { style: props.style });
  }
  AgGrid.dashRenderType = true; // as the library's own asks of Dash

  const standIn = { AgGrid, getApiAsync: async (id) => (await loadGrid()).getApiAsync(id) };
  window.dash_ag_grid = standIn;

  let hasWebGl;
  function checkWebGl() {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return !!context;
  }

  // Starting WebGL holds up the page, so the rest of it is painted first.
  function NeedsWebGl({ children, otherwise }) {
    const [works, setWorks] = useState();
    useEffect(() => {
      let frame = requestAnimationFrame(function wait() {
        const undrawn = $(".plot:not(.webgl *, :has(.main-svg))");
        frame = requestAnimationFrame(undrawn ? wait : start);
      });
      function start() {
        hasWebGl ||= checkWebGl();
        setWorks(hasWebGl);
      }
      return () => cancelAnimationFrame(frame);
    }, []);
    if (works === false) return createElement("p", { className: "hint no-webgl" }, otherwise);
    return createElement("div", { className: "webgl" }, works ? children : createElement("div", { className: "plot" }));
  }

  window.pca_components = { NeedsWebGl };
}
