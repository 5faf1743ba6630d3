/**
 * A view above the editor that has the keyboard.
 *
 * It leaves the editor in its place. A dialog of the agent's own can therefore open and close
 * meanwhile, and neither the user's draft nor that dialog is lost.
 */

import { randomUUID } from "node:crypto";
import { Canvas } from "./canvas.ts";
import type { Component, PromptEditor, Terminal } from "./terminal.ts";

/** How often to look at who has the keyboard, which no agent announces. */
export const POLL_MS = 50;
/** The rows that the agent's editor and status lines need. */
const AGENT_ROWS = 8;
const LEAST_HEIGHT = 9;

export interface View {
  draw(canvas: Canvas): string[];
  onInput(data: string): void;
}

export class Panel {
  static readonly #open = new Set<Panel>();
  // Two copies of hookrig may each have a panel.
  readonly #key = `hookrig-${randomUUID()}`;
  readonly #terminal: Terminal;
  readonly #editor: PromptEditor;
  readonly #component: Component & { capturesViewportInput: boolean };

  constructor(terminal: Terminal, editor: PromptEditor, view: View) {
    this.#terminal = terminal;
    this.#editor = editor;
    this.#component = {
      // Without this, pi scrolls its transcript on PgUp and PgDn.
      capturesViewportInput: true,
      render: (width) => this.#render(view, width),
      invalidate: () => {},
      handleInput: (data) => {
        // An overlay gives the keyboard back to this panel, even if it has closed in the meantime.
        if (this.#isOpen) view.onInput(data);
        else this.passToEditor(data);
        terminal.tui.requestRender();
      },
      // The agent removes widgets when its session changes, and an unseen view must take no keys.
      dispose: () => this.#releaseKeyboard(),
    };
    Panel.#open.add(this);
    terminal.setWidget(this.#key, this.#component);
    terminal.tui.setFocus(this.#component);
    terminal.tui.requestRender();
  }

  /** If so, Escape is meant for that panel. */
  static get isAnyOpen(): boolean {
    return Panel.#open.size > 0;
  }

  get #isOpen(): boolean {
    return Panel.#open.has(this);
  }

  /** Whether it was closed, or has lost the keyboard to something that will not give it back. */
  get isDisplaced(): boolean {
    const terminal = this.#terminal;
    return !this.#isOpen || (!terminal.tui.hasOverlay() && terminal.focused() !== this.#component);
  }

  close(): void {
    this.#releaseKeyboard();
    this.#terminal.setWidget(this.#key, undefined);
  }

  /** Closes the panel, and lets the editor have this input. */
  passToEditor(data: string): void {
    this.close();
    this.#editor.handleInput?.(data);
  }

  #releaseKeyboard(): void {
    Panel.#open.delete(this);
    if (this.#terminal.focused() === this.#component) this.#terminal.tui.setFocus(this.#editor);
  }

  #render(view: View, width: number): string[] {
    const { theme, tui } = this.#terminal;
    const height = Math.max(tui.terminal.rows - AGENT_ROWS, LEAST_HEIGHT);
    const lines = view.draw(new Canvas(this.#terminal, width - 2, height - 1));
    return [theme.fg("border", "─".repeat(width)), ...lines.map((line) => ` ${line}`)];
  }
}
