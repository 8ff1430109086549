// Gives the keyboard's focus back to the control in use, when a redraw has moved or removed that control.
{
  let focusedId = "";
  let wasInSteps = false; // whether the control belongs to a step, which the redraw may remove

  pca.noteFocus = () => {
    focusedId = document.activeElement.id || focusedId;
    if (document.activeElement.closest("#step-list")) wasInSteps = true;
  };

  pca.restoreFocus = () => {
    if (document.activeElement === document.body) {
      let control = document.getElementById(focusedId);
      if (!control && wasInSteps) control = $("#add-step button");
      control?.focus({ preventScroll: true });
    }
    focusedId = "";
    wasInSteps = false;
  };
}
