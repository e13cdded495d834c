// Generated from src/ by `npm run types`.

/** One pi session. Callbacks must not throw. */
export declare class Session {
  /** `onChange` is called when `tools`, `footer` or `takeNotices` may have something new. */
  constructor(host: Host, onChange: () => void)
  /** Finds the project of `cwd` and the executable. No server starts unless the settings say so. */
  refresh(cwd: string, foreignTools: Array<ForeignTool>, occasion: Occasion, surroundings?: Surroundings | undefined | null): Promise<void>
  /** The tools that the model should have now. */
  tools(): Array<Tool>
  /** Text for the system prompt, exactly when we are ready. */
  guidance(activeTools: Array<string>): string | null
  footer(): string | null
  /** The model has begun a call to `tool`. If that is one of ours, the server starts. */
  anticipate(tool: string): void
  /** A tool begins to run, called by the model or by the tool `parentId`. Our calls wait for it to end. */
  toolStarted(id: string, tool: string, parentId?: string | undefined | null): void
  toolEnded(id: string, tool: string): void
  /** A tool has run, and may have written `path` or other files. */
  toolFinished(tool: string, path?: string | undefined | null): void
  /** A tool is about to run. The files are taken as they are before the first of a step. It never rejects. */
  beforeTool(tool: string, path?: string | undefined | null, command?: string | undefined | null): Promise<void>
  /** All the tools of one message have ended. Gives a note, if there is something to say. It never rejects. */
  afterStep(): Promise<Note | null>
  /** Ends the waits of `beforeTool` and `afterStep`. */
  cancelStep(): void
  /** The model has stopped. Gives a line for the person, if it has left sure breaks. */
  afterRun(): string | null
  /** Rejects with a message for the model. `onWait` gets a line to show while the index catches up. */
  call(id: string, tool: string, args: unknown, onWait: (line: string) => void): Promise<Answer>
  /** Ends the call of that `id` at once. */
  cancel(id: string): void
  /** For each answer of one request, in order: its text with pointers for repeated source, or null. */
  omitRepeats(answers: Array<SentAnswer>): Promise<Array<string | null>>
  /** Keeps a text that is too long to send whole for some days, and gives its file. */
  saveAnswer(text: string): Promise<string>
  /** Symbols for the `@` mention that ends `line`. */
  suggestMentions(line: string): Promise<Suggestions>
  /** The definitions that a prompt mentions, if any. */
  expandMentions(prompt: string): Promise<Answer | null>
  /** Completes the symbol or the file in `/codegraph <line>`. */
  completeArgument(line: string): Promise<Array<Completion>>
  /** Runs `/codegraph <line>`. */
  command(line: string, activeTools: Array<string>, confirm: (question: string, detail: string) => Promise<boolean>): Promise<Notice>
  /** Cancels the session's calls and gives up its connections. It does not wait for anything to stop. */
  close(isQuitting: boolean): void
}

export interface Answer {
  text: string
  /** To be stored with the result. */
  details: AnswerDetails
}

export interface AnswerDetails {
  format: 1
  root: string
  summary: string
  warning?: string
}

/** Prose or, with a `file`, consecutive lines of source. */
export interface Block {
  text: string
  file?: string
  firstLine?: number
}

/** What a session offers by default, before anything is known of its folder. */
export declare function builtInTools(): Array<Tool>

/** Stops every server and closes every connection of this process. For the `exit` event. */
export declare function closeAll(): void

export interface Completion {
  value: string
  label: string
  description: string
}

/** The subcommands of `/codegraph` that begin with `prefix`. */
export declare function completions(prefix: string): Array<Completion>

/** A tool or command that is not ours. */
export interface ForeignTool {
  name: string
  source: string
}

export interface Host {
  /** pi's agent folder, which holds the settings and the catalog of tools. */
  agentDir: string
  /** The path of `mcp-tether`. */
  tether: string
  /** The package's folder. With it, the codegraph among its dependencies runs if there is no other. */
  packageRoot?: string
  env: Record<string, string>
}

export interface Invocation {
  args: Array<string>
  cwd: string
  /** The path of `mcp-tether`. */
  tether: string
  env: Record<string, string>
}

/** An answer in blocks for display, with no control characters. */
export declare function layout(text: string): Array<Block>

/** What a step has broken, and which tests to run. */
export interface Note {
  text: string
  /** To be stored with the message. */
  details: NoteDetails
}

export interface NoteDetails {
  format: 1
  summary: string
  isWarning: boolean
}

export interface Notice {
  text: string
  isWarning: boolean
}

/** Why a session looks at the disk again. */
export type Occasion = 'session' | 'prompt' | 'command'

/** `text` on one line, with no control characters. */
export declare function oneLine(text: string): string

export interface Output {
  stdout: string
  stderr: string
  status: number
}

/** Runs `pi-codegraph-native <args>`, and gives what to print. `onProgress` gets a few words now and then. */
export declare function runCommandLine(invocation: Invocation, onProgress: (line: string) => void): Promise<Output>

/** An answer that is about to be sent to the model. */
export interface SentAnswer {
  root: string
  text: string
  /** For a result of pi's `read`: the number of its first line. `root` is then the path that was read. */
  readFrom?: number
}

export interface Suggestions {
  /** The end of the line that an item replaces. */
  prefix: string
  items: Array<Completion>
}

export interface Surroundings {
  /** Nobody sees a notice, and pi ends when a command does. */
  isUnattended: boolean
  /** pi ignores the project's own configuration. */
  isUntrusted: boolean
  /** Every tool that pi could give the model. */
  knownTools: Array<string>
}

/** What the user has not been told yet. */
export declare function takeNotices(): Array<Notice>

export interface Tool {
  name: string
  description: string
  inputSchema: Record<string, unknown>
  isReadOnly: boolean
}
