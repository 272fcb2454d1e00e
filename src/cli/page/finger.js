// Tells a finger's tap from its slide, and both from the swipe that scrolls the page.

/** A press that moves less is a tap. */
export const TAP_PX = 8;

/**
 * The element's style must say `touch-action: pan-y`, or the browser takes slides for itself.
 * @param {HTMLElement} element
 * @param {(x: number) => void} onTap
 * @param {(x: number, fromX: number) => void} onSlide
 */
export function onFinger(element, onTap, onSlide) {
  /** @type {PointerEvent | undefined} */
  let start;
  let gesture = "tap";
  element.addEventListener("pointerdown", (event) => {
    [start, gesture] = [event.pointerType === "mouse" ? undefined : event, "tap"];
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== start?.pointerId) return;
    const [across, down] = [clientX - start.clientX, clientY - start.clientY].map(Math.abs);
    if (gesture === "tap" && Math.hypot(across, down) > TAP_PX) {
      gesture = across > down ? "slide" : "swipe";
    }
    if (gesture === "slide") onSlide(clientX, start.clientX);
  });
  element.addEventListener("pointerup", ({ pointerId, clientX }) => {
    if (pointerId === start?.pointerId && gesture === "tap") onTap(clientX);
    start = undefined;
  });
}
