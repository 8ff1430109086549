// Gives the keyboard's focus back to the control in use, when a redraw has moved or removed that control.
{
  let focusedId = "";
  let wasInSteps = false; // whether the control belongs to a step, which the redraw may remove
  let wasInList = false; // whether it belongs to a question or a check, which the redraw may settle

  pca.noteFocus = () => {
    focusedId = document.activeElement.id || focusedId;
    if (document.activeElement.closest("#step-list")) wasInSteps = true;
    if (document.activeElement.closest("#to-know")) wasInList = true;
  };

  pca.restoreFocus = () => {
    if (document.activeElement === document.body) {
      let control = document.getElementById(focusedId);
      if (!control && wasInSteps) control = $("#add-step button");
      if (!control && wasInList) control = pca.nextAfterNotice();
      control?.focus({ preventScroll: true });
    }
    focusedId = "";
    wasInSteps = false;
    wasInList = false;
  };
}
