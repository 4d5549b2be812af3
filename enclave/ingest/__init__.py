"""The one way into the store. A producer makes a `Batch`; `comparing` says what it would change, `writing` does it."""
