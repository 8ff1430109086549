// A popover is a <details> that closes on Escape, or on a click elsewhere.
document.addEventListener("click", (event) => {
  for (const open of document.querySelectorAll("details.popover[open]")) {
    // The interpretation stays open while k is moved, since it follows k.
    const stays = open.id === "interpretation" && event.target.closest(".slider, .chart");
    const leaves = event.target.closest(".panel a");
    if ((!event.composedPath().includes(open) && !stays) || leaves) open.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  const open = key === "Escape" && !$("dialog[open]") && $("details.popover[open]");
  if (!open) return;
  open.open = false;
  open.querySelector("summary").focus();
});

document.addEventListener("click", ({ target }) => target.matches("dialog .close") && target.closest("dialog").close());
