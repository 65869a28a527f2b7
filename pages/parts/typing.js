// Streamlit sends a text area's value only when it is left, or on Ctrl+Enter. This presses
// Ctrl+Enter at each pause in typing, and at least every two seconds while typing goes on.
if (!window.sendsAsTyped) {
  window.sendsAsTyped = true;
  const PAUSE = 300, LONGEST = 2000;
  let timer, since;
  document.addEventListener("input", ({target}) => {
    if (!target.matches('[class*="st-key-typed_"] textarea')) return;
    since ??= Date.now();
    clearTimeout(timer);
    timer = setTimeout(() => {
      since = undefined;
      const keys = {key: "Enter", code: "Enter", keyCode: 13, ctrlKey: true};
      target.dispatchEvent(new KeyboardEvent("keydown", {...keys, bubbles: true, cancelable: true}));
    }, Math.max(0, Math.min(PAUSE, since + LONGEST - Date.now())));
  });
}
