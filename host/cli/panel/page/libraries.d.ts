// As much as the page uses of the libraries that Debian ships without types.

declare module "*.css";

declare module "d3-selection" {
  export interface Selection {
    call(behaviour: (selection: Selection) => void): Selection;
    on(events: string, listener: null): Selection;
  }
  export function select(element: Element): Selection;
  export const event: Event;
}

declare module "d3-zoom" {
  import { Selection } from "d3-selection";
  export interface Transform {
    x: number;
    y: number;
    k: number;
    translate(x: number, y: number): Transform;
    scale(k: number): Transform;
    apply(point: Point): Point;
    invert(point: Point): Point;
  }
  export interface Zoom {
    (selection: Selection): void;
    scaleExtent(extent: Point): Zoom;
    clickDistance(pixels: number): Zoom;
    filter(accepts: () => boolean): Zoom;
    on(events: string, listener: () => void): Zoom;
    transform(selection: Selection, transform: Transform): void;
  }
  export function zoom(): Zoom;
  export function zoomTransform(element: Element): Transform;
  export const zoomIdentity: Transform;
}
