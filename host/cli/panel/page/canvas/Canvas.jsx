import React, { useLayoutEffect, useMemo, useRef } from "react";
import { IconButton } from "../frame/Icon.jsx";
import { useKeys } from "../frame/keys.js";
import { tidy } from "../live/patching.js";
import { canPatch, desk, seek, select, show } from "../live/state.js";
import { useStore } from "../live/store.js";
import { COLUMN_GAP } from "../model/arrange.js";
import { boxesTouching, placesOf } from "../model/layout.js";
import { familyOf, fullName, isWithin } from "../model/outline.js";
import { BOX_WIDTH } from "../model/scene.js";
import { BoxView } from "./BoxView.jsx";
import { useGestures } from "./gestures.js";
import { useView } from "./view.js";
import { curve, placeOfPort, Wires } from "./Wires.jsx";

/** With more boxes than this in sight, their pictures are too small to be worth their cost. */
const MOST_LIVE_BOXES = 64;
const MOST_AT_A_GLANCE = 20;
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {Box} box
 * @param {string} level
 * @param {Notice[]} notices
 */
function noticeOn(box, level, notices) {
  const own = notices.filter(({ node, pin }) =>
    box.kind === "node"
      ? isWithin(node, fullName(level, box.name))
      : node === level && pin === box.name,
  );
  return own.find((notice) => notice.is_error) ?? own[0];
}

/** @param {{gestures: ReturnType<typeof useGestures>, places: Map<string, Point>}} props */
function InHand({ gestures: { held, lasso }, places }) {
  if (lasso) {
    const [[x1, y1], [x2, y2]] = lasso;
    return <path className="lasso" d={`M${x1} ${y1}H${x2}V${y2}H${x1}z`} />;
  }
  if (!held) return null;
  const start = placeOfPort(held.box, held.port, held.isOutput, places.get(held.box.id));
  return (
    <g className={`wire near ${familyOf(held.port.type)}`}>
      <path d={held.isOutput ? curve(start, held.tip) : curve(held.tip, start)} />
    </g>
  );
}

/** @param {{boxes: Box[]}} props */
function Finder({ boxes }) {
  const onChange = (/** @type {React.ChangeEvent<HTMLSelectElement>} */ { target }) => {
    seek(target.value);
    target.blur();
  };
  return (
    <select aria-label="Go to" value="" onChange={onChange}>
      <option value="">Go to…</option>
      {[...boxes]
        .sort((a, b) => BY_NAME.compare(a.name, b.name))
        .map(({ id, name, caption }) => (
          <option key={id} value={id}>{`${name} · ${caption}`}</option>
        ))}
    </select>
  );
}

/**
 * Brings a new box into sight, and keeps in sight those that it has pushed aside.
 * @param {ReturnType<typeof useView>} view
 * @param {Box[]} boxes
 * @param {Map<string, Point>} places
 */
function useNewBoxesInSight(view, boxes, places) {
  const lastPlaces = useRef(places);
  useLayoutEffect(() => {
    const before = lastPlaces.current;
    lastPlaces.current = places;
    if (!view.frame.current?.clientWidth || boxes.every(({ id }) => before.has(id))) return;
    const wanted = boxes.filter((box) => !before.has(box.id) || view.showsWhole(box, before));
    if (!wanted.every((box) => view.showsWhole(box, places))) view.fit(wanted, places);
  });
}

