// A selector does not tell the checker which kind of element it finds, so these leave the page's parts untyped.
interface Document {
  getElementById(id: string): any;
}

interface Element {
  [member: string]: any;
}

interface EventTarget {
  closest(selector: string): any;
  matches(selector: string): boolean;
  src?: any;
}

// vendor/htmx.min.js, or its stand-in in offline/controls.js.
declare var htmx: any;

// htmx's events have a `detail`, and a listener for several kinds of event can meet a key.
interface Event {
  detail?: any;
  key?: string;
}

interface PerformanceEntry {
  type?: any;
}

// `location` stands for its address wherever a browser takes one.
interface Location extends URL {}
