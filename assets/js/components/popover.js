// The button and the panel of layouts/components/popover.py. They are the browser's own popover, whose
// attributes Dash's HTML components cannot carry. The browser opens the panel, lays it over the page, and
// closes it on Escape or a click elsewhere. This file places it, since CSS anchors are too new to rely on.
{
  const { createElement, useEffect, useRef } = React;
  const GAP = 6; // pixels between a button and its panel
  const MARGIN = 12; // pixels kept free at the sides of the window

  const openerOf = (panel) => panel.previousElementSibling;

  // Put a panel under its anchor, inside the window. The anchor is the nearest positioned box around the
  // button, so the style sheet can choose a wider one on a phone.
  function place(panel) {
    const anchor = openerOf(panel)?.offsetParent?.getBoundingClientRect();
    if (!anchor) return;
    const alignsLeft = getComputedStyle(panel).getPropertyValue("--align").trim() === "left";
    const wanted = alignsLeft ? anchor.left : anchor.right - panel.offsetWidth;
    const furthest = document.documentElement.clientWidth - MARGIN - panel.offsetWidth;
    // These are positions in the document, so the panel scrolls with its button.
    panel.style.left = `${scrollX + Math.max(Math.min(wanted, furthest), MARGIN)}px`;
    panel.style.top = `${scrollY + anchor.bottom + GAP}px`;
  }

  // Keep a panel in place while it is open. Returns a function that stops doing so.
  function keepPlaced(panel) {
    // Whatever moves the button also resizes it or a region of the page. An observer reports once at the
    // start as well, before the panel is first painted.
    const observer = new ResizeObserver(() => place(panel));
    panel.addEventListener("beforetoggle", ({ newState }) => {
      observer.disconnect();
      if (newState !== "open") return;
      for (const box of [openerOf(panel), ...$("#frame").children]) observer.observe(box);
    });
    panel.addEventListener("toggle", ({ newState }) => {
      if (newState === "open") pca.raiseMessages();
    });
    return () => observer.disconnect();
  }

  function PopoverButton({ panel, name, title, children }) {
    const attributes = { type: "button", className: "opener", popovertarget: panel, title, "aria-label": name };
    return createElement("button", attributes, children);
  }

  // `staysFor` selects the parts of the page that can be clicked without closing the panel. The browser
  // allows no such exceptions, so that panel is a manual one, which only the listeners below close.
  function PopoverPanel({ id, staysFor, children }) {
    const ref = useRef();
    useEffect(() => keepPlaced(ref.current), []);
    const popover = staysFor ? "manual" : "auto";
    return createElement("div", { id, ref, className: "panel", popover, "data-stays-for": staysFor }, children);
  }

  Object.assign(window.pca_components, { PopoverButton, PopoverPanel });

  pca.isPopoverOpen = (id) => !!$(`#${id}-panel:popover-open`);
  pca.closePopover = () => $(".panel:popover-open")?.hidePopover();

  // The browser leaves a panel open when a link in it is followed, or a control outside it is pressed with
  // the keyboard.
  document.addEventListener("click", (event) => {
    for (const panel of document.querySelectorAll(".panel:popover-open")) {
      const isInside = event.composedPath().includes(panel.parentNode);
      const { staysFor } = panel.dataset;
      const stays = isInside || (staysFor && event.target.closest(staysFor));
      if (!stays || event.target.closest(".panel a")) panel.hidePopover();
    }
  });

  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || $("dialog[open]")) return;
    const panel = $(".panel[popover=manual]:popover-open");
    if (!panel) return;
    panel.hidePopover();
    openerOf(panel).focus();
  });
}
