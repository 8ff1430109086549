// The text field of layouts/components/text_box.py. The browser alone holds its text and its caret, so a
// redraw cannot disturb typing. (dcc.Input puts the caret back in a timer, which scrambles the letters on
// a busy page.)
{
  const { createElement, useEffect, useRef } = React;

  function TextBox({ id, value, draft, live, n_submit = 0, setProps, placeholder, maxLength, inputMode }) {
    const box = useRef();
    const firstText = useRef(value ?? draft);
    const isTyping = useRef(false); // whether the box holds letters that have not been reported yet
    // Each text that is reported comes back as `value`, by which time the user may have typed more.
    // These are the texts that have not come back yet.
    const reported = useRef([]);

    // Show a new value, unless it is only the echo of a report or the user is typing.
    useEffect(() => {
      const echo = reported.current.indexOf(value);
      reported.current = echo < 0 ? [] : reported.current.slice(echo + 1);
      if (value !== undefined && echo < 0 && !isTyping.current) box.current.value = value;
    }, [value]);

    function report() {
      if (!isTyping.current) return;
      isTyping.current = false;
      if (box.current.value === value && !reported.current.length) return;
      reported.current.push(box.current.value);
      setProps({ value: box.current.value });
    }

    function onInput() {
      isTyping.current = true;
      if (live) report();
    }

    function onKeyDown({ key, nativeEvent }) {
      // In Japanese, Enter also ends the composing of a word.
      if (key !== "Enter" || nativeEvent.isComposing) return;
      report();
      setProps({ n_submit: n_submit + 1 });
    }

    return createElement("input", {
      id: pca.dash.elementId(id),
      ref: box,
      defaultValue: firstText.current,
      placeholder,
      maxLength,
      inputMode,
      autoComplete: "off",
      onInput,
      onKeyDown,
      onBlur: report,
    });
  }

  window.pca_components.TextBox = TextBox;
}
