// Everything that the scripts assume about Dash and dash-ag-grid beyond their documented interfaces.
// layouts/dash_internals.py is the Python side, and tests/browser/test_internals.py checks both.
{
  const { createElement, useCallback, useEffect, useState } = React;

  // ---- The renderer

  // Return the component with this id as Dash holds it now, with its `type` and `props`.
  const componentOf = (id) => dash_component_api.getLayout(id);

  // Return the id that a component with this id has in the document.
  const elementId = (id) => dash_component_api.stringifyId(id);

  // Return a copy of a tree of components. Dash passes over a component that it has drawn before, even
  // if the user has changed it since, but it draws a copy.
  function copied(node) {
    if (Array.isArray(node)) return node.map(copied);
    if (node?.type === "AgGrid") {
      // A grid that is still there keeps its ticks. For one that has gone, Dash gives the whole page.
      const shown = componentOf(node.props.id);
      if (shown?.type === "AgGrid") return shown;
    }
    if (!node?.props) return node;
    return { ...node, props: { ...node.props, children: copied(node.props.children) } };
  }

  // app.py names this as the renderer's hook. It is the only word that Dash gives of a request that failed.
  pca.callbackResolved = (callback, { error }) => {
    if (error && !callback.clientside_function) pca.callbackFailed(error.status, callback.inputs[0].id);
  };

  // ---- The markup of Dash's controls

  // Label the sliders, which take no label from Dash. Also make checkboxes plain: Dash presents them as
  // the options of a list, which hides them from screen readers.
  function labelControls() {
    for (const part of document.querySelectorAll(".slider [role=slider], .slider input")) {
      part.ariaLabel = part.closest(".slider").ariaLabel;
    }
    for (const part of document.querySelectorAll(".dash-checklist, .dash-checklist label")) {
      part.role = null;
      part.ariaSelected = null;
    }
  }

  // A dropdown does not name the menu that it opens. That menu takes the focus at once, and is named then.
  document.addEventListener("focusin", ({ target }) => {
    const menu = target.closest(".dash-dropdown-content");
    if (!menu) return;
    for (const part of [menu, ...menu.querySelectorAll("[role=listbox]")]) {
      part.ariaLabel = menu.closest(".field").ariaLabel;
    }
  });

  // A dropdown gives the focus to a button that is no tab stop. From the last such button in a <details>,
  // Chromium's Tab goes round to the first. So the button is made a stop for as long as it has the focus.
  function setTabStop({ type, target }) {
    if (target.matches("button.dash-dropdown")) target.tabIndex = type === "focusin" ? 0 : -1;
  }
  document.addEventListener("focusin", setTabStop);
  document.addEventListener("focusout", setTabStop);

  // Return the id of the slider if this element is the box for its number, and otherwise null.
  function sliderOfBox(element) {
    return element.matches?.(".slider input[type=number]") ? element.closest("[id]").id : null;
  }

  // ---- A grid's requests for rows

  // A grid asks for nothing more until its request has been closed. dash-ag-grid never closes one that has
  // failed, and can lose the answer to one if the page is redrawn as it comes. So they are closed here.
  const openRequests = new Map(); // the request that each grid waits on, by the id of the grid's element

  // Tell every grid that is waiting that its rows will not come, since Dash does not say whose request has
  // failed. A grid asks for those rows again once it has been scrolled.
  function failRequestsForRows() {
    const requests = [...openRequests.values()];
    openRequests.clear();
    for (const { api, failCallback } of requests) {
      const askAgain = () => {
        api.removeEventListener("bodyScrollEnd", askAgain);
        api.refreshInfiniteCache();
      };
      failCallback();
      api.addEventListener("bodyScrollEnd", askAgain);
    }
  }

  // Return the props for the library's grid. It sends its requests as usual, but is not shown the answers.
  function useRequestsForRows({ getRowsResponse: answer, ...props }) {
    const { id, setProps: tellDash } = props;
    const key = elementId(id);
    useEffect(() => {
      if (!answer) return;
      const request = openRequests.get(key);
      openRequests.delete(key);
      // An answer that stayed among the props could be taken for the answer to a later request.
      tellDash({ getRowsResponse: null });
      request?.successCallback(answer.rowData, answer.rowCount);
    }, [answer]);
    useEffect(() => () => openRequests.delete(key), [key]);
    const noteRequest = useCallback(
      (changes) => {
        if (changes.getRowsRequest) openRequests.set(key, changes.getRowsRequest);
        tellDash(changes);
      },
      [key, tellDash],
    );
    return { ...props, setProps: noteRequest };
  }

  // ---- AG Grid, loaded late

  // The grid's code is 1.3 MB, and the Overview has no grid. So the page comes with that script's tag made
  // inert, and Dash finds a stand-in where it looks for the library.
  let gridLibrary = null;
  let gridLoading = null;

  function loadGrid() {
    gridLoading ??= new Promise((resolve, reject) => {
      function onload() {
        gridLibrary = window.dash_ag_grid;
        // Dash would mount each grid anew if it found another component under this name.
        window.dash_ag_grid = standIn;
        resolve(gridLibrary);
      }
      function onerror() {
        gridLoading = null;
        reject();
      }
      document.body.append(pca.element("script", { src: $("#grid-code").dataset.src, onload, onerror }));
    });
    return gridLoading;
  }

  // Draw an empty box until the library has loaded, and then the real grid.
  function AgGrid(given) {
    const props = useRequestsForRows(given);
    const [library, setLibrary] = useState(gridLibrary);
    // This runs after every drawing, so that the next one makes up for a download that failed.
    useEffect(() => {
      if (!library) loadGrid().then(setLibrary, () => pca.alert(pca.UNREACHABLE));
    });
    return library ? createElement(library.AgGrid, props) : createElement("div", { style: props.style });
  }
  // The library's own component sets this too. It asks Dash to say why the grid is being drawn.
  AgGrid.dashRenderType = true;

  const standIn = { AgGrid, getApiAsync: async (id) => (await loadGrid()).getApiAsync(id) };
  window.dash_ag_grid = standIn;

  pca.dash = {
    componentOf,
    elementId,
    failRequestsForRows,
    labelControls,
    sliderOfBox,
    // Draw children that a component had earlier, undoing what the user has done to their controls.
    restoreChildren: (id, children) => setProps(id, { children: copied(children) }),
    // Make dcc.Location read the address, after the history has been written without it.
    announceLocation: () => dispatchEvent(new PopStateEvent("popstate")),
    // Return true if this `relayoutData` is dcc.Graph's first word, which it gives once it has drawn.
    // A redraw of the page at that moment wipes the data.
    isFirstRelayout: (changes) => !changes || !!changes.autosize,
  };
}
