// The text field of layouts/components/text_box.py. The browser alone holds its text and its caret, so a redraw
// cannot disturb typing. (dcc.Input puts the caret back in a timer, which scrambles the letters on a busy page.)
{
  const { createElement, useEffect, useRef } = React;

  window.pca_components.TextBox = ({ id, value, draft, live, n_submit = 0, setProps, placeholder, maxLength, inputMode }) => {
    const box = useRef();
    const isTyping = useRef(false); // whether it holds letters that have not been reported yet
    const reported = useRef([]); // the texts that are on their way back as `value`, by when it may hold more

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
      if (key !== "Enter" || nativeEvent.isComposing) return; // in Japanese, Enter also ends a word
      report();
      setProps({ n_submit: n_submit + 1 });
    }

    const { current: defaultValue } = useRef(value ?? draft);
    const attributes = { id: dash_component_api.stringifyId(id), placeholder, maxLength, inputMode, autoComplete: "off" };
    return createElement("input", { ...attributes, ref: box, defaultValue, onInput, onKeyDown, onBlur: report });
  };
}
