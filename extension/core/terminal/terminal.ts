/** The parts of an agent's terminal interface that hookrig draws with. OMP and pi have the same. */

export interface Component {
  render(width: number): string[];
  invalidate(): void;
  handleInput?(data: string): void;
  dispose?(): void;
}

/** The agent's editor for prompts, as opposed to a menu or a dialog in its place. */
export interface PromptEditor extends Component {
  getText(): string;
  isShowingAutocomplete?(): boolean;
}

interface Tui {
  readonly terminal: { readonly rows: number };
  hasOverlay(): boolean;
  setFocus(component: Component): void;
  requestRender(): void;
  addInputListener(listener: (data: string) => undefined): () => void;
}

export type Colour = "accent" | "border" | "dim" | "error" | "success" | "warning";

export interface Theme {
  fg(colour: Colour, text: string): string;
  bold(text: string): string;
}

/** What each agent's extension supplies from that agent's own libraries. */
export interface Terminal {
  /** The name of a key that is pressed, such as `up`. A key's release has none. */
  keyOf(data: string): string | undefined;
  wrap(text: string, width: number): string[];
  widthOf(text: string): number;
  readonly tui: Tui;
  readonly theme: Theme;
  focused(): object | null;
  /** Shows a component above the editor, or removes it. */
  setWidget(key: string, component: Component | undefined): void;
}

interface WidgetHost<T> {
  setWidget(key: string, factory: ((tui: T) => Component) | undefined): void;
}

const PASTE_START = "\x1b[200~";
const CHARACTER_KEY = /^(shift\+)?(.|space)$/u;

/** An agent hands its screen only to whoever draws a widget. */
export function screenOf<T>(ui: WidgetHost<T>): T {
  let screen: T | undefined;
  ui.setWidget("hookrig-probe", (tui) => {
    screen = tui;
    return { render: () => [], invalidate: () => {} };
  });
  ui.setWidget("hookrig-probe", undefined);
  if (!screen) throw new Error("the agent did not show its screen to hookrig");
  return screen;
}

/** The editor, if keys go to it and not to a menu, a dialog or an overlay such as a setup wizard. */
export function focusedEditor(terminal: Terminal): PromptEditor | undefined {
  const focused = terminal.tui.hasOverlay() ? null : terminal.focused();
  return focused && "getText" in focused ? (focused as PromptEditor) : undefined;
}

/** Whether this input would put text into an editor. */
export function isTyping(data: string, key: string | undefined): boolean {
  return data.startsWith(PASTE_START) || CHARACTER_KEY.test(key ?? "") || !/^\p{Cc}/u.test(data);
}

export function isCancel(key: string | undefined): boolean {
  return key === "escape" || key === "ctrl+c";
}

/** Puts a blocked prompt back, ahead of whatever the user has typed since. */
export function returnToEditor(
  ui: { getEditorText(): string; setEditorText(text: string): void },
  prompt: string,
): void {
  const draft = ui.getEditorText();
  ui.setEditorText(draft.trim() && draft !== prompt ? `${prompt}\n${draft}` : prompt);
}
