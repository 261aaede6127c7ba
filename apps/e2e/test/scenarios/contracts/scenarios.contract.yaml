format: 1
contract: scenarios
version: 1.0.0
purpose: Meet every row of the failure table.

pin: { team: blue }
allow:
  get_note: { effect: read, version: 1 }
  get_slow_note: { effect: read, version: 1 }
  get_log: { effect: read, version: 1 }
  broken_adapter: { effect: read, version: 1 }
  add_note: { effect: write, version: 1 }
  add_slow_note: { effect: write, version: 1 }
  add_keyed_note: { effect: write, version: 1 }
never: [desk/deleteNote]

say:
  EMPTY: The log is empty.
  TIMEOUT: The desk is slow.
  FORBIDDEN: The desk says no.
  NOT_FOUND: The desk has no such note.
  DOWNSTREAM: The desk is failing.
  CONFLICT: The desk has a clash.
