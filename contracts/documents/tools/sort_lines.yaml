format: 1
tool: sort_lines
version: 1.0.0
allowedBy: [library]
summary: Sort the lines of a text and drop the repeated ones.
effect: read
process: { program: sort, args: [-u], stdin: text, env: [PATH], maxOutputBytes: 65536 }
command: text sort

input:
  text: { type: string, maxLength: 20000, description: The lines to sort., example: "pear\napple" }
output: { text: sorted }
