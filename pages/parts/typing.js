// Streamlit sends a text area's value only when it is left, or on Ctrl+Enter. This presses
// Ctrl+Enter at each pause in typing, and holds a download back until the text has arrived.
if (!window.sendsAsTyped) {
  window.sendsAsTyped = true;
  const PAUSE = 300, LONGEST_UNSENT = 2000, LONGEST_WAIT = 10000; // milliseconds
  let timer, unsentSince, typedIn;

  const send = (box) => {
    clearTimeout(timer);
    unsentSince = undefined;
    const keys = {key: "Enter", code: "Enter", keyCode: 13, ctrlKey: true};
    box.dispatchEvent(new KeyboardEvent("keydown", {...keys, bubbles: true, cancelable: true}));
  };

  const adler32 = (text) => {
    let a = 1, b = 0;
    for (const byte of new TextEncoder().encode(text)) {
      a = (a + byte) % 65521;
      b = (b + a) % 65521;
    }
    return b * 65536 + a;
  };
  const hasArrived = (box) => document.querySelector(`[data-received="${adler32(box.value)}"]`);

  document.addEventListener("input", ({target}) => {
    if (!target.matches('[class*="st-key-typed_"] textarea')) return;
    typedIn = target;
    unsentSince ??= Date.now();
    clearTimeout(timer);
    const left = unsentSince + LONGEST_UNSENT - Date.now();
    timer = setTimeout(send, Math.max(0, Math.min(PAUSE, left)), target);
  });

  document.addEventListener("click", async (event) => {
    const download = event.target.closest('[class*="st-key-download_"]');
    const box = typedIn;
    if (!download || !box?.isConnected || hasArrived(box)) return;
    event.stopPropagation();
    send(box);
    const name = [...download.classList].find((each) => each.startsWith("st-key-"));
    for (const end = Date.now() + LONGEST_WAIT; !hasArrived(box) && Date.now() < end; ) {
      await new Promise((resume) => setTimeout(resume, 50));
    }
    typedIn = undefined;
    document.getElementsByClassName(name)[0]?.querySelector("button").click();
  }, true);
}
