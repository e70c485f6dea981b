// What the server sends, as far as the pages read it. docs/http-api.md has the whole of it.

/** @typedef {number | {value: number, label: string, symbols: [string, number][]}} Face */
/** @typedef {[group: string, face: Face | null]} Die A face of null is not yet rolled. */

/**
 * @typedef {object} Group Some dice that are all alike.
 * @property {string} name
 * @property {number} count
 * @property {Face[]} faces
 * @property {boolean} [cards]
 * @property {number} [explode]
 * @property {string} [colour]
 */

/**
 * @typedef {object} Option
 * @property {string} key
 * @property {string} label
 * @property {string} [detail]
 * @property {Die[][]} [dice]
 * @property {number} [total]
 * @property {number} [hits]
 * @property {string} [band]
 * @property {boolean} [success]
 * @property {string} [barred]
 */

/** @typedef {{track: string, label: string, before: number, after: number, seat?: number}} Shift */
/** @typedef {{shifts: Shift[], ending?: string, warning?: string, cheer?: string}} Preview */
/** @typedef {{option: Option, previews: Preview[], more?: boolean}} Choice */
/** @typedef {string | number | string[]} FieldValue */
/** @typedef {Record<string, FieldValue>} Values */

/**
 * @typedef {object} Field
 * @property {"text" | "number" | "pick" | "pick-many" | "file"} type
 * @property {string} id
 * @property {string} label
 * @property {FieldValue | null} default Null makes it required.
 * @property {boolean} [required] Whether it may not be emptied, though it has a default.
 * @property {boolean} [unasked] Whether it is sent as it stands, and not shown.
 * @property {string} [readers] Who will be able to read it, if it is secret.
 * @property {{unit: string, budget: number, prices: Record<string, number>}} [cost]
 * @property {string[]} [usual] Text that may be given at a tap.
 * @property {string[]} [follows] The fields whose values decide where this one starts.
 * @property {Values} [starts] Where it starts, by those values joined with spaces.
 * @property {number} limit
 * @property {number} min
 * @property {number} max
 * @property {Option[]} options
 * @property {Record<string, string>} [samples]
 */

/**
 * @typedef {object} Prompt
 * @property {"throw" | "keep" | "choose" | "form" | "reroll" | "place"} type
 * @property {string} id
 * @property {string} stamp
 * @property {string} text
 * @property {string} label
 * @property {"due" | "open" | "side"} urgency
 * @property {string} [place] Where a side action belongs, if not beside the main one.
 * @property {string} [screen] The module that draws it, if it has one of its own.
 * @property {string} [group] The heading that a tool goes under.
 * @property {boolean} [previewed] Whether its dry run is shown first.
 * @property {string} [move]
 * @property {number} [character] Whose it is, if not the seat's first character's.
 * @property {Group[]} [groups]
 * @property {Die[]} [dice]
 * @property {number} [count]
 * @property {Die[]} [free]
 * @property {boolean} [picks]
 * @property {number} [most]
 * @property {string} [step]
 * @property {{step: string, dice: Die[], result?: string}[]} [earlier]
 * @property {Choice[]} [outcomes]
 * @property {string[]} [slots]
 * @property {boolean} [leads_to_throw]
 * @property {boolean} [at_once]
 * @property {Choice[]} [options]
 * @property {Field[]} [fields]
 */

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {"roll" | "keep" | "event" | "ending" | "note" | "table"} kind
 * @property {string} [what]
 * @property {string} text
 * @property {string} at
 * @property {number} [seat]
 * @property {string} [speaker]
 * @property {Die[]} [dice]
 * @property {boolean} [typed]
 * @property {boolean} [by_gm]
 * @property {boolean} [undone]
 * @property {boolean} [secret]
 * @property {boolean} [edited]
 * @property {boolean} [removed]
 * @property {string} [html] A note's Markdown.
 * @property {string} [source] What its author wrote, if `text` says more.
 * @property {string} [page]
 * @property {Die[]} [recalled] The dice of an earlier roll that its text spells out.
 * @property {Die[]} [spare] Those of `dice` that were rerolled or dropped.
 * @property {string} [writing] Its name for the tools in `may`.
 * @property {string[]} [may] Which of `edit`, `remove` and `reveal` its author may do.
 */

/** @typedef {{type: string} & Record<string, any>} Panel */

/** @typedef {{name: string, rank?: number, ticked?: boolean}} Entry */

/**
 * @typedef {object} SheetRule
 * @property {string} type `text`, `number` or `list`.
 * @property {string} [help]
 * @property {number | null} [min]
 * @property {number | null} [max]
 * @property {boolean} [ranked]
 * @property {Record<string, number>} [ranks]
 * @property {string} [tick]
 * @property {boolean} [secret]
 */

/**
 * @typedef {object} SheetField
 * @property {string} id
 * @property {string} label
 * @property {string | number | Entry[]} value
 * @property {string} seen Its version, by which a clash of edits is noticed.
 * @property {string[]} [seen_entries]
 * @property {string} [readers]
 * @property {boolean} [drawn] Whether the game shows it in its own way.
 * @property {SheetRule} rule
 */

/**
 * @typedef {object} Character
 * @property {number} seat
 * @property {string} player
 * @property {string} name
 * @property {boolean} retired
 * @property {string | null} ending
 * @property {string} ending_name
 * @property {string} ending_text
 * @property {boolean} hidden
 * @property {number} keeper The seat that plays it.
 * @property {string} computer How well the computer plays it, if it does.
 * @property {boolean} unrevealed
 * @property {SheetField[]} sheet
 * @property {Panel[]} panels
 */

/** @typedef {{seat: number, dice: Die[], pairs: Die[][], keep: Die[], groups: Group[]}} Roll */
/** @typedef {{text: string, stamp: string, seat: number, what: string}} Undo */

/**
 * @typedef {object} View All that one seat may see of a table.
 * @property {string} title
 * @property {string} [name]
 * @property {number} seat
 * @property {boolean} has_gm
 * @property {boolean} secretive
 * @property {Group[]} groups
 * @property {number} seats_to_fill
 * @property {number} seats_free
 * @property {Character[]} characters
 * @property {Panel[]} panels
 * @property {Roll[]} rolls
 * @property {Prompt[]} prompts
 * @property {{seat: number, text: string, computer?: boolean}[]} waiting
 * @property {string | null} outcome
 * @property {Undo | null} undo
 * @property {boolean} advice_allowed
 * @property {Line[]} journal
 * @property {boolean} confided Whether any line of its journal is secret.
 * @property {number} revision It rises when an earlier line changes.
 */

/** @typedef {{key: string, role: "gm" | "seat" | "watch", seat: number}} Held A key to a seat. */

export {};
