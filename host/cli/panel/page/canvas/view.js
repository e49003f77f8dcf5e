// Panning and zooming. The browser moves the picture, and React hears only where it came to rest.
import * as selection from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "react";

const SCALES = /** @type {Point} */ ([0.03, 3]);
const MARGIN = 40;
const GRID = 24;
const SETTLING = 150; // milliseconds

/** Boxes are dragged, and Shift selects, but the wheel works everywhere. */
function isForView() {
  const event = /** @type {MouseEvent} */ (selection.event);
  const isOnBox = event.target instanceof Element && event.target.closest(".box");
  return event.type === "wheel" || (!isOnBox && !event.shiftKey && (event.button ?? 0) < 2);
}

export function useView() {
  const frame = useRef(/** @type {HTMLDivElement | null} */ (null));
  const world = useRef(/** @type {HTMLDivElement | null} */ (null));
  const behaviour = useMemo(
    () => zoom().scaleExtent(SCALES).clickDistance(4).filter(isForView),
    [],
  );
  const [seen, setSeen] = useState({
    from: /** @type {Point} */ ([0, 0]),
    to: /** @type {Point} */ ([0, 0]),
    scale: 1,
  });
  const element = () => /** @type {HTMLDivElement} */ (frame.current);

  useLayoutEffect(() => {
    const surface = element();
    let timer = 0;
    const settle = () => {
      const transform = zoomTransform(surface);
      const to = transform.invert([surface.clientWidth, surface.clientHeight]);
      setSeen({ from: transform.invert([0, 0]), to, scale: transform.k });
    };
    behaviour.on("zoom", () => {
      const { x, y, k } = zoomTransform(surface);
      world.current?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${k})`);
      surface.style.backgroundPosition = `${x}px ${y}px`;
      surface.style.backgroundSize = `${GRID * k * 2 ** Math.ceil(-Math.log2(k * 1.5))}px `.repeat(
        2,
      );
      clearTimeout(timer);
      timer = setTimeout(settle, SETTLING);
    });
    selection.select(surface).call(behaviour).on("dblclick.zoom", null);
    const observer = new ResizeObserver(settle);
    observer.observe(surface);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [behaviour]);

  return {
    frame,
    world,
    seen,

    /** @param {{clientX: number, clientY: number}} event */
    toWorld({ clientX, clientY }) {
      const { left, top } = element().getBoundingClientRect();
      return zoomTransform(element()).invert([clientX - left, clientY - top]);
    },

    /**
     * @param {Box} box
     * @param {Map<string, Point>} places
     */
    showsWhole({ id, width, height }, places) {
      const transform = zoomTransform(element());
      const [x, y] = places.get(id) ?? [0, 0];
      const [left, top] = transform.apply([x, y]);
      const [right, bottom] = transform.apply([x + width, y + height]);
      const { clientWidth, clientHeight } = element();
      return left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight;
    },

    /**
     * @param {Box[]} boxes
     * @param {Map<string, Point>} places
     */
    fit(boxes, places) {
      const room = [element().clientWidth, element().clientHeight];
      const spans = [0, 1].map((axis) => {
        const start = (/** @type {Box} */ box) => places.get(box.id)?.[axis] ?? 0;
        const ends = boxes.map((box) => start(box) + (axis ? box.height : box.width));
        return [Math.min(...boxes.map(start)), Math.max(...ends)];
      });
      const scales = spans.map(([from, to], axis) => (room[axis] - 2 * MARGIN) / (to - from));
      const scale = Math.max(Math.min(1, ...scales), SCALES[0]);
      const [x, y] = spans.map(([from, to], axis) => (room[axis] - scale * (from + to)) / 2);
      if (boxes.length)
        behaviour.transform(selection.select(element()), zoomIdentity.translate(x, y).scale(scale));
    },
  };
}
