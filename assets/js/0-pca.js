// What all the scripts share. They are joined in the sorted order of their paths, so this file runs first.
// While it loads, a script may use only what is defined here. Once all have loaded, any may call any other.

// The scripts hang their functions on `pca`, and Dash finds its clientside callbacks there too.
const pca = { prefix: document.body.dataset.prefix };
window.dash_clientside ??= {};
window.dash_clientside.pca = pca;

// Our own React components, which Dash looks up by this name.
window.pca_components = {};

window.$ = (selector) => document.querySelector(selector);
window.setProps = (id, props) => window.dash_clientside.set_props(id, props);

// Return a new HTML element with these properties and children.
pca.element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

pca.pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Call `act` each time that the popover with this id opens, also if it is not on the page yet.
pca.whenOpened = (id, act) => {
  function onToggle({ target, newState }) {
    if (target.id === `${id}-panel` && newState === "open") act();
  }
  document.addEventListener("toggle", onToggle, true);
};

// Let the grids call these functions by name, in their `eventListeners`. AG Grid delivers its events from a
// timer, so one can come after its grid has left the page. Such an event is dropped.
pca.listenToGrids = (listeners) => {
  window.dashAgGridFunctions ??= {};
  for (const [name, listener] of Object.entries(listeners)) {
    window.dashAgGridFunctions[name] = (event) => {
      if (!event.api.isDestroyed()) listener(event);
    };
  }
};

// The browser's local storage. If the browser blocks it, what is set lasts as long as the page.
{
  const unsaved = new Map();
  pca.storage = {
    get(key) {
      try {
        return unsaved.get(key) ?? localStorage.getItem(key);
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        localStorage.setItem(key, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}