/** @param {{patch: Patch, level: string, scene: Scene}} props */
export function Canvas({ patch, level, scene }) {
  const graph = patch.outline.graphs[level];
  const selection = useStore(desk, (state) => state.selection);
  const sought = useStore(desk, (state) => state.sought);
  const notices = useStore(show, (state) => state.notices);
  const view = useView();
  const resting = useMemo(() => placesOf(scene, graph), [scene, graph]);
  const hand = useGestures(patch.outline, scene, resting, view.toWorld);
  const gestures = useRef(hand);
  gestures.current = hand;
  const places = hand.moved ? new Map([...resting, ...hand.moved]) : resting;

  const { from, to, scale } = view.seen;
  const isShown = to[0] > from[0];
  const inSight = new Set(isShown ? boxesTouching(scene.boxes, places, from, to) : []);
  const side = 32 * Math.ceil((BOX_WIDTH * Math.min(scale * window.devicePixelRatio, 2)) / 32);
  const fit = () => view.fit(scene.boxes, resting);
  useNewBoxesInSight(view, scene.boxes, resting);
  const isArranged = !graph.editor?.places;
  const fitted = useRef({ isShown: false, isArranged });
  useLayoutEffect(() => {
    if (isShown && (!fitted.current.isShown || (isArranged && !fitted.current.isArranged))) fit();
    fitted.current = { isShown: isShown || fitted.current.isShown, isArranged };
    if (!isShown || !sought) return;
    view.fit(
      scene.boxes.filter(({ id }) => id === sought),
      resting,
    );
    desk.update({ sought: undefined });
  });

  const addAtPointer = (/** @type {React.MouseEvent} */ event) => {
    const target = /** @type {Element} */ (event.target);
    if (!canPatch() || target.closest(".box")) return;
    const wire = scene.wires.find(({ id }) => id === target.closest("g")?.dataset.wire);
    const [x, y] = view.toWorld(event);
    /** @type {Insertion} */
    const insertion = {
      place: [x - BOX_WIDTH / 2, y - 20],
      source: wire?.from.port,
      target: wire?.to.port,
    };
    desk.update({ popup: { kind: "palette", at: [event.clientX, event.clientY], insertion } });
  };
  const addAfterSelection = () => {
    const box = scene.boxes.find(({ id }) => id === selection[0]);
    const [x, y] = places.get(box?.id ?? "") ?? [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    /** @type {Point} */
    const place = [box ? x + box.width + COLUMN_GAP : x - BOX_WIDTH / 2, y];
    if (canPatch())
      desk.update({
        popup: { kind: "palette", at: [16, 104], insertion: { place, source: box?.outputs[0] } },
      });
  };
  useKeys({
    f: fit,
    n: addAfterSelection,
    "ctrl+a": () => select(scene.boxes.map(({ id }) => id)),
  });

  const holding =
    hand.held && `${familyOf(hand.held.port.type)}-${hand.held.isOutput ? "output" : "input"}`;
  return (
    <main className="canvas">
      <div
        className="surface"
        ref={view.frame}
        data-holding={holding}
        onPointerDown={(down) =>
          down.shiftKey && down.target === down.currentTarget && hand.startLasso(down)
        }
        onClick={(event) => event.target === event.currentTarget && !event.shiftKey && select([])}
        onDoubleClick={addAtPointer}
      >
        <div className="world" ref={view.world}>
          <svg className="wires">
            <Wires {...{ scene, places, selection }} hidden={hand.held?.instead} />
            <InHand gestures={hand} places={places} />
          </svg>
          {scene.boxes.map((box) => (
            <BoxView
              key={box.id}
              {...{ box, level, gestures }}
              place={places.get(box.id) ?? [0, 0]}
              side={inSight.has(box) && inSight.size <= MOST_LIVE_BOXES ? side : 0}
              isSelected={selection.includes(box.id)}
              notice={noticeOn(box, level, notices)}
            />
          ))}
        </div>
      </div>
      <div className="tools">
        {canPatch() && <IconButton icon="add" label="Add a node" onClick={addAfterSelection} />}
        <IconButton icon="fit" label="Show all" onClick={fit} />
        {canPatch() && (
          <IconButton icon="tidy" label="Lay out anew" disabled={isArranged} onClick={tidy} />
        )}
        {scene.boxes.length > MOST_AT_A_GLANCE && <Finder boxes={scene.boxes} />}
      </div>
      {canPatch() && !Object.keys(graph.nodes ?? {}).length && (
        <p className="hint welcome">Double-click to add a node. On a link, it goes in between.</p>
      )}
    </main>
  );
}
