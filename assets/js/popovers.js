// A popover is a <details> that closes on Escape, or on a click elsewhere.
document.addEventListener("click", (event) => {
  for (const open of document.querySelectorAll("details.popover[open]")) {
    // The interpretation stays open while k is moved, since it follows k.
    const stays = open.id === "interpretation" && event.target.closest(".slider, .chart");
    if (!event.composedPath().includes(open) && !stays) open.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  const open = key === "Escape" && $("details.popover[open]");
  if (!open) return;
  open.open = false;
  open.querySelector("summary").focus();
});
