"""The built-in agent: a model on an OpenAI-compatible server, and the conversations with it.

`rounds` is the agent's loop. It adds to a `conversation`, whose entries `history` stores. For each request, `replay`
turns those into the API's items, `context_window` cuts them to fit, and `model_server` sends them in one of the formats
in `wires`. `endpoint` has the chosen server and its key, `failures` words a server's errors, and `model_check` is the
"Test this model" button.
"""
