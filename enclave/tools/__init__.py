"""The tools that agents call.

`registry` runs every call. `definition` turns a function into a tool, `schemas` gives its JSON Schema, and `arguments`
validates what was sent. `tool_list` lists all the tools, and the other modules define them, one subject in each.
"""
