// A button of the class "close" closes the dialog that it is in. The dialogs are in layouts/page/dialogs.html.
document.addEventListener("click", ({ target }) => {
  if (target.matches("dialog .close")) target.closest("dialog").close();
});
