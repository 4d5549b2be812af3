"""The changes to the stockroom that an agent can propose. Each is one function that gives a `Draft`.

Its errors and its answer go to the agent, so they name a product only by its public id.
"""
