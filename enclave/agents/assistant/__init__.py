"""The built-in agent: a model behind the OpenAI Responses API, and the conversations with it."""
