// The sliders for k and for the angle of Step by step, and the box for a number beside each.
{
  // Have the charts follow a drag. The address gets the value once the slider is let go.
  pca.slide = (dragged, released, name, summaries) => {
    const { triggered } = dash_clientside.callback_context;
    const isReleased = triggered.some(({ prop_id }) => prop_id === `${name}.value`);
    const value = isReleased ? released : dragged;
    if (!Number.isInteger(value)) return;
    if (name === "k") pca.followK(value, summaries);
    else pca.turnAxis(value);
    if (!isReleased) return;
    if (String(value) !== pca.view().get(name)) {
      if (name === "k" && pca.dependsOnK()) pca.change({ k: value });
      else pca.record({ [name]: value });
    }
    pca.interpretAgain();
  };

  let waiting = null; // a number that was typed and is not yet set

  // Return the whole number in a box, brought within its range, or null if the box is empty.
  function numberIn(box) {
    if (!box.value) return null;
    return Math.min(Math.max(Math.round(box.value), +box.min), +box.max);
  }

  // Handle a slider's box in place of Dash, which would take a number out of range, or none, while the
  // charts keep another. While a change is on its way, the slider also writes its old value into the box.
  // So the box is read only as it is typed in.
  function onBoxEvent(event) {
    const box = event.target;
    const id = pca.dash.sliderOfBox(box);
    if (!id) return;
    event.stopPropagation();
    if (event.type === "input") {
      waiting = numberIn(box);
      // On the way to 10, a k of 1 would be fitted and drop the other components' names. So a k that may
      // get another digit waits for Enter.
      if (id === "k" && pca.dependsOnK() && 10 * waiting <= +box.max) return;
    }
    if (waiting !== null) {
      box.value = waiting;
      setProps(id, { value: waiting });
      waiting = null;
    } else if (event.type === "focusout" && !box.value) {
      box.value = pca.dash.componentOf(id).props.value;
    }
  }
  for (const type of ["input", "change", "focusout"]) document.addEventListener(type, onBoxEvent, true);
}
