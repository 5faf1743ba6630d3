/** The room that a view has on the screen, and the means to fit text into it. */

import type { Row } from "../wire.ts";
import type { Terminal, Theme } from "./terminal.ts";

const TAB = "    ";

export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly theme: Theme;
  readonly #terminal: Terminal;

  constructor(terminal: Terminal, width: number, height: number) {
    this.#terminal = terminal;
    this.theme = terminal.theme;
    this.width = width;
    this.height = height;
  }

  widthOf(text: string): number {
    return this.#terminal.widthOf(text);
  }

  wrap(text: string, width = this.width): string[] {
    if (text === "") return [];
    const lines = text.replaceAll("\t", TAB).split("\n");
    return lines.flatMap((line) => (line ? this.#terminal.wrap(line, Math.max(width, 2)) : ""));
  }

  /** Plain text in at most `width` columns, with an ellipsis if it was cut. */
  clip(text: string, width = this.width): string {
    if (this.widthOf(text) <= width) return text;
    let kept = "";
    for (const character of text) {
      if (this.widthOf(kept + character) >= width) break;
      kept += character;
    }
    return width > 0 ? `${kept}…` : "";
  }

  /** Plain text in exactly `width` columns. */
  cell(text: string, width: number): string {
    const clipped = this.clip(text, width);
    return clipped + " ".repeat(Math.max(0, width - this.widthOf(clipped)));
  }

  /** Rows with their labels in a column, and their text wrapped beside it. */
  table(rows: Row[]): string[] {
    const widest = rows.reduce((most, { label }) => Math.max(most, this.widthOf(label)), 0);
    const indent = widest + 2;
    return rows.flatMap(({ label, text }) => {
      // A row without a label starts at the left edge, just inside the labels' margin.
      const margin = label ? indent : 2;
      return this.wrap(text || " ", this.width - margin).map(
        (line, index) => this.theme.fg("dim", this.cell(index === 0 ? label : "", margin)) + line,
      );
    });
  }
}
